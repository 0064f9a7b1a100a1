"""Values that need care in a cell of text: lists, dates, and what a spreadsheet would run as a formula."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import Any

import msgspec

WORD_LISTS = ("synonyms", "hypernyms", "translations")
MOMENTS = (datetime, date, time, timedelta)
EXACT_BELOW = 10**15
"""A spreadsheet keeps 15 digits of a number."""

_SEPARATOR = re.compile(r"[;,；，、\t\r\n]")
_PAIR = re.compile(r"[^|\s][^|]*\|[^|\s]+")
_WRAPPING = " []{}'\"\u3000"
_FORMULA = re.compile(r"(?![-+]\d+(\.\d+)?\Z)'*\s*[-+=@]")


def split_sememes(cell: str) -> list[str]:
    """The names in a JSON list, or between commas or semicolons, or between spaces that are not inside a name."""
    if (names := json_list(cell)) is not None:
        return names
    pieces = _SEPARATOR.split(cell)
    if len(pieces) == 1 and cell.count("|") != 1:
        pieces = _PAIR.findall(cell) if "|" in cell else cell.split()
    return [name for piece in pieces if (name := piece.strip(_WRAPPING))]


def join_sememes(sememes: list[str]) -> str:
    """A cell that `split_sememes` reads back."""
    cell = "; ".join(sememes)
    return cell if split_sememes(cell) == sememes else as_text(sememes)


def join_words(words: Sequence[Any]) -> str:
    """Words between commas, or JSON where that would not read back. An empty list is `[]`, unlike a blank cell."""
    is_plain = all(isinstance(word, str) and word[:1] not in "[ " and not _SEPARATOR.search(word) for word in words)
    return ", ".join(words) if words and is_plain else as_text(words)


def json_list(cell: str) -> list[str] | None:
    if cell.startswith("["):
        with suppress(msgspec.DecodeError):
            return msgspec.json.decode(cell, type=list[str])
    return None


def as_text(value: object) -> str:
    if isinstance(value, str):
        return value
    return str(value) if isinstance(value, MOMENTS) else msgspec.json.encode(value).decode()


def spreadsheet_type(value: object) -> type:
    """The type to write a value as. A spreadsheet would round a long id and drop a time zone, so those are text."""
    is_spoilt = abs(value) >= EXACT_BELOW if isinstance(value, int) else getattr(value, "tzinfo", None)
    return str if is_spoilt else type(value)


def mark_moment(moment: date | time | timedelta) -> dict[str, str]:
    """JSON has no dates, so one travels as `{"date": "2024-01-02"}`."""
    kind = next(kind for kind in MOMENTS if isinstance(moment, kind))
    return {kind.__name__: msgspec.to_builtins(moment) if isinstance(moment, timedelta) else moment.isoformat()}


def unmark_moment(cell: Any) -> Any:
    for kind in MOMENTS if isinstance(cell, dict) and len(cell) == 1 else ():
        with suppress(KeyError, msgspec.ValidationError):
            return msgspec.convert(cell[kind.__name__], kind)
    return cell


def guard(cell: str) -> str:
    """Puts an apostrophe before what a spreadsheet would take for a formula."""
    return f"'{cell}" if _FORMULA.match(cell) else cell


def unguard(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell
