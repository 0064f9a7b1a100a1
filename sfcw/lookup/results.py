"""What look-ups answer with."""

from typing import Literal

import msgspec

from sfcw.prediction import FORMAT, KnownSense, Prediction
from sfcw.senses.sense import Sense

Measure = Literal["meaning", "sememes"]
"""`sememes` is the paper's: the closest pair of trees, however rare their senses."""


class Meaning(KnownSense, frozen=True, kw_only=True):
    """One sense, and where its sememes came from. `kdml` is None for a sense that is compared as a set."""

    word: str | None
    source: Literal["known", "predicted", "kdml"]

    @classmethod
    def of(cls, word: str | None, sense: KnownSense | Prediction | Sense) -> "Meaning":
        origin = sense.origin or "predicted"
        facts = (sense.kdml, list(sense.sememes), sense.pos, sense.definition, sense.synset, origin, sense.confidence)
        name = sense.id if isinstance(sense, Sense) else sense.sense
        return cls(*facts, name, word=word, source="predicted" if origin == "predicted" else "known")


class Comparison(msgspec.Struct, frozen=True, kw_only=True):
    """A similarity from 0 to 1, with the closest pair of senses, one from each side."""

    format: int = FORMAT
    similarity: float
    first: Meaning
    second: Meaning


class SememeEntry(msgspec.Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    sememe: str
    lineage: list[str]
    """Its ancestors, from its parent up to the root."""
    children: list[str]
    antonyms: list[str]
    converses: list[str]
    """The same event as another participant sees it, such as selling for buying."""
    words: list[str]
    """The first of the words that use it: those that it heads before the others, and the simplest first."""
    word_count: int
    kb: list[str]


class Offer(msgspec.Struct, frozen=True):
    """A sememe or a role that a text may ask for."""

    name: str
    meaning: str | None
    """What a role means, or the word by whose meaning a sememe was found."""
