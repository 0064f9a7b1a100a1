"""Rows from a grid of cells, as in a CSV file or a sheet, with a header or without."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from sfcw.tables.columns import SUBJECTS, ColumnError, Columns, unused_name
from sfcw.tables.glosses import lone_entry
from sfcw.tables.header import Header, Line, below_title, filled_lines, find_header, is_filled, mostly, top_of
from sfcw.tables.rows import Note, Row, named_values
from sfcw.tables.shapes import check_list, is_comment, is_wordy, other_than_word

_RULE = re.compile(r"\s*:?-{3,}:?\s*")  # Below the header of a table in Markdown.
_KEPT_APART = "such cells are kept in columns of their own"


def grid_rows(lines: Iterable[Line], columns: Columns, place: str, note: Note) -> Iterator[Row]:
    """`place` is what goes before a line's number, such as `words.csv, line`."""
    lines = filled_lines(lines)
    if not (top := top_of(lines)):
        return
    header = find_header(top, columns) or (Header(0, below_title(top)) if columns.placed else None)
    if header:
        first = top[header.position]
        headings = [str(cell).strip() for cell in first.cells]
        _note_doubtful_header(header, headings, columns, f"{place} {first.number}", note)
        body = _without_rule(top[header.position + 1 :])
    else:
        first, body = top[0], top
        headings = _missing_header(top, columns, place, note)
    names = columns.checked_names(_labels(headings), f"{place} {first.number}")
    if not (header or columns.are_numbered):
        columns.found.clear()  # So that the one column of a plain list is not reported to the user.
    yield from _rows(chain(body, lines), headings, names, first if header else None, place, note)


def _note_doubtful_header(header: Header, headings: Sequence[str], columns: Columns, place: str, note: Note) -> None:
    if header.position:
        note(f"{place} is the header; what is above it is taken for a title")
    elif header.recognised == 1 and not columns.placed and not any(map(columns.is_certain, headings)):
        note(f"{place} is taken for the header, and not for a row")


def _without_rule(body: list[Line]) -> list[Line]:
    has_rule = body and all(_RULE.fullmatch(str(cell)) for cell in body[0].cells if is_filled(cell))
    return body[1:] if has_rule else body


def _rows(
    lines: Iterable[Line], headings: Sequence[str], names: list[str], header: Line | None, place: str, note: Note
) -> Iterator[Row]:
    """Cells beyond the last heading get columns of their own. A header that is repeated further down is skipped."""
    width = len(headings)
    repeated = header.cells if header and header.filled > 1 else None
    unnamed = {name for name, heading in zip(names, headings, strict=True) if not heading}
    taken = set(names)
    has_noted = False
    for line in lines:
        cells, problem = line.cells, line.problem
        if cells == repeated:
            continue
        if len(cells) < width:
            cells = cells + [""] * (width - len(cells))
        elif len(cells) > width:
            if header and any(map(is_filled, cells[width:])):
                if "sememes" in names:
                    problem = problem or "more cells than the header has; quote a cell that holds the separator"
                elif not (problem or has_noted):
                    note(f"{place} {line.number} has more cells than the header; {_KEPT_APART}")
                    has_noted = True
            while len(names) < len(cells):
                names.append(unused_name(f"column {len(names) + 1}", taken))
                unnamed.add(names[-1])
        values = named_values(zip(names, cells, strict=False))
        for name in unnamed:
            if values.get(name) == "":
                del values[name]
        yield Row(f"{place} {line.number}", values, problem)


def _missing_header(top: Sequence[Line], columns: Columns, place: str, note: Note) -> list[str]:
    """Headings for a grid that has none: numbers if the user chose columns by number, or `word` for a plain list.

    Any other grid is refused, with the most specific message that applies.
    """
    if columns.are_numbered:
        return [str(number) for number in range(1, max(len(line.cells) for line in top) + 1)]
    first = top[0]
    if not columns.chosen and first.filled <= 1 and not mostly(line.filled > 1 for line in top):
        if columns.need_subject:
            _check_words([(f"{place} {line.number}", str(line.cells[line.indent])) for line in top])
        if columns.meaning(word := first.cells[first.indent]) in SUBJECTS:
            note(f"{place} {first.number}: {word!r} is read as a word; delete it if it is a heading")
        return [""] * first.indent + ["word"]
    first = top[below_title(top)]
    headings = _labels([str(cell).strip() for cell in first.cells])
    if columns.chosen:
        columns.checked_names(headings, f"{place} {first.number}")
    if columns.need_subject and mostly(_is_sentence(line) for line in top):
        check_list([(f"{place} {line.number}", ", ".join(map(str, line.cells))) for line in top])
    raise ColumnError(
        f"{place} {first.number}: no header names a column of words ({', '.join(map(repr, headings[:8]))})",
        "say which it is with --column word=NAME, or --column word=1 if there is no header",
        headings,
    )


def _check_words(lines: Sequence[tuple[str, str]]) -> None:
    """Comments and glosses are taken out of a list later, so they do not count against it."""
    said = [(place, text) for place, text in lines if not is_comment(text)] or lines
    check_list([(place, (lone_entry(text) or {}).get("word", text)) for place, text in said])


def _is_sentence(line: Line) -> bool:
    """Whether the line is prose that was split at its commas. A table's first cell would be short."""
    return is_wordy(str(line.cells[0])) and other_than_word(" ".join(map(str, line.cells))) == "running text"


def _labels(headings: Sequence[str]) -> list[str]:
    return [heading or f"column {number}" for number, heading in enumerate(headings, 1)]
