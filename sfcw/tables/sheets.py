"""Workbooks. Numbers and dates keep their types."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    CellError,
    MergedCellsNotSupported,
    SheetVisibleEnum,
)

from sfcw.errors import InputError
from sfcw.tables.binary import refuse_other_zip
from sfcw.tables.columns import SUBJECTS, Columns
from sfcw.tables.grid import Note
from sfcw.tables.header import Line, find_header, top_of

_MAX_UNPACKED = 100 << 20
_MAX_PACKING = 100
_MAX_EMPTY_CELLS = 5_000_000
_LONGEST_GAP = 1000
_ROW = re.compile(rb'(<(?:\w+:)?row [^>]*?\br=")(\d+)')
_CELL = re.compile(rb'(<(?:\w+:)?c [^>]*?\br="[A-Z]+)(\d+)')
_FILLED_COLUMN = re.compile(rb' r="([A-Z]+)\d[^>]*(?<!/)>')


def sheet_lines(path: Path, name: str, columns: Columns, chosen: str | None, note: Note) -> Iterator[Line]:
    """The lines of the `chosen` sheet, or else of the visible one that is most like a table of words."""
    try:
        with _compact(path, name) as stream, CalamineWorkbook.from_filelike(stream) as book:
            sheets = [sheet for title in book.sheet_names if (sheet := _load(book, title)).start]
            visible = {about.name for about in book.sheets_metadata if about.visible == SheetVisibleEnum.Visible}
    except (CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{name} cannot be read as a workbook ({error}); save it as .xlsx, with no password") from None
    if chosen:
        if not (named := [sheet for sheet in sheets if sheet.name.casefold() == chosen.casefold()]):
            raise InputError(f"{name} has no sheet {chosen!r} with anything in it; it has {_titles(sheets)}")
        sheet = named[0]
    elif sheets:
        sheet = max(sheets, key=lambda sheet: (sheet.name in visible, _promise(sheet, columns)))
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


def _promise(sheet: CalamineSheet, columns: Columns) -> tuple[int, int]:
    """A header that names the words comes first, then the longest plain list, and last a legend or the like."""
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
        carried |= {column: (cells[column], last) for column, last in merges.get(row, ()) if 0 <= column < len(cells)}
        yield Line(row + 1, cells)


def _value(cell: object) -> object:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return int(cell)
    return cell.value if isinstance(cell, CellError) else cell


def _compact(path: Path, name: str) -> BinaryIO:
    """The workbook without its long runs of empty rows, since each sheet is held in memory as a full rectangle."""
    if not zipfile.is_zipfile(path):
        return path.open("rb")
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > max(
            _MAX_UNPACKED, _MAX_PACKING * path.stat().st_size
        ):
            raise InputError(f"{name} unpacks to over {_MAX_PACKING} times its size; save it as CSV")
        refuse_other_zip(parts := archive.namelist(), name)
        closed = {part: xml for part in parts if "sheets/" in part and (xml := _close_gaps(archive.read(part), name))}
        if not closed:
            return path.open("rb")
        with zipfile.ZipFile(stream := io.BytesIO(), "w") as copy:
            for part in parts:
                copy.writestr(part, closed.get(part) or archive.read(part))
    stream.seek(0)
    return stream


def _close_gaps(xml: bytes, name: str) -> bytes | None:
    """The sheet with its rows numbered anew, or None if it has no long gap."""
    moved: dict[int, int] = {}
    previous = height = 0
    for row in sorted(int(number) for _, number in _ROW.findall(xml)):
        height += row - previous if row - previous <= _LONGEST_GAP else 1
        moved[row], previous = height, row
    filled = _FILLED_COLUMN.findall(xml)
    last = max(set(filled), key=lambda letters: (len(letters), letters), default=b"")
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
    if height * width > _MAX_EMPTY_CELLS + 10 * len(filled):
        raise InputError(f"{name} has a cell far from its table, in column {last.decode()}; delete it, or save as CSV")
    if height == previous:
        return None
    for pattern in (_ROW, _CELL):
        xml = pattern.sub(lambda found: b"%s%d" % (found[1], moved.get(int(found[2]), height)), xml)
    return xml
