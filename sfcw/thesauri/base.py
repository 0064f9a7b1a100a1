"""What a thesaurus, a wordnet and a dictionary have in common: numbered concepts, their words and their links."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, Literal, NamedTuple

import msgspec

from sfcw.languages import Pos, word_key
from sfcw.storage.index import Index
from sfcw.storage.keyed import Keyed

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


class Thesaurus:
    """Read from its compiled index, and opening one decodes nothing. Its `version` changes with the content.

    This base class serves as a plain dictionary: it gives no fields, and a row may mean any of its word's concepts.
    """

    kinds: tuple[str, ...] = ()
    """The kinds of field that it can give."""

    def __init__(self, index: Index, name: str, version: str) -> None:
        self._index, self.name, self.version = index, name, version
        self._links = index
        self._concepts = index.records("concepts", Concept)
        self._by_id = Keyed(index, "by_id", int)
        self._by_word = Keyed(index, "by_word", tuple[int, ...])
        self._rows = cache(self._read_rows)
        self._concept = lru_cache(1 << 12)(self._concepts.__getitem__)  # Each stage asks again for a row's concept.

    def __len__(self) -> int:
        return len(self._concepts)

    def __iter__(self) -> Iterator[Concept]:
        return map(self.concept, range(len(self)))

    def concept(self, number: int) -> Concept:
        return self._concept(number)

    def number(self, concept_id: str) -> int | None:
        return self._by_id.get(concept_id)

    def concepts_of(self, key: str) -> tuple[int, ...]:
        """The concepts of the word with this `word_key`, commonest first."""
        return self._by_word.get(key) or ()

    def entries(self) -> Iterator[tuple[str, tuple[int, ...]]]:
        """Every `word_key` with its concepts, in no useful order."""
        return self._by_word.items()

    def match(
        self, word: str, definition: str | None = None, pos: Pos | None = None, synset: str | None = None
    ) -> Match | None:
        """The concepts that a row may mean."""
        found = self.concepts_of(word_key(word))
        return Match(found, certain=len(found) == 1) if found else None

    def field(self, match: Match, kind: str) -> list[str]:
        """The words of the match's semantic field, closest first."""
        # A word from each concept in turn, so that a field which is cut short still has words of every sense.
        fields = [self._field(number, kind) for number in match.concepts]
        return list(filter(None, chain.from_iterable(zip_longest(*fields))))

    def links(self, relation: Relation) -> Links:
        if relation in self._links.value("relations", list[str]):
            return Links(self._links.array(f"{relation}.starts"), self._links.array(f"{relation}.items"))
        import numpy as np

        return Links(np.zeros(len(self) + 1, np.int32), np.zeros(0, np.int32))

    def linked(self, numbers: Iterable[int], *relations: Relation) -> list[int]:
        """The concepts that these are linked to. Unlike `links`, it needs no numpy."""
        rows = self._rows(relations)
        return [other for n in numbers for starts, items in rows for other in items[starts[n] : starts[n + 1]]]

    def english(self, number: int) -> tuple[str, ...]:
        """The `word_key`s of the concept's English equivalents, in a bilingual dictionary."""
        return ()

    def words(self, numbers: Iterable[int]) -> list[str]:
        return [word for number in numbers for word in self.concept(number).words]

    def _read_rows(self, relations: Sequence[Relation]) -> list[tuple[memoryview, memoryview]]:
        held = self._links.value("relations", list[str])
        read = self._links.int32s
        return [(read(f"{name}.starts"), read(f"{name}.items")) for name in relations if name in held]

    def _field(self, number: int, kind: str) -> Sequence[str]:
        return ()
