"""Writes results in the format that a file's extension names. The same results give the same bytes."""

import codecs
import csv
import io
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO

import msgspec

from sfcw.prediction import Prediction
from sfcw.storage.files import output_format
from sfcw.tables.cells import as_text, guard
from sfcw.tables.layout import Layout
from sfcw.tables.parquet import require_parquet, write_parquet
from sfcw.tables.records import write_records
from sfcw.tables.workbook import write_workbook

Writer = Callable[[Iterable[Prediction], BinaryIO], None]
"""It may go through the results twice, so they must be a list or the like, never an iterator."""

_SEPARATORS = {".csv": ",", ".tsv": "\t"}


def writer_for(file: Path | str) -> Writer:
    suffix = output_format(Path(file), WRITERS)
    if suffix == ".parquet":
        require_parquet()
    return WRITERS[suffix]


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
        write_workbook(chain([headings], rows), stream)
    else:
        # Without a byte-order mark, Excel garbles Chinese. The codec utf-8-sig would add one, but is slow.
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


WRITERS: dict[str, Writer] = {
    ".jsonl": _write_json_lines,
    ".ndjson": _write_json_lines,
    **{suffix: partial(_write_table, suffix) for suffix in (*_SEPARATORS, ".xlsx", ".parquet")},
    ".hownet": write_records,
    ".txt": write_records,
}
