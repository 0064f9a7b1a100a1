"""Tables whose rows name their own values, and keep their types: JSON Lines, and a JSON list."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec

from sfcw.errors import InputError
from sfcw.tables import wiktionary
from sfcw.tables.cells import as_text
from sfcw.tables.columns import Columns
from sfcw.tables.rows import Row, filled_values, named_values

MAX_DEPTH = 64

_NESTED = frozenset({dict, list})
_LIST = re.compile(r'\s*\[\s*(\{|"|\]\s*\Z)')
_OBJECT = re.compile(r"""\s*\{\s*(["']|$)""")


def json_rows(top: Sequence[str], lines: Iterable[str], columns: Columns, name: str) -> Iterator[Row] | None:
    """None unless the first filled lines, `top`, are JSON."""
    if _LIST.match("".join(top)):
        return json_list_rows("".join(lines), columns, name)
    if top[0].strip() == "{" and not any(line.startswith('{"') for line in top):
        raise InputError(f"{name} is JSON, but no list of rows; save it as a list of objects, or one on each line")
    objects = [bool(_OBJECT.match(line)) for line in top]
    return json_lines_rows(lines, columns, name) if objects[0] or 2 * sum(objects) >= len(top) else None


def json_lines_rows(lines: Iterable[str], columns: Columns, name: str) -> Iterator[Row]:
    decode = msgspec.json.Decoder().decode
    rows_of = _Objects(columns, name).rows
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        place = f"{name}, line {number}"
        try:
            # Files that were joined keep a byte-order mark at each seam.
            value = decode(line.lstrip("\ufeff"))
        except (msgspec.DecodeError, RecursionError) as error:
            yield Row(place, {"text": line.rstrip("\n")}, f"not a line of JSON ({error})")
        else:
            yield from rows_of(value, place)


def json_list_rows(text: str, columns: Columns, name: str) -> Iterator[Row]:
    try:
        items = msgspec.json.decode(text, type=list[Any])
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{name} is not a JSON list ({error}); JSON Lines has one object on each line") from None
    rows_of = _Objects(columns, name).rows
    return (row for number, item in enumerate(items, 1) for row in rows_of(item, f"{name}, item {number}"))


class _Objects:
    def __init__(self, columns: Columns, name: str) -> None:
        self._names = lru_cache(maxsize=256)(lambda keys: columns.names(keys, name))

    def rows(self, value: object, place: str) -> list[Row]:
        if isinstance(value, str):
            value = {"word": value}
        if not isinstance(value, dict):
            return [Row(place, {"text": as_text(value)}, 'not a JSON object such as {"word": "kettle"}')]
        if is_deeper(value, MAX_DEPTH):
            return [Row(place, {}, f"nested deeper than the limit of {MAX_DEPTH}")]
        if wiktionary.is_entry(value):
            # What only looks like an entry is a row like any other.
            with suppress(msgspec.ValidationError):
                return [Row(place, filled_values(sense)) for sense in wiktionary.senses_of(value)]
        cells = zip(self._names(tuple(value)), value.values(), strict=True)
        return [Row(place, named_values(cells))]


def is_deeper(value: dict[str, Any] | list[Any], limit: int) -> bool:
    for inner in value.values() if isinstance(value, dict) else value:
        if type(inner) in _NESTED and (limit == 1 or is_deeper(inner, limit - 1)):
            return True
    return False
