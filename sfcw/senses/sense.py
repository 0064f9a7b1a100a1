"""One of a word's senses."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

import msgspec

from sfcw.languages import Pos, word_key
from sfcw.lexicon.changes import UserSense
from sfcw.prediction import Origin
from sfcw.senses.note import Note

SenseSource = Literal["knowledge", "wordnet", "dictionary", "notes", "grammar", "names"]
PACKAGED = Path(__file__).with_name("data")


class Sense(msgspec.Struct, frozen=True, kw_only=True, gc=False):
    """With no sememes, its tree has yet to be predicted from its synset or its definition."""

    lang: str
    lemma: str
    """The word that has it. The row's word may be a form of this one."""
    tag: str
    """Tells it from the lemma's other senses."""
    source: SenseSource
    words: tuple[str, ...]
    """The words that share it, as they are spelt."""
    pos: Pos | None = None
    pos_is_guess: bool = False
    definition: str | None = None
    defined_by: str = "sense"
    """The name of the dictionary or the notes, if the definition is from there."""
    glosses: tuple[str, ...] = ()
    """Other definitions of it, in any language."""
    hypernyms: tuple[str, ...] = ()
    translations: tuple[str, ...] = ()
    synset: str | None = None
    babelnet: str | None = None

    kdml: str | None = None
    sememes: tuple[str, ...] = ()
    origin: Origin = "predicted"
    confidence: float | None = None
    """The confidence in its sememes, given that this sense is meant."""

    usage: Mapping[str, float] = {}
    """What its source tells of how common it is, as named amounts above 0."""
    note: Note | None = None
    share: float | None = None
    """How many of a hundred uses of its lemma have this sense. None unless the lemma has notes."""
    own: UserSense | None = None
    """The record in the user's lexicon that it comes from."""
    replaces: tuple[str, ...] = ()
    """The tags of the senses whose place a user's own has taken."""
    former: tuple[str, ...] = ()
    """The tags that a user's own had before they corrected it."""
    is_addition: bool = False
    """Whether the user added it to the word's senses, which puts it first."""
    inflected_as: Pos | None = None
    """Set if the row's word is a form of the lemma."""
    chance: float = 1.0
    """The probability that the row means this sense."""

    @property
    def id(self) -> str:
        return f"{self.lang}:{self.lemma}:{self.tag}"

    @property
    def is_set(self) -> bool:
        """Whether it was annotated with a set of sememes, and not with a tree. One may have been fitted to it since."""
        return bool(self.sememes) and (not self.kdml or self.origin == "derived")

    @property
    def spellings(self) -> list[str]:
        """How its own lemma is written in it."""
        return [word for word in self.words if word_key(word) == word_key(self.lemma)]
