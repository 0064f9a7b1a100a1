"""Reads any table, telling its format from its content."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from sfcw.errors import InputError
from sfcw.resources.indexes import warn_on_every_opening
from sfcw.tables.anki import DIRECTIVE, anki_lines
from sfcw.tables.binary import begins_with
from sfcw.tables.columns import Columns
from sfcw.tables.delimited import delimited_lines
from sfcw.tables.glosses import glossed_style
from sfcw.tables.grid import grid_rows
from sfcw.tables.header import TITLE_LINES, Line, filled_lines, mostly
from sfcw.tables.objects import json_rows
from sfcw.tables.parquet import parquet_rows
from sfcw.tables.records import RECORD_LINE, record_rows
from sfcw.tables.results import as_first_asked
from sfcw.tables.rows import Note, Row
from sfcw.tables.shapes import shown
from sfcw.tables.sifting import sifted
from sfcw.tables.sources import TableInput, as_file
from sfcw.tables.survey import checked_questions, surveyed
from sfcw.tables.tagsets import reading_pku_tags
from sfcw.tables.text import open_text
from sfcw.tables.wordlists import has_marked_lines, is_rime, line_format, rime_rows

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PARQUET_MARK = b"PAR1\x15"  # PAR1 alone is a protein, which may head a list of words
_FENCE = re.compile(r"```\w*\s*")  # Around what was copied from a chat.
_XML = re.compile(r"\s*<(\?xml|!DOCTYPE(?! html)|!--|LexicalResource|lift|martif|tbx|TEI)\b", re.IGNORECASE)
_HTML = re.compile(r"\s*<(!DOCTYPE )?html\b", re.IGNORECASE)
_SAMPLE_LINES = 100


@dataclass
class Table:
    """A file that can be read many times. Each note about it is given only once. Messages call it `name`."""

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
        """The rows to predict. A row of an earlier result is turned back into the input that it came from."""
        return map(as_first_asked, checked_questions(self.rows(), self.columns, self.name, self._note_once))

    def lines(self) -> Iterator[Line]:
        """The cells of a workbook or of delimited text, with no header looked for."""
        if self.is_workbook():
            yield from filled_lines(self._sheet_lines())
        else:
            with open_text(self.file, self.name, self.encoding) as text:
                yield from filled_lines(delimited_lines(text, self.columns))

    def is_workbook(self) -> bool:
        return begins_with(self.file, _WORKBOOK_MARKS)

    def is_parquet(self) -> bool:
        return begins_with(self.file, _PARQUET_MARK)

    def _rows(self) -> Iterator[Row]:
        self.columns.found = {}
        if self.is_parquet():
            return parquet_rows(self.file, self.columns, self.name)
        if self.is_workbook():
            return self._sifted(grid_rows(self._sheet_lines(), self.columns, f"{self.name}, row", self._note_once))
        text = self._text()
        top = list(islice(text, _SAMPLE_LINES))
        sample, lines = [line for line in top if not line.isspace()] or [""], chain(top, text)
        if (rows := self._structured_rows(sample, lines)) is not None:
            return rows
        title = sample[: _title_length(sample, self.columns)]
        if title:
            self._note_once(f"{self.name}: {shown(title[0])} is taken for a title")
        return self._sifted(self._line_rows(sample[len(title) :], _without(title, lines)))

    def _sheet_lines(self) -> Iterator[Line]:
        from sfcw.tables.sheets import sheet_lines

        return sheet_lines(self.file, self.name, self.columns, self.sheet, self._note_once)

    def _text(self) -> Iterator[str]:
        with open_text(self.file, self.name, self.encoding) as text:
            top = list(islice(text, _SAMPLE_LINES))
            if _FENCE.fullmatch(next((line for line in top if not line.isspace()), "")):
                yield from ("\n" if _FENCE.fullmatch(line) else line for line in chain(top, text))
            else:
                yield from chain(top, text)

    def _structured_rows(self, sample: list[str], lines: Iterator[str]) -> Iterator[Row] | None:
        """None unless the text is in a format that programs write."""
        if _HTML.match(sample[0]):
            raise InputError(f"{self.name} is a web page; copy its words into a text file or a spreadsheet")
        if _XML.match(sample[0]):
            from sfcw.tables.dictionaries import dictionary_rows

            if self.columns.chosen:
                raise InputError(f"{self.name} is XML, which has no columns to choose; leave out --column")
            return dictionary_rows(lines, self.name)
        if (rows := json_rows(sample, lines, self.columns, self.name)) is not None:
            return rows
        return record_rows(lines, self.name) if mostly(map(RECORD_LINE.match, sample)) else None

    def _line_rows(self, sample: list[str], lines: Iterator[str]) -> Iterator[Row]:
        columns, name = self.columns, self.name
        is_anki = DIRECTIVE.match(sample[0])
        if not (is_anki or columns.chosen):
            if is_rime(sample):
                return rime_rows(lines, name)
            if known := line_format(sample):
                return known.rows(lines, name)
            if style := glossed_style(sample, columns):
                return style.rows(lines, name, self._note_once)
        grid = (anki_lines if is_anki else delimited_lines)(lines, columns)
        return grid_rows(grid, columns, f"{name}, line", self._note_once)

    def _sifted(self, rows: Iterator[Row]) -> Iterator[Row]:
        return sifted(rows, self.columns, self._note_once) if self.columns.need_subject else rows

    def _note_once(self, message: str) -> None:
        if message not in self._noted:
            self._noted.add(message)
            self.note(message)


def _title_length(sample: list[str], columns: Columns) -> int:
    """How many lines of title stand above Anki's directives, or above a format such as CC-CEDICT."""
    for length, line in enumerate(sample[: TITLE_LINES + 1]):
        if DIRECTIVE.match(line) or has_marked_lines(sample[length:]):
            return length
        if line_format([line]) or any(map(columns.meaning, re.split("[\t,;|]", line))):
            break
    return 0


def _without(title: list[str], lines: Iterator[str]) -> Iterator[str]:
    """The title's lines are left empty, so that the others keep their numbers."""
    for _ in title:
        for line in lines:
            yield "\n"
            if not line.isspace():
                break
    yield from lines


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
