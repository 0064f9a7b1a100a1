"""HowNet's own dictionary format: records of `KEY=value` lines, each with a Chinese word and an English one."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, BinaryIO, NamedTuple

import msgspec

from sfcw.prediction import Prediction
from sfcw.tables.results import is_result
from sfcw.tables.rows import Row, named_values

RECORD_LINE = re.compile(r"\s*(NO\.|[WGSE]_[CE]|DEF|RMK)\s*=(.*)")
WORD_CLASSES = {"n": "noun", "v": "verb", "a": "adj", "r": "adv", None: ""}

_LETTERS = {"zh": "C", "en": "E"}
_OTHER = {"zh": "en", "en": "zh"}
_KEYS = ("NO.", "W_C", "G_C", "S_C", "E_C", "W_E", "G_E", "S_E", "E_E", "DEF", "RMK")
_BETWEEN_EXAMPLES = {"C": "，", "E": "; "}
# What HowNet has no key for goes in the remark, as JSON.
_REMARKED = (
    *("format", "id", "synset", "babelnet", "sense", "definition"),
    *("status", "origin", "sememes", "confidence", "extra", "typed", "error"),
)
_FLAT_NAME = re.compile(r"[^\W_][^,;=(){}\[\]]*+(?=[,;)}\]]|$)")


class Illustration(NamedTuple):
    """What a record has beside its sense: a word of the other language, and examples with `~` for its own word."""

    counterpart: str = ""
    examples: Sequence[str] = ()


Illustrate = Callable[[Prediction], Illustration]


def flat_sememes(definition: str) -> list[str]:
    """The names in a definition as HowNet 2000 wrote them, `human|人,#occupation|职位`, without marks and roles."""
    return [name.strip() for name in _FLAT_NAME.findall(definition)]


def record_rows(lines: Iterable[str], name: str) -> Iterator[Row]:
    """One row for each language that a record has a word in."""
    return (row for start, record in records(lines) if record for row in _rows(record, f"{name}, line {start}"))


def records(lines: Iterable[str]) -> Iterator[tuple[int, dict[str, str]]]:
    """Each record, after the number of its first line. A record may be empty."""
    record: dict[str, str] = {}
    start = 0
    for number, line in enumerate(lines, 1):
        found = RECORD_LINE.match(line)
        if found and (found[1] == "NO." or found[1] in record):
            yield start, record
            record = {}
        if found:
            start = start if record else number
            record[found[1]] = found[2].strip()
        elif record and "DEF" in record and "RMK" not in record and line.lstrip().startswith(("{", "}")):
            record["DEF"] += line.strip()
    yield start, record


def word_class(grammar: str) -> str:
    """The part of speech at the start of `G_C` or `G_E`, without the notes that may follow it."""
    return re.split(r"[\s\[]", grammar, maxsplit=1)[0]


def write_records(results: Iterable[Prediction], stream: BinaryIO, illustrate: Illustrate | None = None) -> None:
    for number, result in enumerate(results, 1):
        stream.write(_format(result, number, illustrate(result) if illustrate else Illustration()).encode())


def _format(result: Prediction, number: int, illustration: Illustration) -> str:
    letter, other = ("C", "E") if result.lang == "zh" else ("E", "C")
    cited = [result.context.replace(result.word, "~")] if result.context and result.word else []
    remark = {name: value for name in _REMARKED if (value := getattr(result, name)) not in (None, [], {})}
    if result.lang not in _LETTERS or illustration.counterpart:
        remark["lang"] = result.lang
    if result.kdml:
        remark["original_kdml"] = result.kdml
    record = {
        "NO.": f"{number:012}",
        f"W_{letter}": " ".join((result.word or "").splitlines()),
        f"G_{letter}": WORD_CLASSES[result.pos],
        f"E_{letter}": " ".join(_BETWEEN_EXAMPLES[letter].join([*cited, *illustration.examples]).split()),
        f"W_{other}": " ".join(illustration.counterpart.split()),
        f"G_{other}": illustration.counterpart and WORD_CLASSES[result.pos],
        "DEF": result.kdml or _flat_definition(result.sememes),
        "RMK": msgspec.json.encode(remark).decode(),
    }
    return "".join(f"{key}={record.get(key, '')}\n" for key in _KEYS) + "\n"


def _flat_definition(sememes: Iterable[str]) -> str:
    """A set of sememes has no tree, so it is written as names between commas."""
    return " ".join(",".join(sememes).split())


def _rows(record: dict[str, str], place: str) -> Iterator[Row]:
    shared = _shared_values(record)
    words = [
        {"word": word, "lang": lang, "pos": word_class(record.get(f"G_{letter}", ""))}
        for lang, letter in _LETTERS.items()
        # In a record that names its language, the other word is only a translation.
        if (word := record.get(f"W_{letter}")) and shared.get("lang") != _OTHER[lang]
    ]
    for word_values in words or ([{}] if "format" in shared else []):
        values = named_values((word_values | shared).items())
        # An empty `kdml` lets a result that has no answer still be recognised as a result.
        yield Row(place, values if "format" not in shared or is_result(values) else values | {"kdml": None})


def _shared_values(record: dict[str, str]) -> dict[str, Any]:
    """What the record's Chinese and English rows have in common: the definition, and what sfcw put in the remark."""
    definition = record.get("DEF", "")
    shared = _remarked(record.get("RMK", "")) or {"id": record.get("NO.")}
    listed = shared.get("sememes")
    if isinstance(listed, list) and definition == _flat_definition(map(str, listed)):
        return shared
    is_tree = not definition or definition.lstrip("=").startswith("{") or "original_kdml" in shared
    return {"kdml": definition} | shared if is_tree else shared | {"sememes": flat_sememes(definition)}


def _remarked(remark: str) -> dict[str, Any] | None:
    try:
        return msgspec.json.decode(remark, type=dict[str, Any]) if remark.startswith('{"format":') else None
    except (msgspec.DecodeError, RecursionError):
        return None
