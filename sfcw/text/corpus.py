"""A file that is to be tagged, read as passages or as sentences."""

import logging
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TextIO

from sfcw.errors import InputError, UsageError
from sfcw.languages import HOWNET, LANGUAGES, language
from sfcw.settings.options import Options
from sfcw.tables import Row, Table, open_text
from sfcw.tables.objects import json_lines_rows, json_list_rows
from sfcw.tables.parquet import parquet_rows
from sfcw.text.conllu import read_conllu
from sfcw.text.detection import as_stated, language_of_corpus, language_of_text, why_untagged
from sfcw.text.passages import Passage, passages
from sfcw.text.readers.documents import TextColumns, cell_rows, documents
from sfcw.text.readers.formats import Format, format_by_ending, text_format
from sfcw.text.readers.markup import html_pieces, markdown_pieces
from sfcw.text.readers.pieces import Piece, passages_of
from sfcw.text.readers.semeval import read_semeval
from sfcw.text.readers.subtitles import subtitle_pieces
from sfcw.text.readers.tagged import read_tagged
from sfcw.text.words import Sentence

LONGEST_MARKUP = 20_000_000
"""The most characters of HTML, Markdown or subtitles, which are parsed whole."""

_log = logging.getLogger(__name__)
_SAMPLE = 20_000
_SAMPLE_SENTENCES = 200
_TABLES = ("json", "table")


@dataclass
class Corpus:
    file: Path
    name: str
    options: Options
    columns: Mapping[str, str] = field(default_factory=dict)
    """The headings of a table's `text` and `id`."""
    segmented: bool = False
    stated_format: Format | None = None
    _noted: set[str] = field(default_factory=set)

    def fingerprint(self) -> str:
        """Changes with any setting that decides how the file is read."""
        options = self.options
        return repr((self.format, sorted(self.columns.items()), self.segmented, options.encoding, options.sheet))

    @cached_property
    def format(self) -> Format:
        if self._table.is_workbook() or self._table.is_parquet():
            return "table"
        found = self.stated_format or text_format(self._beginning, self.name, has_columns=bool(self.columns))
        if self.columns and found not in _TABLES:
            raise UsageError(f"--column is for a table, and {self.name} is read as {found}")
        return found

    def passages(self) -> Iterator[Passage | Sentence]:
        """Passages of plain text, or ready sentences if the file has parts of speech of its own."""
        if self.format in _TABLES:
            for document in documents(self._rows()):
                yield from document.passages(self.segmented)
            return
        with self._open() as text:
            if self.format == "text":
                yield from passages(text, segmented=self.segmented)
            elif self.format in ("conllu", "tagged", "semeval"):
                yield from self._with_languages(self._sentences(text))
            else:
                yield from passages_of(self._pieces(text), segmented=self.segmented)

    def _rows(self) -> Iterator[Row]:
        if self._table.is_parquet():
            yield from parquet_rows(self.file, self._columns, self.name)
        elif self.format == "json":
            yield from self._json_rows()
        else:
            yield from cell_rows(self._table, self._columns)

    def _json_rows(self) -> Iterator[Row]:
        opening = self._beginning.lstrip()
        if opening.startswith("{\n"):
            raise InputError(f"{self.name} is JSON, but no list of texts; save an object on each line")
        with self._open() as text:
            if opening.startswith("["):
                yield from json_list_rows(text.read(), self._columns, self.name)
            else:
                yield from json_lines_rows(text, self._columns, self.name)

    def _sentences(self, text: TextIO) -> Iterator[Sentence]:
        if self.format == "tagged":
            return read_tagged(text, self.name, self._beginning)
        return read_conllu(text, self.name) if self.format == "conllu" else read_semeval(text, self.name)

    def _pieces(self, text: TextIO) -> Iterable[Piece]:
        if len(source := text.read(LONGEST_MARKUP + 1)) > LONGEST_MARKUP:
            raise InputError(f"{self.name} has over {LONGEST_MARKUP:,} characters of {self.format}; cut it up")
        if self.format == "markdown":
            return markdown_pieces(source, indents_code=bool(self.stated_format or format_by_ending(self.name)))
        return html_pieces(source) if self.format == "html" else subtitle_pieces(source, self.name)

    def _with_languages(self, sentences: Iterator[Sentence]) -> Iterator[Sentence]:
        """Gives every sentence the corpus's language, unless it is in another script."""
        first = list(islice(sentences, _SAMPLE_SENTENCES))
        stated = self.options.lang or (first[0].lang if first else None)
        lang = stated or self._language_of(first)
        for sentence in chain(first, sentences):
            script = language_of_text(sentence.text)
            own = as_stated(script, lang) if stated or script in HOWNET else script
            reason = "" if own == lang or own in LANGUAGES else why_untagged(own)
            yield sentence._replace(lang=own, untagged=sentence.untagged or reason)

    def _language_of(self, sample: list[Sentence]) -> str:
        lang = language_of_corpus("\n".join(sentence.text for sentence in sample))
        if lang not in LANGUAGES:
            raise InputError(f"{self.name} seems to be in the language {lang!r}; give its language with --lang")
        if lang not in HOWNET:
            self._note(f"{self.name} is read as {language(lang).name}; if it is not, give its language with --lang")
        return lang

    @cached_property
    def _columns(self) -> TextColumns:
        return TextColumns(self.columns, self._note)

    @cached_property
    def _table(self) -> Table:
        return Table(self.file, self.name, self._columns, self.options.encoding, self.options.sheet, self._note)

    @cached_property
    def _beginning(self) -> str:
        with self._open() as text:
            return text.read(_SAMPLE)

    def _open(self) -> TextIO:
        return open_text(self.file, self.name, self.options.encoding)

    def _note(self, message: str) -> None:
        """Warns only once, although the file is read several times."""
        if message not in self._noted:
            self._noted.add(message)
            _log.warning("%s", message)
