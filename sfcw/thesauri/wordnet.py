"""WordNet 3.0, read from its compiled index."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from sfcw.errors import RowError
from sfcw.languages import Pos, content_stems, word_key
from sfcw.storage.index import Index
from sfcw.storage.keyed import Keyed
from sfcw.thesauri.base import Concept, Match
from sfcw.thesauri.indexed import IndexedThesaurus
from sfcw.thesauri.inflection import regular_bases

# The weights of a reading, set by reading the answers for common words.
_UNSEEN = 0.6
"""Added to the count of a word's first sense; half as much to the second's, and so on."""
_PLURALS, _FORMS_IN_TEXT, _FORMS_ALONE = 0.15, 0.2, 0.01
"""The share of a lemma's uses that one form has. Who types `rose` alone seldom means `rise`."""
_NAME_IN_LOWER_CASE, _CAPITALISED, _CAPITALS = 0.05, 8.0, 100.0


class Reading(NamedTuple):
    number: int
    synset: Concept
    lemma: str
    """The key under which WordNet lists it."""
    weight: float
    """In proportion to its chance."""
    tagged: int


class Synsets(IndexedThesaurus):
    """A wordnet in any language."""

    kinds = ("synonym", "taxonomic")

    def __init__(self, index: Index, name: str, version: str) -> None:
        super().__init__(index, name, version)
        # Siblings share them.
        self._kinds_of = lru_cache(1 << 12)(lambda *parents: self.words([*parents, *self.linked(parents, "hypernym")]))

    def _field(self, number: int, kind: str) -> Sequence[str]:
        if kind == "taxonomic":
            return self._kinds_of(*self.linked([number], "hypernym"))
        return self.words([number, *self.linked([number], "similar")]) if kind == "synonym" else ()


class WordNet(Synsets):
    def __init__(self, index: Index, name: str, version: str, translate_id: Callable[[str], str | None]) -> None:
        """`translate_id` gives the `wn:` id of a synset that is named in another way."""
        super().__init__(index, name, version)
        self._translate_id = translate_id
        self._counts = Keyed(index, "counts", tuple[int, ...])
        self._irregular = Keyed(index, "irregular", tuple[tuple[str, Pos], ...])
        self._examples = index.records("examples", str)
        self._numbered = lru_cache(1 << 12)(self._by_id.get)  # Each stage asks again for a row's synset.
        self._choose = lru_cache(1 << 12)(self._choose_sense)

    def number(self, concept_id: str) -> int | None:
        """By any id as `ids.synset_id` spells it."""
        return self._numbered(concept_id if concept_id.startswith("wn:") else self._translate_id(concept_id) or "")

    def get(self, synset_id: str) -> Concept | None:
        number = self.number(synset_id)
        return None if number is None else self.concept(number)

    def require(self, synset_id: str) -> Concept:
        if synset := self.get(synset_id):
            return synset
        if synset_id.startswith(("ili:", "wn31:")):
            raise RowError(f"{synset_id} does not exist, or has no counterpart in WordNet 3.0")
        raise RowError(f"{synset_id} does not exist in WordNet 3.0; other versions number their synsets differently")

    def counts(self, key: str) -> tuple[int, ...]:
        """How often the word was tagged with each of `concepts_of(key)`, in WordNet's own corpus."""
        return self._counts.get(key) or (0,) * len(self.concepts_of(key))

    def examples(self, number: int) -> list[str]:
        return re.findall(r'"([^"]+)"', self._examples[number])

    def bases(self, key: str, pos: Pos | None = None) -> list[tuple[str, Pos]]:
        """The listed words that this one is an inflection of, each with the part of speech that makes it so."""
        irregular = self._irregular.get(key) or ()
        found = []
        for base, own in dict.fromkeys((*irregular, *regular_bases(key))):
            classes = [self.concept(number).pos for number in self.concepts_of(base)] if pos in (None, own) else []
            # `game` can be an adjective, but so seldom that `gamer` is not its comparative.
            if base != key and own in (classes[:1] if own == "a" and not pos and not irregular else classes):
                found.append((base, own))
        return found

    def readings(self, word: str, pos: Pos | None = None, *, in_text: bool = False) -> list[Reading]:
        """The synsets that a word may stand for as it is typed, likeliest first."""
        key = word_key(word)
        found = []
        for lemma, own in [(key, pos), *self.bases(key, pos)]:
            share = 1.0 if lemma == key else _PLURALS if own == "n" else _FORMS_IN_TEXT if in_text else _FORMS_ALONE
            ranks: dict[Pos | None, int] = defaultdict(int)
            for number, count in zip(self.concepts_of(lemma), self.counts(lemma), strict=True):
                synset = self.concept(number)
                if own in (None, synset.pos):
                    ranks[synset.pos] += 1
                    weight = (count + _UNSEEN / ranks[synset.pos]) * share * _case_fit(word, lemma, synset, count)
                    found.append(Reading(number, synset, lemma, weight, count))
        found.sort(key=lambda reading: -reading.weight)
        best = {reading.number: reading for reading in reversed(found)}
        return [reading for reading in found if best[reading.number] is reading]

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
        readings = self.readings(word, pos)
        if not readings or not definition:
            return Match((readings[0].number,), certain=len(readings) == 1) if readings else None
        overlaps = [self.overlap(word, definition, reading.number) for reading in readings]
        best = max(overlaps)
        if not best and readings[0].synset.gloss != definition:
            return None
        return Match((readings[overlaps.index(best)].number,), certain=best >= (0.3 if len(readings) == 1 else 0.6))

    def overlap(self, word: str, definition: str, number: int) -> float:
        """How much a definition of the word shares with a synset's gloss and its neighbours: about 1 for all."""
        stems, own_stems = _stems(definition), _stems(word)
        sense, *near = map(self.concept, [number, *self.linked([number], "hypernym", "similar", "domain")])
        gloss = _stems(sense.gloss)
        texts = [" ".join(sense.words), *(text for other in near for text in (" ".join(other.words), other.gloss))]
        context = frozenset().union(*map(_stems, texts)) - gloss - own_stems
        return (2 * len(stems & gloss) + 0.7 * len(stems & context)) / (len(stems) + len(gloss) or 1)


def _case_fit(word: str, lemma: str, synset: Concept, count: int) -> float:
    """`China` is the country and `china` the porcelain, whichever is commoner."""
    spellings = [own for own in synset.words if not own.islower() and word_key(own) == lemma]
    if not spellings or lemma in synset.words or lemma == lemma.upper():
        return 1.0
    typed = word[: len(spellings[0])]
    if typed.isupper() and len(typed) > 1 and typed in spellings:
        return _CAPITALS
    # In a list whose words are all capitalised, `Wolf` is no composer.
    is_obscure_person = synset.category == "noun.person" and not count
    if word.islower() or all(own.isupper() and own != typed for own in spellings):
        return _NAME_IN_LOWER_CASE
    return 1.0 if is_obscure_person else _CAPITALISED


@lru_cache(1 << 12)
def _stems(text: str | None) -> frozenset[str]:
    return frozenset(content_stems(text or ""))
