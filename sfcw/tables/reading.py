"""Reads any table, telling its format from its content."""

import gzip
import io
import re
import shutil
import sys
import tempfile
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from sfcw.errors import InputError
from sfcw.resources.indexes import warn_on_every_opening
from sfcw.tables.anki import DIRECTIVE, anki_lines
from sfcw.tables.columns import Columns
from sfcw.tables.delimited import delimited_lines
from sfcw.tables.glosses import glossed_rows, is_glossed
from sfcw.tables.grid import Note, grid_rows
from sfcw.tables.header import Line, filled_lines, mostly
from sfcw.tables.objects import json_rows
from sfcw.tables.parquet import parquet_rows
from sfcw.tables.records import RECORD_LINE, record_rows
from sfcw.tables.results import as_first_asked
from sfcw.tables.rows import Row
from sfcw.tables.survey import checked_questions, surveyed
from sfcw.tables.tagsets import reading_pku_tags
from sfcw.tables.text import open_text
from sfcw.tables.wordlists import is_rime, line_format, rime_rows

TableInput = Path | str | bytes
"""A file, `-` for standard input, or a file's content."""

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_GZIP_MARK = b"\x1f\x8b\x08"
_PARQUET_MARK = b"PAR1\x15"  # PAR1 alone is a protein, which may head a list of words
_FENCE = re.compile(r"```\w*\s*")  # Around what was copied from a chat.
_XML = re.compile(r"\s*<(\?xml|!DOCTYPE(?! html)|!--|LexicalResource|lift|martif|tbx|TEI)\b", re.IGNORECASE)
_HTML = re.compile(r"\s*<(!DOCTYPE )?html\b", re.IGNORECASE)
_SAMPLE_LINES = 100
_MOST_UNPACKED_UPLOAD = 100 << 20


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
        return reading_pku_tags(lambda: surveyed(self._rows(), self.columns, self.name, self._note_once))

    def questions(self) -> Iterator[Row]:
        """The rows to predict. One that is a result of sfcw's asks what it was first asked."""
        return map(as_first_asked, checked_questions(self.rows(), self.columns, self.name, self._note_once))

    def lines(self) -> Iterator[Line]:
        """The cells of a workbook or of delimited text, with no header looked for."""
        if self.is_workbook():
            from sfcw.tables.sheets import sheet_lines

            yield from filled_lines(sheet_lines(self.file, self.name, self.columns, self.sheet, self._note_once))
        else:
            with open_text(self.file, self.name, self.encoding) as text:
                yield from filled_lines(delimited_lines(text, self.columns))

    def is_workbook(self) -> bool:
        return _mark(self.file).startswith(_WORKBOOK_MARKS)

    def is_parquet(self) -> bool:
        return _mark(self.file) == _PARQUET_MARK

    def _rows(self) -> Iterator[Row]:
        self.columns.found = {}
        if self.is_workbook():
            yield from grid_rows(self.lines(), self.columns, f"{self.name}, row", self._note_once)
        elif self.is_parquet():
            yield from parquet_rows(self.file, self.columns, self.name)
        else:
            with open_text(self.file, self.name, self.encoding) as text:
                yield from self._text_rows(text)

    def _text_rows(self, text: Iterator[str]) -> Iterator[Row]:
        sample = list(islice(text, _SAMPLE_LINES))
        lines, columns, name = chain(sample, text), self.columns, self.name
        filled = [line for line in sample if not line.isspace()] or [""]
        if _FENCE.fullmatch(filled[0]):
            return self._text_rows("\n" if _FENCE.fullmatch(line) else line for line in lines)
        if _XML.match(filled[0]):
            from sfcw.tables.dictionaries import dictionary_rows

            return dictionary_rows(lines, name)
        if _HTML.match(filled[0]):
            raise InputError(f"{name} is a web page; copy its words into a text file or a spreadsheet")
        if (rows := json_rows(filled, lines, columns, name)) is not None:
            return rows
        if mostly(map(RECORD_LINE.match, filled)):
            return record_rows(lines, name)
        is_anki = DIRECTIVE.match(filled[0])
        if not (is_anki or columns.chosen) and (read := _headless_reader(filled, columns)):
            return read(lines, name)
        grid = (anki_lines if is_anki else delimited_lines)(lines, columns)
        return grid_rows(grid, columns, f"{name}, line", self._note_once)

    def _note_once(self, message: str) -> None:
        if message not in self._noted:
            self._noted.add(message)
            self.note(message)


def _headless_reader(sample: list[str], columns: Columns) -> Callable[[Iterable[str], str], Iterator[Row]] | None:
    """The reader of a format that has an entry on each line, and no header."""
    if is_rime(sample):
        return rime_rows
    if known := line_format(sample):
        return known.rows
    return glossed_rows if is_glossed(sample) and not columns.is_certain(sample[0]) else None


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
    """A file that can be read more than once, and what to call it. A pipe is copied, and gzip unpacked."""
    with ExitStack() as stack:
        stream: BinaryIO
        if isinstance(source, bytes):
            file, stream, name = None, io.BytesIO(source), "the file"
        elif source == "-":
            file, stream, name = None, sys.stdin.buffer, "standard input"
        else:
            file = Path(source).expanduser()
            try:
                stream, name = file.open("rb"), file.name
            except OSError as error:
                raise InputError(f"cannot read {source}: {error.strerror}") from None
        with stream:
            if not (file and file.is_file()):
                with (file := _scratch_file(stack)).open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
        if _mark(file).startswith(_GZIP_MARK):
            file = _unpacked(file, _scratch_file(stack), name, is_upload=isinstance(source, bytes))
        yield file, name


def _scratch_file(stack: ExitStack) -> Path:
    # In a folder, because Windows cannot open a temporary file that is still open.
    return Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="sfcw-", ignore_cleanup_errors=True)), "table")


def _unpacked(packed: Path, file: Path, name: str, *, is_upload: bool) -> Path:
    try:
        with gzip.open(packed) as stream, file.open("wb") as copy:
            while block := stream.read(1 << 20):
                copy.write(block)
                if is_upload and copy.tell() > _MOST_UNPACKED_UPLOAD:
                    raise InputError(f"{name} unpacks to over {_MOST_UNPACKED_UPLOAD >> 20} MB; send it in parts")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} cannot be unpacked: {error}") from None
    return file


def _mark(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(len(_PARQUET_MARK))
