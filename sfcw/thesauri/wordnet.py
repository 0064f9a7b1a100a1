"""WordNet 3.0, read from its compiled index."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache

from sfcw.errors import RowError
from sfcw.languages import Pos, content_stems, word_key
from sfcw.languages.inflection import regular_bases
from sfcw.storage.index import Index
from sfcw.storage.keyed import Keyed
from sfcw.thesauri.base import Concept, Match, Thesaurus

# Fusion's weights were fitted on the matches that the next three give, so a change needs `make weights`.
_SURE_OF_ONLY_SYNSET, _SURE_AMONG_SEVERAL = 0.3, 0.6
"""The overlap from which a match is certain. On 2,475 dev and reworded definitions, no other gains over 0.2 points."""
_NEARBY_STEM = 0.7
"""What a neighbour's stem adds, where the gloss's adds 2: on 1,040 reworded glosses, up to 2 finds as many synsets."""
_UNSEEN = 0.5
"""Added to every count, so that no sense is impossible: on the English dev sentences, 0.25 to 1 do as well."""


class Synsets(Thesaurus):
    """A wordnet in any language."""

    kinds = ("synonym", "taxonomic")

    def __init__(self, index: Index, name: str, version: str) -> None:
        super().__init__(index, name, version)
        # Cached by parents, since all their children have the same taxonomic field.
        self._kinds_of = lru_cache(1 << 12)(lambda *parents: self.words([*parents, *self.linked(parents, "hypernym")]))

    def bases(self, key: str, pos: Pos | None = None) -> list[tuple[str, Pos]]:
        """The listed words that this one is an inflection of, each with the part of speech that makes it so."""
        return []

    def usage(self, key: str) -> list[dict[str, float]]:
        """For each of `concepts_of(key)`, named amounts that tell how common it is for this word."""
        return [{} for _ in self.concepts_of(key)]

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
        self._shunned = Keyed(index, "shunned", tuple[str, ...])
        self._examples = index.records("examples", str)
        self._numbered = lru_cache(1 << 12)(self._by_id.get)  # Each stage asks again for a row's synset.
        self._matched = lru_cache(1 << 12)(self._nearest)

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

    def usage(self, key: str) -> list[dict[str, float]]:
        counts = self.counts(key)
        seen: Counter[Pos | None] = Counter()
        usage = []
        for synset, count in zip(map(self.concept, self.concepts_of(key)), counts, strict=True):
            seen[synset.pos] += 1
            is_first = word_key(synset.words[0]) == key
            usage.append({"frequency": count + _UNSEEN, "rank": 1 / seen[synset.pos], "first lemma": 1 + is_first})
        return usage

    def shunned(self, synset_id: str) -> tuple[str, ...]:
        """Those of a synset's words that WordNet labels as offensive or archaic."""
        return self._shunned.get(synset_id) or ()

    def examples(self, number: int) -> list[str]:
        return re.findall(r'"([^"]+)"', self._examples[number])

    def bases(self, key: str, pos: Pos | None = None) -> list[tuple[str, Pos]]:
        irregular = self._irregular.get(key) or ()
        found = []
        for base, own in dict.fromkeys((*irregular, *regular_bases(key))):
            classes = [self.concept(number).pos for number in self.concepts_of(base)] if pos in (None, own) else []
            if own == "a" and not pos and not irregular:
                # Only the commonest sense counts: `game` is so seldom an adjective that `gamer` is not its comparative.
                classes = classes[:1]
            if base != key and own in classes:
                found.append((base, own))
        return found

    def match(
        self, word: str, definition: str | None = None, pos: Pos | None = None, synset: str | None = None
    ) -> Match | None:
        """The synset whose neighbourhood is evidence for a scorer. It does not choose the row's sense.

        For a row with no synset, that is the word's synset which shares most with the definition, if any does.
        """
        if synset and (number := self.number(synset)) is not None:
            return Match((number,), certain=True)
        return self._matched(word, definition, pos)

    def _nearest(self, word: str, definition: str | None, pos: Pos | None) -> Match | None:
        key = word_key(word)
        lemmas = [(key, pos), *self.bases(key, pos)]
        numbers = [n for lemma, own in lemmas for n in self.concepts_of(lemma) if own in (None, self.concept(n).pos)]
        numbers = sorted(dict.fromkeys(numbers), key=lambda number: word not in self.concept(number).words)
        if not numbers or not definition:
            return Match((numbers[0],), certain=len(numbers) == 1) if numbers else None
        overlaps = [self._overlap(word, definition, number) for number in numbers]
        best = max(overlaps)
        if not best and self.concept(numbers[0]).gloss != definition:
            return None
        enough = _SURE_OF_ONLY_SYNSET if len(numbers) == 1 else _SURE_AMONG_SEVERAL
        return Match((numbers[overlaps.index(best)],), certain=best >= enough)

    def _overlap(self, word: str, definition: str, number: int) -> float:
        """How much a definition of the word shares with a synset's gloss and its neighbours: about 1 for all."""
        stems, own_stems = _stems(definition), _stems(word)
        sense, *near = map(self.concept, [number, *self.linked([number], "hypernym", "similar", "domain")])
        gloss = _stems(sense.gloss)
        texts = [" ".join(sense.words), *(text for other in near for text in (" ".join(other.words), other.gloss))]
        context = frozenset().union(*map(_stems, texts)) - gloss - own_stems
        return (2 * len(stems & gloss) + _NEARBY_STEM * len(stems & context)) / (len(stems) + len(gloss) or 1)


@lru_cache(1 << 12)
def _stems(text: str | None) -> frozenset[str]:
    return frozenset(content_stems(text or ""))
