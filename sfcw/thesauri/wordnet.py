"""WordNet 3.0, read from its compiled index."""

from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

import msgspec

from sfcw.errors import RowError
from sfcw.languages import Pos, base_forms, content_stems, word_key
from sfcw.storage.index import Index

Relation = Literal[
    "hypernym", "hyponym", "similar", "also", "derived", "pertainym", "antonym", "holonym", "meronym", "domain"
]


class Synset(msgspec.Struct, frozen=True, array_like=True, gc=False):
    id: str
    pos: Pos
    lemmas: tuple[str, ...]
    gloss: str
    category: str
    """The lexicographer's file, such as `noun.animal`."""
    links: dict[Relation, tuple[int, ...]]


class SenseMatch(NamedTuple):
    synset: Synset
    certain: bool
    """Whether the word can hardly have been meant in another sense."""


class WordNet:
    def __init__(self, index: Index) -> None:
        self._index = index
        self._synsets = index.records("synsets", Synset)
        self._synset = lru_cache(1 << 15)(self._synsets.__getitem__)

    def __len__(self) -> int:
        return len(self._synsets)

    def __iter__(self) -> Iterator[Synset]:
        return iter(self._synsets)

    def get(self, synset_id: str) -> Synset | None:
        """By an id as `ids.synset_id` spells it."""
        number = self._by_id.get(synset_id) if synset_id.startswith("wn:") else self._number_of_name(synset_id)
        return None if number is None else self._synset(number)

    def require(self, synset_id: str) -> Synset:
        if synset := self.get(synset_id):
            return synset
        raise RowError(f"{synset_id} does not exist in WordNet 3.0; other versions number their synsets differently")

    def related(self, synsets: Iterable[Synset], *relations: Relation) -> list[Synset]:
        return [self._synset(n) for synset in synsets for relation in relations for n in synset.links.get(relation, ())]

    def hypernym_words(self, synset: Synset) -> list[str]:
        """The lemmas of its parents, then of theirs."""
        parents = self.related([synset], "hypernym")
        return [lemma for found in parents + self.related(parents, "hypernym") for lemma in found.lemmas]

    def senses(self, key: str) -> list[Synset]:
        """The synsets of exactly this word, commonest first."""
        return [self._synset(number) for number in self._by_word.get(key, ())]

    def base_form(self, key: str, pos: Pos | None = None) -> str | None:
        """The word itself if WordNet lists it, or else the word that it is an inflection of."""
        forms = (key, *self._irregular.get(key, ()), *base_forms(key))
        return next((form for form in forms if any(pos in (None, sense.pos) for sense in self.senses(form))), None)

    def choose(self, word: str, definition: str | None, pos: Pos | None) -> SenseMatch | None:
        """The word's sense that shares most with the definition, or its commonest if there is no definition.

        A definition that shares nothing with any of them describes a sense that WordNet lacks.
        """
        key = self.base_form(word_key(word), pos)
        senses = [sense for sense in self.senses(key or "") if pos in (None, sense.pos)]
        # `China` is the country and `china` the porcelain, whichever is commoner.
        senses.sort(key=lambda sense: word not in sense.lemmas)
        if not senses or not definition:
            return SenseMatch(senses[0], certain=len(senses) == 1) if senses else None
        overlaps = [self._overlap(_stems(definition), _stems(word), sense) for sense in senses]
        best = max(overlaps)
        if not best and senses[0].gloss != definition:
            return None
        return SenseMatch(senses[overlaps.index(best)], certain=best >= (0.3 if len(senses) == 1 else 0.6))

    def _overlap(self, stems: frozenset[str], own_stems: frozenset[str], sense: Synset) -> float:
        gloss = _stems(sense.gloss)
        near = self.related([sense], "hypernym", "similar", "domain")
        texts = [" ".join(sense.lemmas), *(text for other in near for text in (" ".join(other.lemmas), other.gloss))]
        context = frozenset().union(*map(_stems, texts)) - gloss - own_stems
        return (2 * len(stems & gloss) + 0.7 * len(stems & context)) / (len(stems) + len(gloss) or 1)

    def _number_of_name(self, name: str) -> int | None:
        word, pos, sense = name.rsplit(".", 2)
        numbers = self._by_name.get(f"{word}.{pos}", ())
        return numbers[int(sense) - 1] if 0 < int(sense) <= len(numbers) else None

    @cached_property
    def _by_id(self) -> dict[str, int]:
        return self._index.value("by_id", dict[str, int])

    @cached_property
    def _by_word(self) -> dict[str, tuple[int, ...]]:
        return self._index.value("by_word", dict[str, tuple[int, ...]])

    @cached_property
    def _by_name(self) -> dict[str, tuple[int, ...]]:
        return self._index.value("by_name", dict[str, tuple[int, ...]])

    @cached_property
    def _irregular(self) -> dict[str, tuple[str, ...]]:
        return self._index.value("irregular", dict[str, tuple[str, ...]])


@lru_cache(1 << 12)
def _stems(text: str) -> frozenset[str]:
    return frozenset(content_stems(text))
