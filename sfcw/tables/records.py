"""HowNet's own dictionary format: records of `KEY=value` lines, each with a Chinese word and an English one."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from sfcw.prediction import Prediction
from sfcw.tables.rows import Row, named_values

RECORD_LINE = re.compile(r"\s*(NO\.|[WGSE]_[CE]|DEF|RMK)\s*=(.*)")

_LETTERS = {"zh": "C", "en": "E"}
_KEYS = ("NO.", "W_C", "G_C", "S_C", "E_C", "W_E", "G_E", "S_E", "E_E", "DEF", "RMK")
_CLASSES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv", None: ""}
# What HowNet has no key for goes in the remark, as JSON.
_REMARKED = (
    *("format", "id", "synset", "babelnet", "sense", "definition"),
    *("status", "origin", "sememes", "confidence", "extra", "typed", "error"),
)
_FLAT_NAME = re.compile(r"[^\W_][^,;=(){}\[\]]*+(?=[,;)}\]]|$)")


def flat_sememes(definition: str) -> list[str]:
    """The names in a definition as HowNet 2000 wrote them, `human|人,#occupation|职位`, without marks and roles."""
    return [name.strip() for name in _FLAT_NAME.findall(definition)]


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
    letter = _LETTERS.get(result.lang or "en", "E")
    remark = {name: value for name in _REMARKED if (value := getattr(result, name)) not in (None, [], {})}
    if result.lang not in _LETTERS:
        remark["lang"] = result.lang
    if result.kdml:
        remark["original_kdml"] = result.kdml
    record = {
        "NO.": f"{number:012}",
        f"W_{letter}": " ".join((result.word or "").splitlines()),
        f"G_{letter}": _CLASSES[result.pos],
        "DEF": result.kdml or _flat_definition(result.sememes),
        "RMK": msgspec.json.encode(remark).decode(),
    }
    return "".join(f"{key}={record.get(key, '')}\n" for key in _KEYS) + "\n"


def _flat_definition(sememes: Iterable[str]) -> str:
    """A set has no structure to write as a tree."""
    return " ".join(",".join(sememes).split())


def _rows(record: dict[str, str], place: str) -> Iterator[Row]:
    if not record:
        return
    definition, shared = record.get("DEF", ""), _remarked(record.get("RMK", "")) or {"id": record.get("NO.")}
    if not isinstance(listed := shared.get("sememes"), list) or definition != _flat_definition(map(str, listed)):
        is_tree = not definition or definition.lstrip("=").startswith("{") or "original_kdml" in shared
        shared = {"kdml": definition} | shared if is_tree else shared | {"sememes": flat_sememes(definition)}
    words = [
        # Notes may follow the part of speech.
        {"word": word, "lang": lang, "pos": re.split(r"[\s\[]", record.get(f"G_{letter}", ""), maxsplit=1)[0]}
        for lang, letter in _LETTERS.items()
        if (word := record.get(f"W_{letter}"))
    ]
    for word_values in words or ([{}] if "format" in shared else []):
        yield Row(place, named_values((word_values | shared).items()))


def _remarked(remark: str) -> dict[str, Any] | None:
    try:
        return msgspec.json.decode(remark, type=dict[str, Any]) if remark.startswith('{"format":') else None
    except (msgspec.DecodeError, RecursionError):
        return None
