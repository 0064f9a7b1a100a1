"""A knowledge base as the rows of a table, which read back as the same knowledge base."""

import logging
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import nullcontext
from pathlib import Path

from sfcw.errors import InputError
from sfcw.languages import word_key
from sfcw.lexicon.lexicon import Lexicon
from sfcw.lexicon.sense import MERGED_COLUMN, RANK_COLUMN
from sfcw.prediction import Prediction
from sfcw.storage.files import writing
from sfcw.tables import WRITERS, writer_for

_log = logging.getLogger(__name__)


class Export:
    """A row for each word of each sense. Writers may go through it twice."""

    def __init__(self, lexicons: Sequence[Lexicon]) -> None:
        self._lexicons = lexicons

    def __iter__(self) -> Iterator[Prediction]:
        for lexicon in self._lexicons:
            for number, sense in enumerate(lexicon.senses):
                # A sense that was overridden has neither words nor ids.
                for word in sense.words or ([None] if sense.ids else []):
                    rank = {RANK_COLUMN: lexicon.by_word[word_key(word)].index(number) + 1} if word else {}
                    yield Prediction(
                        word=word,
                        definition=sense.definition,
                        pos=sense.pos,
                        lang=sense.lang,
                        synset=sense.synset,
                        babelnet=sense.babelnet,
                        extra=rank | ({MERGED_COLUMN: True} if sense.merged else {}),
                        status="predicted" if sense.is_unchecked else "known",
                        origin=sense.origin,
                        kdml=sense.kdml,
                        sememes=list(sense.sememes),
                        confidence=sense.confidence,
                        kb=lexicon.names,
                    )


def write_export(lexicons: Iterable[Lexicon], file: Path | None, *, force: bool) -> None:
    """To standard output if there is no `file`. The file is checked before the lexicons are opened."""
    write = writer_for(file) if file else WRITERS[".jsonl"]
    with writing(file, force=force) if file else nullcontext(sys.stdout.buffer) as stream:
        opened = list(lexicons)
        if not (senses := sum(map(len, opened))):
            names = dict.fromkeys(name for lexicon in opened for name in lexicon.names)
            raise InputError(f"{' and '.join(names) or 'HowNet'} has no words{' in this language' * (len(opened) < 2)}")
        write(Export(opened), stream)
    if file:
        _log.info("Wrote %s senses to %s", f"{senses:,}", file)
