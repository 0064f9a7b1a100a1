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
from sfcw.lexicon.sense import MERGED_COLUMN, RANK_COLUMN, AnnotatedSense
from sfcw.prediction import Prediction
from sfcw.resources.progress import progress
from sfcw.storage.files import writing
from sfcw.tables import WRITERS, writer_for

Listed = Callable[[str, Lexicon], Sequence[AnnotatedSense]]
"""A word's sets as a result lists them: in order, and with trees and glosses."""

_log = logging.getLogger(__name__)


class Export:
    """A row for each word of each sense. Writers may go through it twice."""

    def __init__(self, lexicons: Sequence[Lexicon], listed: Listed | None = None) -> None:
        self._lexicons, self._listed = lexicons, listed and cache(listed)

    def __iter__(self) -> Iterator[Prediction]:
        for lexicon in self._lexicons:
            for number, entry in enumerate(progress(lexicon.senses, "Exporting", len(lexicon))):
                # A sense that was overridden has neither words nor ids.
                for word in entry.words or ([None] if entry.ids else []):
                    place = lexicon.by_word[word_key(word)].index(number) if word else 0
                    listed = self._listed(word, lexicon) if self._listed and word and not entry.kdml else ()
                    same = (pair for pair in enumerate(listed) if {*pair[1].sememes} == {*entry.sememes})
                    place, sense = next(same, (place, entry))
                    yield _row(word, sense, place + 1, lexicon)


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


def write_export(lexicons: Iterable[Lexicon], file: Path | None, *, force: bool, listed: Listed | None = None) -> None:
    """To standard output if there is no `file`. The file is checked before the lexicons are opened."""
    write = writer_for(file) if file else WRITERS[".jsonl"]
    with writing(file, force=force) if file else nullcontext(sys.stdout.buffer) as stream:
        opened = list(lexicons)
        if not (senses := sum(map(len, opened))):
            names = dict.fromkeys(name for lexicon in opened for name in lexicon.names)
            raise InputError(f"{' and '.join(names) or 'HowNet'} has no words{' in this language' * (len(opened) < 2)}")
        write(Export(opened, listed), stream)
    if file:
        _log.info("Wrote %s entries to %s", f"{senses:,}", file)
