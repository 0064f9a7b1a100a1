"""A knowledge base as the rows of a table, which read back as the same knowledge base."""

import logging
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import nullcontext
from functools import cache
from pathlib import Path

from sfcw.errors import InputError
from sfcw.languages import word_key
from sfcw.lexicon.lexicon import Lexicon
from sfcw.lexicon.sense import MERGED_COLUMN, RANK_COLUMN, Sense
from sfcw.prediction import Prediction
from sfcw.storage.files import writing
from sfcw.storage.progress import progress
from sfcw.tables import WRITERS, writer_for

Split = Callable[[Sense], Sequence[Sense]]
"""Takes a merged set apart into senses."""

_log = logging.getLogger(__name__)


class Export:
    """A row for each word of each sense. Writers may go through it twice."""

    def __init__(self, lexicons: Sequence[Lexicon], split: Split | None = None) -> None:
        self._lexicons, self._split = lexicons, split and cache(split)

    def __iter__(self) -> Iterator[Prediction]:
        for lexicon in self._lexicons:
            for number, entry in enumerate(progress(lexicon.senses, "Exporting", len(lexicon))):
                # A sense that was overridden has neither words nor ids.
                for word in entry.words or ([None] if entry.ids else []):
                    own = lexicon.by_word[word_key(word)] if word else (number,)
                    earlier = sum(len(self._senses_in(lexicon.senses[other])) for other in own[: own.index(number)])
                    for rank, sense in enumerate(self._senses_in(entry), earlier + 1):
                        yield _row(word, sense, rank, lexicon)

    def _senses_in(self, entry: Sense) -> Sequence[Sense]:
        return self._split(entry) if self._split and entry.merged else [entry]


def _row(word: str | None, sense: Sense, rank: int, lexicon: Lexicon) -> Prediction:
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


def write_export(lexicons: Iterable[Lexicon], file: Path | None, *, force: bool, split: Split | None = None) -> None:
    """To standard output if there is no `file`. The file is checked before the lexicons are opened."""
    write = writer_for(file) if file else WRITERS[".jsonl"]
    with writing(file, force=force) if file else nullcontext(sys.stdout.buffer) as stream:
        opened = list(lexicons)
        if not (senses := sum(map(len, opened))):
            names = dict.fromkeys(name for lexicon in opened for name in lexicon.names)
            raise InputError(f"{' and '.join(names) or 'HowNet'} has no words{' in this language' * (len(opened) < 2)}")
        write(Export(opened, split), stream)
    if file:
        _log.info("Wrote %s entries to %s", f"{senses:,}", file)
