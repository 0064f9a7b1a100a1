"""The user's own lexicon as it stood at one moment, compiled like a knowledge base."""

import hashlib
import logging
from collections import defaultdict
from functools import cached_property
from pathlib import Path

from sfcw.errors import InputError
from sfcw.languages import Lang, word_key
from sfcw.lexicon.changes import UserSense, changes_in, read_bytes, senses_after
from sfcw.lexicon.checking import check_tree
from sfcw.lexicon.compiler import FORMAT, compile_lexicon
from sfcw.lexicon.lexicon import Layer
from sfcw.lexicon.sense import RankedSense, Sense
from sfcw.storage.index import Index, IndexWriter, open_index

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

    def layer(self, lang: Lang) -> Layer:
        return Layer(self._file.name, lang, self._index, ("own", str(self._file)))

    @cached_property
    def _index(self) -> Index:
        return open_index(self._file.name, ("own", str(self._file)), (FORMAT, self.version), self._compile)

    def _compile(self, writer: IndexWriter) -> None:
        entries = []
        replaced: dict[str, dict[str, dict[str, str]]] = defaultdict(lambda: defaultdict(dict))
        for own in senses_after(changes_in(self._text, self._file.name)).values():
            entries.append(RankedSense(sense := self._sense(own)))
            if own.replaces and own.word and sense.kdml:
                replaced[own.lang][word_key(own.word)][own.replaces] = sense.kdml
        compile_lexicon(entries, writer, grows=True)
        writer.value("replaced", replaced)

    def _sense(self, own: UserSense) -> Sense:
        try:
            kdml, sememes, _ = check_tree(own.kdml)
        except InputError as error:
            raise InputError(f"{self._file.name}, the sense {own.id} of {own.word!r}: {error}") from None
        words = (own.word,) if own.word else ()
        return Sense(words, own.lang, sememes, kdml, own.pos, own.definition, own.synset, own.babelnet, "checked")

    def _current_stamp(self) -> tuple[int, ...]:
        try:
            status = self._file.stat()
        except FileNotFoundError:
            return ()
        return status.st_ino, status.st_size, status.st_mtime_ns
