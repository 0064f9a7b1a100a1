"""One of a word's senses, whether or not anyone has annotated it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, Protocol

import msgspec

from sfcw.languages import Pos
from sfcw.prediction import Origin

if TYPE_CHECKING:
    from sfcw.fields import Query


class WordSense(msgspec.Struct, frozen=True, kw_only=True):
    """With no sememes, it has yet to be predicted from its synset or its definition."""

    chance: float
    """That the row means this sense."""
    pos: Pos | None = None
    definition: str | None = None
    synset: str | None = None
    babelnet: str | None = None
    kdml: str | None = None
    sememes: tuple[str, ...] = ()
    origin: Origin = "predicted"
    confidence: float | None = None
    """In the sememes, given that this sense is meant."""
    lemma: str | None = None
    """The word that has this sense, if the row's word was read as a form of it."""
    warning: str | None = None


class Citation(NamedTuple):
    """A word in a sentence, with its senses by frequency."""

    word: str
    text: str
    senses: tuple[WordSense, ...]


class SenseFinder(Protocol):
    def rank(self, queries: "Sequence[Query]") -> list[Sequence[WordSense]]:
        """Each word's senses, likeliest first. What their chances leave of 1 is the chance of an unlisted sense."""
