"""A knowledge base or a user's lexicon as the rows of a table, which read back as the same senses."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cache, partial
from pathlib import Path
from typing import Any, BinaryIO

from sfcw.errors import InputError
from sfcw.languages import word_key
from sfcw.lexicon.changes import HINTS, UserSense
from sfcw.lexicon.checking import check_tree
from sfcw.lexicon.lexicon import Lexicon
from sfcw.lexicon.sense import MERGED_COLUMN, RANK_COLUMN, AnnotatedSense
from sfcw.prediction import Prediction
from sfcw.resources.progress import progress
from sfcw.storage.files import writing
from sfcw.tables import WRITERS, writer_for
from sfcw.tables.records import Illustrate, write_records

Listed = Callable[[Lexicon], Mapping[str, Sequence[AnnotatedSense]]]
"""Each word's sets as a result lists them: in order, and with trees and glosses."""

_log = logging.getLogger(__name__)


class Export:
    """A row for each word of each sense. Writers may go through it twice."""

    def __init__(self, lexicons: Sequence[Lexicon], listed: Listed | None = None) -> None:
        self._lexicons = lexicons
        self._listed = listed and cache(listed)

    def __iter__(self) -> Iterator[Prediction]:
        for lexicon in self._lexicons:
            for number, entry in enumerate(progress(lexicon.senses, "Exporting", len(lexicon))):
                # A sense that was overridden has neither words nor ids.
                for word in entry.words or ([None] if entry.synset or entry.babelnet else []):
                    place, sense = self._as_listed(word, entry, lexicon) or (_place(word, number, lexicon), entry)
                    yield _row(word, sense, place + 1, lexicon)

    def _as_listed(
        self, word: str | None, entry: AnnotatedSense, lexicon: Lexicon
    ) -> tuple[int, AnnotatedSense] | None:
        if self._listed and word and not entry.kdml:
            for place, sense in enumerate(self._listed(lexicon).get(word, ())):
                if {*sense.sememes} == {*entry.sememes}:
                    return place, sense
        return None


def _place(word: str | None, number: int, lexicon: Lexicon) -> int:
    return lexicon.by_word[word_key(word)].index(number) if word else 0


def _row(word: str | None, sense: AnnotatedSense, rank: int, lexicon: Lexicon) -> Prediction:
    return Prediction(
        word=word,
        definition=sense.definition,
        pos=sense.pos,
        lang=sense.lang,
        synset=sense.synset,
        babelnet=sense.babelnet,
        extra=({RANK_COLUMN: rank} if word else {}) | ({MERGED_COLUMN: True} if sense.merged else {}),
        status="predicted" if sense.is_unchecked else "known",
        origin=sense.origin,
        kdml=sense.kdml,
        sememes=list(sense.sememes),
        confidence=sense.confidence,
        kb=lexicon.names,
    )


def own_row(sense: UserSense, name: str) -> Prediction:
    """One of the user's senses as a row. Every cell is marked as typed, so that an import keeps them all."""
    keys = "word", "definition", "pos", "lang", "synset", "babelnet"
    facts: dict[str, Any] = {key: getattr(sense, key) or None for key in keys}
    hints = {key: list(hint) if isinstance(hint, tuple) else hint for key in HINTS if (hint := getattr(sense, key))}
    return Prediction(
        **facts,
        context=sense.context,
        extra={"replaces": sense.replaces} if sense.replaces else {},
        typed={key: fact for key, fact in facts.items() if fact} | hints,
        status="known",
        origin="checked",
        kdml=sense.kdml,
        sememes=list(check_tree(sense.kdml).sememes),
        confidence=1.0,
        kb=[name],
    )


def _output(file: Path | None, *, force: bool) -> AbstractContextManager[BinaryIO]:
    return writing(file, force=force) if file else nullcontext(sys.stdout.buffer)


def write_own(senses: Sequence[UserSense], name: str, file: Path | None, *, force: bool) -> None:
    write = writer_for(file) if file else WRITERS[".jsonl"]
    with _output(file, force=force) as stream:
        if not senses:
            raise InputError(f"{name} has no words")
        write([own_row(sense, name) for sense in senses], stream)
    if file:
        _log.info("Wrote %s entries to %s", f"{len(senses):,}", file)


def write_export(
    lexicons: Iterable[Lexicon],
    file: Path | None,
    *,
    force: bool,
    listed: Listed | None = None,
    illustrate: Illustrate | None = None,
) -> None:
    """To standard output if there is no `file`. The file is checked before the lexicons are opened."""
    write = writer_for(file) if file else WRITERS[".jsonl"]
    if write is write_records:
        write = partial(write_records, illustrate=illustrate)
    with _output(file, force=force) as stream:
        opened = list(lexicons)
        if not (senses := sum(map(len, opened))):
            names = dict.fromkeys(name for lexicon in opened for name in lexicon.names)
            where = " in this language" if len(opened) < 2 else ""
            raise InputError(f"{' and '.join(names) or 'HowNet'} has no words{where}")
        write(Export(opened, listed), stream)
    if file:
        _log.info("Wrote %s entries to %s", f"{senses:,}", file)
