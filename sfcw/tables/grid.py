"""Rows from a grid of cells, as in a CSV file or a sheet: finds the header below any title, or does without."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from sfcw.tables.columns import SUBJECTS, ColumnError, Columns, unused_name
from sfcw.tables.rows import Row, named_values

HEADER_WITHIN = 30
"""How many filled lines are searched for the header."""

Note = Callable[[str], object]
"""Tells the user of something in a file that was not read as a row, or was read in one of two ways."""

_TITLE_LINES = 3
_HEADING_WORDS = 3


class Line(NamedTuple):
    number: int
    cells: list[Any]
    problem: str | None = None

    @property
    def filled(self) -> int:
        return sum(map(_is_filled, self.cells))


class Header(NamedTuple):
    recognised: int
    position: int


def filled_lines(lines: Iterable[Line]) -> Iterator[Line]:
    return (line for line in lines if line.problem or any(map(_is_filled, line.cells)))


def top_of(lines: Iterable[Line]) -> list[Line]:
    return list(islice(filled_lines(lines), HEADER_WITHIN))


def find_header(top: Sequence[Line], columns: Columns) -> Header | None:
    """The first of these filled lines that reads as a header, with nothing but a title above it."""
    for position, line in enumerate(() if columns.are_numbered else top):
        meanings = {columns.meaning(cell) for cell in line.cells} - {None}
        if meanings and _is_header(top, position, meanings, columns):
            return Header(len(meanings), position)
    return None


def are_split(lines: Sequence[Line]) -> bool:
    """Whether most of these lines have several cells, even if empty ones."""
    return _mostly(len(line.cells) > 1 for line in lines)


def grid_rows(lines: Iterable[Line], columns: Columns, place: str, note: Note) -> Iterator[Row]:
    """`place` is what goes before a line's number, such as `words.csv, line`."""
    lines = filled_lines(lines)
    if not (top := top_of(lines)):
        return
    header = find_header(top, columns)
    first = top[header.position if header else 0]
    header_place, repeated = f"{place} {first.number}", first.cells if header and first.filled > 1 else None
    if header:
        headings, top = [str(cell).strip() for cell in first.cells], top[header.position + 1 :]
        if header.position:
            note(f"{header_place} is the header; what is above it is taken for a title")
        elif header.recognised == 1 and not any(map(columns.is_certain, headings)):
            note(f"{header_place} is taken for the header, and not for a row")
    else:
        headings = _missing_header(top, columns, header_place, note)
    width = len(headings)
    names = columns.checked_names([heading or f"column {n}" for n, heading in enumerate(headings, 1)], header_place)
    unnamed = {name for name, heading in zip(names, headings, strict=True) if not heading}
    taken, has_strayed = set(names), False
    for number, cells, problem in chain(top, lines):
        if cells == repeated:
            continue
        if header and len(cells) > width and any(map(_is_filled, cells[width:])):
            if "sememes" in names:
                problem = problem or "more cells than the header has; quote a cell that holds the separator"
            elif not (problem or has_strayed):
                note(f"{place} {number} has more cells than the header; such cells are kept in columns of their own")
                has_strayed = True
        while len(names) < len(cells):
            names.append(unused_name(f"column {len(names) + 1}", taken))
            unnamed.add(names[-1])
        values = named_values(zip(names, cells + [""] * (width - len(cells)), strict=False))
        for name in unnamed:
            if values.get(name) == "":
                del values[name]
        yield Row(f"{place} {number}", values, problem)


def _is_header(top: Sequence[Line], position: int, meanings: set[str | None], columns: Columns) -> bool:
    """Most headings are words too, so the lines around one must bear it out."""
    above, line, below = top[:position], top[position], top[position + 1 :]
    is_certain = len(meanings) > 1 or any(map(columns.is_certain, line.cells))
    is_wide = line.filled > 1 and (not below or are_split(below))
    if not above:
        return is_certain or (is_wide and all(len(str(cell).split()) <= _HEADING_WORDS for cell in line.cells))
    if not meanings.isdisjoint(columns.chosen):
        return True
    if not is_wide or meanings.isdisjoint({"id", *SUBJECTS}):
        return False
    is_widest, is_near = all(title.filled < line.filled for title in above), position <= _TITLE_LINES
    if len(meanings) > 1:
        return is_widest or is_near
    return is_widest and ((is_certain and is_near) or _mostly(row.filled > 1 for row in below))


def _missing_header(top: Sequence[Line], columns: Columns, place: str, note: Note) -> list[str]:
    """Headings for a grid that has none: its columns' numbers if the user chose by number, or else a list's."""
    if columns.are_numbered:
        return [str(number) for number in range(1, max(len(line.cells) for line in top) + 1)]
    if not columns.chosen and top[0].filled <= 1 and not _mostly(line.filled > 1 for line in top):
        indent = next((n for n, cell in enumerate(top[0].cells) if _is_filled(cell)), 0)
        if columns.meaning(word := top[0].cells[indent]) in SUBJECTS:
            note(f"{place}: {word!r} is read as a word; delete it if it is a heading")
        return [""] * indent + ["word"]
    headings = [str(cell).strip() for cell in max(top[: _TITLE_LINES + 1], key=lambda line: line.filled).cells]
    if columns.chosen:
        columns.checked_names(headings, place)
    raise ColumnError(
        f"{place}: no header names a column of words ({', '.join(map(repr, headings[:8]))})",
        "say which it is with --column word=NAME, or --column word=1 if there is no header",
        headings,
    )


def _is_filled(cell: object) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else True


def _mostly(truths: Iterable[bool]) -> bool:
    return sum(1 if truth else -1 for truth in truths) > 0
