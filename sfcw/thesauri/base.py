"""What a thesaurus, a wordnet and a dictionary have in common: numbered concepts, their words and their links."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Literal, NamedTuple, Protocol

import msgspec

from sfcw.languages import Pos

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Relation = Literal[
    "hypernym", "hyponym", "similar", "also", "derived", "pertainym", "antonym", "holonym", "meronym", "domain"
]


class Concept(msgspec.Struct, frozen=True, array_like=True, gc=False):
    """A synset, a group of words, or one sense in a dictionary."""

    id: str | None
    words: tuple[str, ...]
    gloss: str | None = None
    pos: Pos | None = None
    category: str = ""
    """WordNet's lexicographer file, such as `noun.animal`, or a dictionary's label."""


class Match(NamedTuple):
    concepts: tuple[int, ...]
    certain: bool
    """Whether the word can hardly have been meant in another sense."""


class Links(NamedTuple):
    """Concept `n` is linked to `items[starts[n] : starts[n + 1]]`."""

    starts: "NDArray[np.int32]"
    items: "NDArray[np.int32]"


class Thesaurus(Protocol):
    name: str
    version: str
    """Changes with the content."""

    @property
    def kinds(self) -> tuple[str, ...]:
        """The kinds of field that it can give."""

    def __len__(self) -> int: ...

    def __iter__(self) -> Iterator[Concept]: ...

    def concept(self, number: int) -> Concept: ...

    def number(self, concept_id: str) -> int | None: ...

    def concepts_of(self, key: str) -> tuple[int, ...]:
        """The concepts of the word with this `word_key`, commonest first."""

    def match(
        self, word: str, definition: str | None = None, pos: Pos | None = None, synset: str | None = None
    ) -> Match | None:
        """The concepts that a row may mean."""

    def field(self, match: Match, kind: str) -> list[str]:
        """The words of the match's semantic field, closest first."""

    def links(self, relation: Relation) -> Links: ...

    def linked(self, numbers: Iterable[int], *relations: Relation) -> list[int]:
        """The rows of `links` for a few concepts, end to end."""
