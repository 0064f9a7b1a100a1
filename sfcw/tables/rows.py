"""A row's values. A cell that is tidied on the way in stays as it was under the key `typed`."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

from sfcw.errors import InputError
from sfcw.languages import parse_pos
from sfcw.tables.cells import MOMENTS, WORD_LISTS, json_list, mark_moment, split_sememes
from sfcw.tables.columns import RECOGNISED

Note = Callable[[str], object]
"""Tells the user of something in a file that was not read as a row, or was read in one of two ways."""
Values = dict[str, Any]

MOST_LINKED_WORDS = 50
"""How many synonyms, hypernyms or translations are taken from a dictionary's entry."""

_PADDING = " \t\r\n\f\v\0\u200b\u3000\ufeff"
_PARSED = frozenset({"pos", "sememes", "typed", *WORD_LISTS})


class Row(NamedTuple):
    """One row of a table. One that cannot be read has a `problem`, so that the others can go on."""

    place: str
    values: dict[str, Any]
    problem: str | None = None

    @contextmanager
    def reading(self) -> Iterator[dict[str, Any]]:
        """The values, for a reader that stops at a bad row. An error in the row or the block names the place."""
        try:
            if self.problem:
                raise InputError(self.problem)
            yield self.values
        except InputError as error:
            raise InputError(f"{self.place}: {error}") from None


def named_values(cells: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Recognised cells are tidied, and left out if empty. The others change only where JSON lacks their type."""
    values: dict[str, Any] = {}
    typed: dict[str, Any] = {}
    for name, cell in cells:
        if type(cell) is str and name not in _PARSED and cell and cell.strip(_PADDING) == cell and "\xa0" not in cell:
            values[name] = cell  # Most cells are such text, which needs no tidying.
            continue
        value = cell
        if is_moment := type(cell) is not str and isinstance(cell, MOMENTS):
            typed[name] = mark_moment(cell)
            [value] = typed[name].values()
        if name in RECOGNISED:
            # NaN, which alone is unequal to itself, is how a data frame says that a cell is empty.
            if cell is None or cell == "" or cell != cell:
                continue
            if (value := _tidied(name, value)) != cell and not is_moment:
                typed[name] = cell
            # A blank annotation keeps its key, because a result copies it as one of the user's own columns.
            if value is None and name not in ("kdml", "sememes"):
                continue
        if name != "typed":
            values[name] = value
        elif isinstance(value, dict):
            typed = value | typed
        else:
            values["typed (2)"] = value
    return values | {"typed": typed} if typed else values


def filled_values(values: Values) -> Values:
    """Like `named_values`, for a dictionary's entry. Its empty parts are left out, since they are no one's columns."""
    return named_values(item for item in values.items() if item[1])


def _tidied(name: str, cell: Any) -> Any:
    if not isinstance(cell, str):
        if isinstance(cell, int | float) and name not in ("id", "sememes"):
            return _tidied(name, str(cell).upper() if isinstance(cell, bool) else str(cell))
        return None if name == "pos" or (name == "sememes" and cell == []) else cell
    text = cell.replace("\xa0", " ").strip(_PADDING)
    if name == "sememes":
        return split_sememes(text) or None
    if name in WORD_LISTS and (words := json_list(text)) is not None:
        return words
    return None if name == "pos" and not _is_pos(text) else text or None


@lru_cache(1024)
def _is_pos(text: str) -> bool:
    try:
        parse_pos(text)
    except InputError:
        return False
    return True
