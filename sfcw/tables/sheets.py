"""Workbooks. Numbers and dates keep their types."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from sfcw.errors import InputError
from sfcw.tables.cells import EXACT_BELOW
from sfcw.tables.columns import SUBJECTS, Columns
from sfcw.tables.compacting import compact
from sfcw.tables.header import Line, find_header, top_of
from sfcw.tables.rows import Note


def sheet_lines(path: Path, name: str, columns: Columns, chosen: str | None, note: Note) -> Iterator[Line]:
    """The lines of the `chosen` sheet, or else of the visible one that is most like a table of words."""
    try:
        with compact(path, name) as stream, CalamineWorkbook.from_filelike(stream) as book:
            sheets = [sheet for title in book.sheet_names if (sheet := _load(book, title)).start]
            visible = {about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible}
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{name} cannot be read as a workbook ({error}); save it as .xlsx, with no password") from None
    if chosen:
        if not (named := [sheet for sheet in sheets if sheet.name.casefold() == chosen.casefold()]):
            raise InputError(f"{name} has no sheet {chosen!r} with anything in it; it has {_titles(sheets)}")
        sheet = named[0]
    elif sheets:
        sheet = max(sheets, key=lambda sheet: (sheet.name in visible, _rank(sheet, columns)))
    else:
        return iter(())
    if unread := [other for other in sheets if other is not sheet]:
        note(f"{name}: only the sheet {sheet.name!r} is read, and not {_titles(unread)}")
    return _lines(sheet)


def _load(book: CalamineWorkbook, title: str) -> CalamineSheet:
    try:
        return book.get_sheet_by_name(title, load_merged_cells=True)
    except MergedCellsNotSupported:
        return book.get_sheet_by_name(title, load_merged_cells=False)


def _titles(sheets: Sequence[CalamineSheet]) -> str:
    return ", ".join(repr(sheet.name) for sheet in sheets)


def _rank(sheet: CalamineSheet, columns: Columns) -> tuple[int, int]:
    """Highest for a sheet whose header names the words, then for the longest plain list, and last for the rest."""
    top = top_of(_lines(sheet))
    header = find_header(top, columns)
    if header and not {"id", *SUBJECTS}.isdisjoint(map(columns.meaning, top[header.position].cells)):
        return 2, min(header.recognised, 2)
    return int(not header and bool(top) and top[0].filled == 1), sheet.height


def _lines(sheet: CalamineSheet) -> Iterator[Line]:
    """A cell that is merged down several rows, as a headword is beside its senses, belongs to each."""
    merges: dict[int, list[tuple[int, int]]] = {}
    try:
        ranges = sheet.merged_cell_ranges
    except CalamineError:
        ranges = []
    left = sheet.start[1] if sheet.start else 0
    for (first, column), (last, _) in ranges:
        merges.setdefault(first, []).append((column - left, last))
    carried: dict[int, tuple[Any, int]] = {}
    rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
    for row, raw in enumerate(rows):
        cells = [cell if type(cell) is str else _value(cell) for cell in raw]
        if carried and cells.count("") < len(cells):
            carried = {column: merged for column, merged in carried.items() if row <= merged[1]}
            for column, (cell, _) in carried.items():
                cells[column] = cell
        for column, last in merges.get(row, ()):
            if 0 <= column < len(cells):
                carried[column] = cells[column], last
        yield Line(row + 1, cells)


def _value(cell: object) -> object:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < EXACT_BELOW:
        return int(cell)
    return cell.value if isinstance(cell, CellError) else cell
