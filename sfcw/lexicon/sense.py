"""One annotated meaning."""

from typing import NamedTuple

import msgspec

from sfcw.languages import Lang, Pos
from sfcw.prediction import KnownSense, Origin

RANK_COLUMN = "sense_rank"
"""The column of a table that orders a word's senses, the commonest lowest."""


class Sense(msgspec.Struct, frozen=True, array_like=True, gc=False):
    words: tuple[str, ...]
    """The words that have this sense. With none, it can only be looked up by id."""
    lang: Lang
    sememes: tuple[str, ...]
    kdml: str | None = None
    """None in a knowledge base of sets."""
    pos: Pos | None = None
    definition: str | None = None
    synset: str | None = None
    babelnet: str | None = None
    origin: Origin = "annotated"
    confidence: float | None = 1.0

    def as_known(self) -> KnownSense:
        return KnownSense(
            self.kdml, list(self.sememes), self.pos, self.definition, self.synset, self.origin, self.confidence
        )


class Entry(NamedTuple):
    """A sense as a reader gives it."""

    sense: Sense
    places: tuple[int, ...] = ()
    """For each word, this sense's place among the word's senses by frequency. Without these, file order counts."""
