"""Reads any table, telling its format from its content."""

import gzip
import io
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from sfcw.errors import InputError
from sfcw.resources.indexes import warn_on_every_opening
from sfcw.tables.columns import Columns
from sfcw.tables.delimited import delimited_lines
from sfcw.tables.grid import Line, Note, filled_lines, grid_rows
from sfcw.tables.objects import json_lines_rows, json_list_rows
from sfcw.tables.parquet import parquet_rows
from sfcw.tables.records import RECORD_LINE, record_rows
from sfcw.tables.results import as_first_asked
from sfcw.tables.rows import Row
from sfcw.tables.tagsets import reading_pku_tags
from sfcw.tables.text import open_text
from sfcw.tables.wordlists import line_format

TableInput = Path | str | bytes
"""A file, `-` for standard input, or a file's content."""

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET_MARK = b"PAR1\x15"  # PAR1 alone is a protein, which may head a list of words
_JSON_LIST = re.compile(r'\s*\[\s*(\{|"|\]\s*\Z)')
_JSON_OBJECT = re.compile(r"""\s*\{\s*(["']|$)""")
_SAMPLE_LINES = 100


@dataclass
class Table:
    """A file that can be read many times, and says each thing about it once. Messages call it `name`."""

    file: Path
    name: str
    columns: Columns
    encoding: str | None = None
    sheet: str | None = None
    note: Note = warn_on_every_opening
    _noted: set[str] = field(default_factory=set)

    def rows(self) -> Iterator[Row]:
        """Recognised columns come under their canonical names."""
        return reading_pku_tags(self._rows)

    def questions(self) -> Iterator[Row]:
        """The rows to predict. One that is a result of sfcw's asks what it was first asked."""
        return map(as_first_asked, self.rows())

    def lines(self) -> Iterator[Line]:
        """The cells of a workbook or of delimited text, with no header looked for."""
        if self._mark().startswith(_WORKBOOK_MARKS):
            from sfcw.tables.sheets import sheet_lines

            yield from filled_lines(sheet_lines(self.file, self.name, self.columns, self.sheet, self._note_once))
        else:
            with open_text(self.file, self.name, self.encoding) as text:
                yield from filled_lines(delimited_lines(text, self.columns))

    def _rows(self) -> Iterator[Row]:
        if self._mark().startswith(_WORKBOOK_MARKS):
            yield from grid_rows(self.lines(), self.columns, f"{self.name}, row", self._note_once)
        elif self._mark() == _PARQUET_MARK:
            yield from parquet_rows(self.file, self.columns, self.name)
        else:
            with open_text(self.file, self.name, self.encoding) as text:
                yield from self._text_rows(text)

    def _text_rows(self, text: Iterator[str]) -> Iterator[Row]:
        sample = list(islice(text, _SAMPLE_LINES))
        lines, columns, name = chain(sample, text), self.columns, self.name
        filled = [line for line in sample if not line.isspace()]
        objects = [bool(_JSON_OBJECT.match(line)) for line in filled]
        if _JSON_LIST.match("".join(filled)):
            return json_list_rows("".join(lines), columns, name)
        if filled and (objects[0] or 2 * sum(objects) >= len(filled)):
            return json_lines_rows(lines, columns, name)
        if 2 * len(list(filter(RECORD_LINE.match, filled))) > len(filled):
            return record_rows(lines, name)
        if not columns.chosen and (known := line_format(filled)):
            return known.rows(lines, name)
        return grid_rows(delimited_lines(lines, columns), columns, f"{name}, line", self._note_once)

    def _mark(self) -> bytes:
        with self.file.open("rb") as stream:
            return stream.read(len(_PARQUET_MARK))

    def _note_once(self, message: str) -> None:
        if message not in self._noted:
            self._noted.add(message)
            self.note(message)


@contextmanager
def open_table(
    source: TableInput,
    columns: Mapping[str, str] | None = None,
    name: str | None = None,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    note: Note = warn_on_every_opening,
    require: bool = True,
) -> Iterator[Table]:
    """`columns` maps a canonical name to the heading that has it. Without `require`, no column need hold words."""
    meanings = Columns(columns, need_subject=require)
    with as_file(source) as (file, own_name):
        yield Table(file, name or own_name, meanings, encoding, sheet, note)


def read_table(
    source: TableInput,
    columns: Mapping[str, str] | None = None,
    name: str | None = None,
    *,
    encoding: str | None = None,
    sheet: str | None = None,
    require: bool = True,
) -> Iterator[Row]:
    with open_table(source, columns, name, encoding=encoding, sheet=sheet, require=require) as table:
        yield from table.rows()


@contextmanager
def as_file(source: TableInput) -> Iterator[tuple[Path, str]]:
    """A file that can be read more than once, and what to call it. A pipe is copied, and a `.gz` unpacked."""
    stream: BinaryIO | gzip.GzipFile
    if isinstance(source, bytes):
        stream, name = io.BytesIO(source), "the file"
    elif source == "-":
        stream, name = sys.stdin.buffer, "standard input"
    else:
        file = Path(source).expanduser()
        try:
            stream, name = gzip.open(file) if file.suffix == ".gz" else file.open("rb"), file.name  # noqa: SIM115
        except OSError as error:
            raise InputError(f"cannot read {source}: {error.strerror}") from None
        if file.is_file() and file.suffix != ".gz":
            stream.close()
            yield file, name
            return
    # A folder, because Windows cannot open a temporary file that is still open.
    with tempfile.TemporaryDirectory(prefix="sfcw-", ignore_cleanup_errors=True) as folder:
        try:
            with stream, Path(folder, "table").open("wb") as copy:
                shutil.copyfileobj(stream, copy)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{name} cannot be unpacked: {error}") from None
        yield Path(folder, "table"), name
