"""One annotated meaning."""

from collections.abc import Iterable
from itertools import repeat
from typing import NamedTuple

import msgspec

from sfcw.languages import HOWNET, Lang, Pos, word_key
from sfcw.lexicon.changes import UserSense
from sfcw.prediction import KnownSense, Origin

RANK_COLUMN = "sense_rank"
"""The column of a table that orders a word's senses, the commonest lowest."""
MERGED_COLUMN = "merged"


class AnnotatedSense(msgspec.Struct, frozen=True, array_like=True, gc=False):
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
    merged: bool = False
    """Whether this is all of a word's senses in one set, as in hownet.txt."""
    own: UserSense | None = None
    """The record in the user's lexicon that it comes from."""
    took: tuple[str, ...] = ()
    """The tags of the senses that it has replaced for its word."""
    former: tuple[str, ...] = ()
    """The ids that the user's sense had before they corrected it."""

    @property
    def ids(self) -> list[str]:
        foreign = self.own and self.own.lang not in HOWNET and foreign_id(self.own.lang, self.own.word)
        return [found for found in (self.synset, self.babelnet, foreign) if found]

    @property
    def is_unchecked(self) -> bool:
        """Whether it is a prediction, from a result that was given as a knowledge base. It overrides nothing."""
        return self.origin == "predicted"

    def as_known(self) -> KnownSense:
        return KnownSense(
            self.kdml, list(self.sememes), self.pos, self.definition, self.synset, self.origin, self.confidence
        )


def foreign_id(lang: str, word: str) -> str:
    """The key in `by_id` for a user's word in a third language, which `by_word` would take for an English one."""
    return f"word:{lang}:{word_key(word)}"


class RankedSense(NamedTuple):
    """A sense as a reader gives it."""

    sense: AnnotatedSense
    places: tuple[int, ...] = ()
    """For each word, this sense's place among the word's senses by frequency. Without these, file order counts."""

    @property
    def placed_words(self) -> Iterable[tuple[str, int]]:
        return zip(self.sense.words, self.places or repeat(0), strict=False)
