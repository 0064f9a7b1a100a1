"""What a run annotates: a user's file, or all of WordNet."""

import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Protocol

from sfcw.errors import InputError
from sfcw.predictor import Predictor
from sfcw.storage.index import digest, file_digest
from sfcw.tables import Row, Table, open_table
from sfcw.tables.survey import described
from sfcw.thesauri import Thesauri

_log = logging.getLogger(__name__)


class Vocabulary(Protocol):
    def rows(self) -> Iterator[Row]: ...

    def count(self) -> int: ...

    def version(self) -> str:
        """Changes with the rows."""


@contextmanager
def open_vocabulary(source: Path | str, columns: Mapping[str, str], predictor: Predictor) -> Iterator[Vocabulary]:
    if source == "wordnet":
        yield _WordNet(predictor.thesauri)
    else:
        with open_table(source, columns, encoding=predictor.options.encoding, sheet=predictor.options.sheet) as table:
            file = _File(table)
            yield file
            # What is left unread, such as a second sheet, is mentioned even by a run that had nothing to do.
            if not file.was_read:
                next(file.rows(), None)


class _File:
    def __init__(self, table: Table) -> None:
        self._table, self.was_read = table, False

    def rows(self) -> Iterator[Row]:
        # Held open, so that a file that is moved, or replaced as editors do it, is not mistaken for one written to.
        with self._table.file.open("rb") as held:
            saved = os.fstat(held.fileno()).st_mtime_ns
            rows = self._table.questions()
            first = list(islice(rows, 1))
            if self._table.columns.found and not self.was_read:
                _log.info("%s", described(self._table.columns.found))
            self.was_read = True
            yield from chain(first, rows)
            if os.fstat(held.fileno()).st_mtime_ns != saved:
                raise InputError(f"{self._table.name} changed while it was being read; start again with --force")

    def count(self) -> int:
        return sum(1 for _ in self.rows())

    def version(self) -> str:
        columns = self._table.columns
        return digest(file_digest(self._table.file), columns.chosen | dict.fromkeys(columns.off, ""))


class _WordNet:
    def __init__(self, thesauri: Thesauri) -> None:
        self._thesauri = thesauri

    def rows(self) -> Iterator[Row]:
        return (Row(str(synset.id), {"synset": synset.id}) for synset in self._thesauri.wordnet)

    def count(self) -> int:
        return len(self._thesauri.wordnet)

    def version(self) -> str:
        return self._thesauri.wordnet_source.version
