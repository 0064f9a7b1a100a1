"""HowNet's own dictionary format: records of `KEY=value` lines, each with a Chinese word and an English one."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from sfcw.errors import InputError
from sfcw.languages import parse_pos
from sfcw.prediction import Prediction
from sfcw.tables.columns import Row, named_values

RECORD_LINE = re.compile(r"\s*(NO\.|[WGSE]_[CE]|DEF|RMK)\s*=(.*)")

_LETTERS = {"zh": "C", "en": "E"}
_KEYS = ("NO.", "W_C", "G_C", "S_C", "E_C", "W_E", "G_E", "S_E", "E_E", "DEF", "RMK")
_CLASSES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv", None: ""}
# What HowNet has no key for goes in the remark, as JSON.
_REMARKED = ("format", "id", "synset", "babelnet", "definition", "status", "sememes", "confidence", "extra", "error")


def record_rows(lines: Iterable[str], name: str) -> Iterator[Row]:
    """One row for each language that a record has a word in."""
    record: dict[str, str] = {}
    start = 0
    for number, line in enumerate(lines, 1):
        found = RECORD_LINE.match(line)
        if found and (found[1] == "NO." or found[1] in record):
            yield from _rows(record, f"{name}, line {start}")
            record = {}
        if found:
            start = start if record else number
            record[found[1]] = found[2].strip()
        elif record and "DEF" in record and "RMK" not in record and line.lstrip().startswith(("{", "}")):
            record["DEF"] += line.strip()
    yield from _rows(record, f"{name}, line {start}")


def format_record(result: Prediction, number: int) -> str:
    letter = _LETTERS[result.lang or "en"]
    remark = {name: value for name in _REMARKED if (value := getattr(result, name)) not in (None, [], {})}
    record = {
        "NO.": f"{number:012}",
        f"W_{letter}": " ".join((result.word or "").splitlines()),
        f"G_{letter}": _CLASSES[result.pos],
        "DEF": result.kdml or "",
        "RMK": msgspec.json.encode(remark).decode(),
    }
    return "".join(f"{key}={record.get(key, '')}\n" for key in _KEYS) + "\n"


def _rows(record: dict[str, str], place: str) -> Iterator[Row]:
    if not record:
        return
    shared = {"kdml": record.get("DEF")} | (_remarked(record.get("RMK", "")) or {"id": record.get("NO.")})
    words = [
        {"word": word, "lang": lang, "pos": _word_class(record.get(f"G_{letter}", ""))}
        for lang, letter in _LETTERS.items()
        if (word := record.get(f"W_{letter}"))
    ]
    for word_values in words or ([{}] if "format" in shared else []):
        values = word_values | shared
        yield Row(place, named_values(values.keys(), values.values()))


def _remarked(remark: str) -> dict[str, Any] | None:
    try:
        return msgspec.json.decode(remark, type=dict[str, Any]) if remark.startswith('{"format":') else None
    except (msgspec.DecodeError, RecursionError):
        return None


def _word_class(grammar: str) -> str | None:
    """The class without the notes that follow it, unless it is one of HowNet's own, such as `coor` or `stru`."""
    name = re.split(r"[\s\[]", grammar, maxsplit=1)[0]
    try:
        parse_pos(name)
    except InputError:
        return None
    return name
