"""WordNet 3.0, read from its compiled index."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from sfcw.errors import RowError
from sfcw.languages import Pos, base_forms, content_stems, word_key
from sfcw.storage.index import Index
from sfcw.storage.keyed import Keyed
from sfcw.thesauri.base import Concept, Match, Relation
from sfcw.thesauri.indexed import IndexedThesaurus

Synset = Concept


class Synsets(IndexedThesaurus):
    """A wordnet in any language."""

    kinds = ("synonym", "taxonomic")

    def _field(self, number: int, kind: str) -> Sequence[str]:
        if kind == "taxonomic":
            parents = self.linked([number], "hypernym")
            return self.words(parents + self.linked(parents, "hypernym"))
        return self.words([number, *self.linked([number], "similar")]) if kind == "synonym" else ()


class WordNet(Synsets):
    def __init__(self, index: Index, name: str, version: str, translate_id: Callable[[str], str | None]) -> None:
        """`translate_id` gives the `wn:` id of a synset that is named in another way."""
        super().__init__(index, name, version)
        self._translate_id = translate_id
        self._counts = Keyed(index, "counts", tuple[int, ...])
        self._irregular = Keyed(index, "irregular", tuple[tuple[str, Pos], ...])
        self._examples = index.records("examples", str)
        self._choose = lru_cache(1 << 12)(self._choose_sense)

    def number(self, concept_id: str) -> int | None:
        """By any id as `ids.synset_id` spells it."""
        return self._by_id.get(concept_id if concept_id.startswith("wn:") else self._translate_id(concept_id) or "")

    def get(self, synset_id: str) -> Concept | None:
        number = self.number(synset_id)
        return None if number is None else self.concept(number)

    def require(self, synset_id: str) -> Concept:
        if synset := self.get(synset_id):
            return synset
        raise RowError(f"{synset_id} does not exist in WordNet 3.0; other versions number their synsets differently")

    def counts(self, key: str) -> tuple[int, ...]:
        """How often the word was tagged with each of `concepts_of(key)`, in WordNet's own corpus."""
        return self._counts.get(key) or (0,) * len(self.concepts_of(key))

    def examples(self, number: int) -> list[str]:
        return re.findall(r'"([^"]+)"', self._examples[number])

    def related(self, synsets: Iterable[Concept], *relations: Relation) -> list[Concept]:
        return list(map(self.concept, self.linked([self._by_id.get(s.id or "") or 0 for s in synsets], *relations)))

    def hypernym_words(self, synset: Concept) -> list[str]:
        return list(self._field(self._by_id.get(synset.id or "") or 0, "taxonomic"))

    def senses(self, key: str) -> list[Concept]:
        return list(map(self.concept, self.concepts_of(key)))

    def base_form(self, key: str, pos: Pos | None = None) -> str | None:
        """The word itself if WordNet lists it, or else the word that it is an inflection of."""
        forms = (key, *(base for base, _ in self._irregular.get(key) or ()), *base_forms(key))
        return next((form for form in forms if any(pos in (None, sense.pos) for sense in self.senses(form))), None)

    def match(
        self, word: str, definition: str | None = None, pos: Pos | None = None, synset: str | None = None
    ) -> Match | None:
        """The row's own synset, or the word's sense that shares most with the definition, or else its commonest.

        A definition that shares nothing with any of them describes a sense that WordNet lacks.
        """
        if synset and (number := self.number(synset)) is not None:
            return Match((number,), certain=True)
        return self._choose(word, definition, pos)

    def _choose_sense(self, word: str, definition: str | None, pos: Pos | None) -> Match | None:
        senses = {
            number: self.concept(number) for number in self.concepts_of(self.base_form(word_key(word), pos) or "")
        }
        numbers = [number for number, sense in senses.items() if pos in (None, sense.pos)]
        # `China` is the country and `china` the porcelain, whichever is commoner.
        numbers.sort(key=lambda number: word not in senses[number].words)
        if not numbers or not definition:
            return Match((numbers[0],), certain=len(numbers) == 1) if numbers else None
        overlaps = [self._overlap(_stems(definition), _stems(word), number) for number in numbers]
        best = max(overlaps)
        if not best and senses[numbers[0]].gloss != definition:
            return None
        return Match((numbers[overlaps.index(best)],), certain=best >= (0.3 if len(numbers) == 1 else 0.6))

    def _overlap(self, stems: frozenset[str], own_stems: frozenset[str], number: int) -> float:
        sense, *near = map(self.concept, [number, *self.linked([number], "hypernym", "similar", "domain")])
        gloss = _stems(sense.gloss)
        texts = [" ".join(sense.words), *(text for other in near for text in (" ".join(other.words), other.gloss))]
        context = frozenset().union(*map(_stems, texts)) - gloss - own_stems
        return (2 * len(stems & gloss) + 0.7 * len(stems & context)) / (len(stems) + len(gloss) or 1)


@lru_cache(1 << 12)
def _stems(text: str | None) -> frozenset[str]:
    return frozenset(content_stems(text or ""))
