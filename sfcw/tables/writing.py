"""Writes results in the format that a file's extension names. The same results give the same bytes."""

import codecs
import csv
import io
import logging
import math
import tempfile
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, time, timedelta
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from sfcw.errors import InputError, UsageError
from sfcw.prediction import Prediction
from sfcw.tables.cells import as_text, guard, spreadsheet_type
from sfcw.tables.layout import Layout
from sfcw.tables.parquet import require_parquet, write_parquet
from sfcw.tables.records import write_records

Writer = Callable[[Iterable[Prediction], BinaryIO], None]
"""It may go through the results twice, so they must be a list or the like, never an iterator."""

_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_SHEET_ROWS = 1_048_575
_SHEET_CELL = 32_767
_MOMENT_FORMATS = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
_log = logging.getLogger(__name__)


def writer_for(file: Path | str) -> Writer:
    suffix = Path(file).suffix.lower()
    if suffix not in WRITERS:
        raise UsageError(f"no format for {Path(file).name!r}; end its name with one of {', '.join(WRITERS)}")
    if suffix == ".parquet":
        require_parquet()
    return WRITERS[suffix]


def check_fits_sheet(rows: int) -> None:
    if rows > _SHEET_ROWS:
        raise InputError(f"a sheet holds {_SHEET_ROWS:,} rows, not {rows:,}; write .csv, .parquet or .jsonl")


def write_grid(
    suffix: str,
    headings: Sequence[str],
    rows: Iterable[Sequence[Any]],
    stream: BinaryIO,
    types: Sequence[type] | None = None,
) -> None:
    """Any table, as `.csv`, `.tsv`, `.xlsx` or `.parquet`. The last needs the columns' `types`, or else holds text."""
    if suffix == ".parquet":
        kinds = zip(headings, types or [str] * len(headings), strict=True)
        write_parquet(headings, rows, stream, {heading: {kind} for heading, kind in kinds})
    elif suffix == ".xlsx":
        _write_workbook(chain([headings], rows), stream)
    else:
        # Without the mark, Excel does not read Chinese. The codec that would add it is slow.
        stream.write(codecs.BOM_UTF8)
        text = io.TextIOWrapper(stream, "utf-8", newline="")
        csv.writer(text, delimiter=_SEPARATORS[suffix]).writerows(map(_as_delimited, chain([headings], rows)))
        text.detach()


def _write_json_lines(results: Iterable[Prediction], stream: BinaryIO) -> None:
    encode = msgspec.json.Encoder().encode
    stream.writelines(encode(result) + b"\n" for result in results)


def _write_table(suffix: str, results: Iterable[Prediction], stream: BinaryIO) -> None:
    layout = Layout(results)
    if suffix == ".parquet":
        write_parquet(layout.headings, map(layout.values, results), stream, layout.types)
    else:
        write_grid(suffix, layout.headings, layout.cells(results), stream)


def _as_delimited(cells: Sequence[Any]) -> list[str | None]:
    return [guard(cell) if type(cell) is str else cell if cell is None else as_text(cell) for cell in cells]


def _write_workbook(rows: Iterable[Sequence[Any]], stream: BinaryIO) -> None:
    from xlsxwriter import Workbook
    from xlsxwriter.exceptions import FileCreateError

    with tempfile.TemporaryDirectory(prefix="sfcw-", ignore_cleanup_errors=True) as scratch:
        book = Workbook(stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        book.set_properties({"created": datetime(2000, 1, 1)})
        moments = {kind: book.add_format({"num_format": shown}) for kind, shown in _MOMENT_FORMATS.items()}
        sheet = book.add_worksheet("sememes")
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, book.add_format({"bold": True}))
        cut = 0
        for row, cells in enumerate(rows):
            check_fits_sheet(row)
            for column, cell in enumerate(cells):
                if cell is None or cell == "":
                    continue
                if (kind := str if type(cell) is str else spreadsheet_type(cell)) in moments:
                    sheet.write_datetime(row, column, cell, moments[kind])
                    sheet.set_column(column, column, len(_MOMENT_FORMATS[kind]) + 1)
                elif kind is bool:
                    sheet.write_boolean(row, column, cell)
                elif kind in (int, float) and math.isfinite(cell):
                    sheet.write_number(row, column, cell)
                else:
                    cut += len(text := as_text(cell)) > _SHEET_CELL
                    _write_text(sheet, row, column, text[:_SHEET_CELL])
        try:
            book.close()
        except FileCreateError as error:
            raise error.args[0] from None
    if cut:
        _log.warning("%d cells were cut to Excel's %d characters; other formats keep them whole", cut, _SHEET_CELL)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # xlsxwriter would copy such text into the file as XML.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)


WRITERS: dict[str, Writer] = {
    ".jsonl": _write_json_lines,
    ".ndjson": _write_json_lines,
    **{suffix: partial(_write_table, suffix) for suffix in (*_SEPARATORS, ".xlsx", ".parquet")},
    ".hownet": write_records,
    ".txt": write_records,
}
