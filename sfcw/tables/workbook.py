"""Writes a table as an Excel workbook."""

import logging
import math
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any, BinaryIO

from sfcw.errors import InputError
from sfcw.tables.cells import as_text, spreadsheet_type

_SHEET_ROWS = 1_048_575
_SHEET_CELL = 32_767
_MOMENT_FORMATS = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
_log = logging.getLogger(__name__)


def check_fits_sheet(rows: int) -> None:
    if rows > _SHEET_ROWS:
        raise InputError(f"a sheet holds {_SHEET_ROWS:,} rows, not {rows:,}; write .csv, .parquet or .jsonl")


def write_workbook(rows: Iterable[Sequence[Any]], stream: BinaryIO) -> None:
    """The first row is the header."""
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with tempfile.TemporaryDirectory(prefix="sfcw-", ignore_cleanup_errors=True) as scratch:
        book = Workbook(stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        book.set_properties({"created": datetime(2000, 1, 1)})  # So that the same rows give the same bytes.
        moments = {kind: book.add_format({"num_format": shown}) for kind, shown in _MOMENT_FORMATS.items()}
        sheet = book.add_worksheet("sememes")
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        cut = sum(_write_row(sheet, row, cells, moments) for row, cells in enumerate(rows))
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    if cut:
        _log.warning("%d cells were cut to Excel's %d characters; other formats keep them whole", cut, _SHEET_CELL)


def _write_row(sheet: Any, row: int, cells: Sequence[Any], moments: Mapping[type, Any]) -> int:
    """Gives the number of cells that were too long, and were cut."""
    check_fits_sheet(row)
    cut = 0
    for column, cell in enumerate(cells):
        if cell is None or cell == "":
            continue
        kind = str if type(cell) is str else spreadsheet_type(cell)
        if kind in moments:
            sheet.write_datetime(row, column, cell, moments[kind])
            sheet.set_column(column, column, len(_MOMENT_FORMATS[kind]) + 1)
        elif kind is bool:
            sheet.write_boolean(row, column, cell)
        elif kind in (int, float) and math.isfinite(cell):
            sheet.write_number(row, column, cell)
        else:
            text = as_text(cell)
            cut += len(text) > _SHEET_CELL
            _write_text(sheet, row, column, text[:_SHEET_CELL])
    return cut


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # xlsxwriter would copy such text into the file as XML.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
