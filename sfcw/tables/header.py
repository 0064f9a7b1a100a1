"""Finds the header among the first lines of a grid, below any title."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from statistics import median_low
from typing import Any, NamedTuple

import msgspec

from sfcw.tables.columns import RECOGNISED, SUBJECTS, Columns

HEADER_WITHIN = 30
"""How many filled lines are searched for the header."""

TITLE_LINES = 3
"""How many lines a title usually has at most."""

_HEADING_WORDS = 3


class Line(msgspec.Struct, frozen=True):
    number: int
    cells: list[Any]
    problem: str | None = None

    @property
    def filled(self) -> int:
        return sum(map(is_filled, self.cells))

    @property
    def indent(self) -> int:
        return next((at for at, cell in enumerate(self.cells) if is_filled(cell)), 0)

    @property
    def reach(self) -> int:
        """The number of the last filled cell."""
        return max((number for number, cell in enumerate(self.cells, 1) if is_filled(cell)), default=0)


class Header(NamedTuple):
    recognised: int
    """How many different columns it names."""
    position: int
    """Among the filled lines, from 0."""


def filled_lines(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if line.problem or any(map(is_filled, line.cells)))


def top_of(lines: Iterable[Line]) -> list[Line]:
    return list(islice(filled_lines(lines), HEADER_WITHIN))


def find_header(top: Sequence[Line], columns: Columns) -> Header | None:
    """The first of these filled lines that reads as a header, with nothing but a title above it."""
    for position, line in enumerate(() if columns.are_numbered else top):
        meanings = {columns.meaning(cell) for cell in line.cells} - {None}
        if meanings and _is_header(top, position, meanings, columns):
            return Header(len(meanings), position)
    return None


def below_title(top: Sequence[Line]) -> int:
    """Where the table begins, by shape alone. A title is far narrower than the rows, or narrower and set apart."""
    indent = min(line.indent for line in top)
    for position, line in enumerate(top[: min(TITLE_LINES, len(top) - 1)]):
        width = line.reach - indent
        usual = _usual_reach(top[position + 1 :]) - indent
        is_apart = top[position + 1].number > line.number + 1
        if not (2 * width <= usual or (is_apart and width < usual)):
            return position
    return min(TITLE_LINES, len(top) - 1)


def are_split(lines: Sequence[Line]) -> bool:
    """Whether most of these lines have several cells, even if empty ones."""
    return mostly(len(line.cells) > 1 for line in lines)


def is_filled(cell: object) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else True


def mostly(truths: Iterable[object]) -> bool:
    """Whether more than half are true."""
    return sum(1 if truth else -1 for truth in truths) > 0


def _is_header(top: Sequence[Line], position: int, meanings: set[str | None], columns: Columns) -> bool:
    """A heading such as `term` may also be a word in a row, so the shape of the lines around it must agree."""
    above, line, below = top[:position], top[position], top[position + 1 :]
    is_certain = len(meanings) > 1 or any(map(columns.is_certain, line.cells))
    is_wide = line.filled > 1 and (not below or are_split(below))
    if not above:
        return is_certain or (is_wide and all(len(str(cell).split()) <= _HEADING_WORDS for cell in line.cells))
    if not meanings.isdisjoint(columns.named):
        return True
    if not is_wide or meanings.isdisjoint({"id", *SUBJECTS}):
        return False
    is_widest = all(title.filled < line.filled for title in above)
    is_near = position <= TITLE_LINES
    if len(meanings) > 1:
        is_exact = sum(str(cell).strip().lower() in RECOGNISED for cell in line.cells) > 1
        return is_widest or (is_near and (is_exact or not _continues_rows(line, above)))
    # A line above that reaches as far as the rows is their real header, even if it has fewer filled cells.
    if max(title.reach for title in above) >= max(_usual_reach(below or [line]), line.indent + 2):
        return False
    return is_widest and ((is_certain and is_near) or mostly(row.filled > 1 for row in below))


def _continues_rows(line: Line, above: Sequence[Line]) -> bool:
    """Whether the line comes straight after two like itself. There, `term,gloss` is one more row."""
    return len(above) > 1 and line.number == above[-1].number + 1 and above[-2].reach == above[-1].reach >= line.reach


def _usual_reach(lines: Sequence[Line]) -> int:
    return median_low(line.reach for line in lines)
