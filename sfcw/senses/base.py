"""One of a word's senses, whether or not anyone has annotated it."""

import msgspec

from sfcw.languages import Pos
from sfcw.prediction import Origin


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
