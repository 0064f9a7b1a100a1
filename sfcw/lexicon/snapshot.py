"""The user's own lexicon as it stood at one moment, compiled like a knowledge base."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path

from sfcw.errors import InputError
from sfcw.languages import Lang, language
from sfcw.lexicon.changes import UserSense, changes_in, read_bytes
from sfcw.lexicon.checking import check_tree
from sfcw.lexicon.compiler import compile_lexicon, settled_count
from sfcw.lexicon.lexicon import Layer, Lexicon
from sfcw.lexicon.lineage import Descended, with_former_ids
from sfcw.lexicon.sense import AnnotatedSense, RankedSense
from sfcw.lexicon.stack import Stack
from sfcw.resources import catalogue, open_index
from sfcw.storage.index import Index, IndexWriter, digest

_log = logging.getLogger(__name__)


class Snapshot:
    def __init__(self, file: Path) -> None:
        self._file = file.resolve()
        # Taken before reading, so that a change between the two is noticed next time.
        self._stamp = self._current_stamp()
        self._text = read_bytes(self._file)
        self.version = hashlib.sha256(self._text).hexdigest()
        if not self._stamp:
            _log.warning("%s does not exist yet; it is made when a sense is added to it", file)

    def is_current(self) -> bool:
        return self._stamp == self._current_stamp()

    def renewed(self) -> "Snapshot":
        return Snapshot(self._file)

    def over(self, bases: Sequence[Lexicon], names: Sequence[str], lang: Lang) -> Lexicon:
        """These senses on top of knowledge bases. One more sense leaves all but the last layer as it was."""
        name = self._file.name
        for part, index in self._indexes.items():
            own = Layer(name, lang, index, (str(self._file), part), is_users=True)
            bases = [Stack([name, *names], lang, bases, own)]
        return bases[0]

    @property
    def senses(self) -> list[UserSense]:
        return [sense for part in self._parts for sense, _ in part]

    @cached_property
    def _indexes(self) -> dict[str, Index]:
        """One for each layer. The tail's stores the settled one's version, so a known file need not be parsed."""

        def build_tail(writer: IndexWriter) -> None:
            settled, tail = self._parts
            self._compile(tail, writer)
            writer.value("settled", digest(settled) if settled else "")

        tail = self._open("tail", self.version, build_tail)
        if not (version := tail.value("settled", str)):
            return {"tail": tail}
        return {"settled": self._open("settled", version, lambda to: self._compile(self._parts[0], to)), "tail": tail}

    @cached_property
    def _parts(self) -> tuple[list[Descended], list[Descended]]:
        senses = with_former_ids(list(changes_in(self._text, self._file.name)))
        settled = settled_count(len(senses))
        return senses[:settled], senses[settled:]

    def _open(self, part: str, version: str, build: Callable[[IndexWriter], None]) -> Index:
        resource = catalogue.USER_LEXICON.of(self._file.name)
        return open_index(resource, (str(self._file), part), version, build, announce=part != "tail")

    def _compile(self, senses: Sequence[Descended], writer: IndexWriter) -> None:
        compile_lexicon([RankedSense(self._sense(*own)) for own in senses], writer)

    def _sense(self, own: UserSense, former: tuple[str, ...]) -> AnnotatedSense:
        try:
            kdml, sememes, _ = check_tree(own.kdml)
        except InputError as error:
            raise InputError(f"{self._file.name}, the sense {own.id} of {own.word!r}: {error}") from None
        lang = language(own.lang).hownet
        words = (own.word,) if own.word and lang == own.lang else ()
        facts = own.pos, own.definition, own.synset, own.babelnet
        return AnnotatedSense(words, lang, sememes, kdml, *facts, "checked", own=own, former=former)

    def _current_stamp(self) -> tuple[int, ...]:
        try:
            status = self._file.stat()
        except FileNotFoundError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns
