"""The annotated senses around the row's concepts, in whichever thesaurus is in use."""

from collections.abc import Iterator
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np

from sfcw.languages import Pos, word_key
from sfcw.scorers.arrays import Ints, Ragged, flattened
from sfcw.scorers.fusion.batch import Batch, FusionData
from sfcw.scorers.fusion.evidence.base import EvidenceGroup, Vote
from sfcw.thesauri.base import Relation

_CONCEPTS, _LEMMAS = 12, 4
_SENSES_A_STEP = 64
"""A step that would reach more senses than about this takes the first few of each concept."""
_ANCESTOR_LEVELS, _HIGHER_ANCESTOR = 5, 0.3


class _Walk(NamedTuple):
    concepts: Ints
    origins: Ints
    """For each concept, which of the batch's own concepts it was reached from."""

    def __or__(self, other: "_Walk") -> "_Walk":
        return _Walk(*map(np.concatenate, zip(self, other, strict=True)))


class ThesaurusEvidence(EvidenceGroup):
    def __init__(self, data: FusionData) -> None:
        super().__init__(data)
        self._links = cache(self._open_links)
        self._synonyms = lru_cache(1 << 14)(self._find_synonyms)

    def votes(self, batch: Batch) -> Iterator[Vote]:
        if not self.context.thesaurus:
            return
        matches = [each.match.concepts[:_CONCEPTS] if each.match else () for each in batch.descriptions]
        concepts, rows = flattened(matches)
        own, step = _Walk(concepts, np.arange(len(concepts))), self._step
        vote = partial(self._vote, rows)
        yield vote("own concept", own, 8)
        parents = step(own, "hypernym")
        yield self._ancestors(rows, parents)
        head = step(own, "similar", most=1)
        yield vote("siblings", step(parents, "hyponym", most=80) | step(head, "similar"), 10)
        yield vote("hyponyms", step(own, "hyponym"), 6)
        yield vote("derived forms", step(own, "derived", "pertainym"), 6)
        yield vote("wholes and domains", step(own, "holonym", "domain", most=4), 4)
        yield vote("parts", step(own, "meronym", most=6), 4)
        yield vote("antonyms", step(own | head, "antonym"), 4)
        # HowNet annotates words, and its senses are coarser than WordNet's: a lemma's other synsets often share a tree.
        synonyms = [[s for w in d.words[:_LEMMAS] for s in self._synonyms(w, d.pos)] for d in batch.descriptions]
        yield Vote.of_words("synonyms in other senses", synonyms)

    def _vote(self, rows: Ints, source: str, walk: _Walk, sharpness: float) -> Vote:
        """Each of a word's concepts has a whole vote, since the word's set is the union of theirs."""
        senses, owners = self.search.senses_of_concepts.take(walk.concepts)
        places = np.arange(len(owners)) - owners.searchsorted(owners)
        kept = places * np.bincount(walk.origins)[walk.origins[owners]] < _SENSES_A_STEP
        origins = walk.origins[owners[kept]]
        return Vote(source, rows[origins], senses[kept], origins, sharpness=sharpness)

    def _ancestors(self, rows: Ints, parents: _Walk) -> Vote:
        """One vote for all the levels, of which each counts `_HIGHER_ANCESTOR` of the one below it."""
        levels = [parents]
        for _ in range(_ANCESTOR_LEVELS):
            levels.append(self._step(levels[-1], "hypernym"))
        above = [self._vote(rows, "ancestors", level, 4) for level in levels]
        priors = np.concatenate([np.full(len(each.rows), _HIGHER_ANCESTOR**n) for n, each in enumerate(above)])
        parts = zip(*((each.rows, each.senses, each.voters) for each in above), strict=True)
        their_rows, senses, voters = map(np.concatenate, parts)
        return Vote("ancestors", their_rows, senses, voters, priors, sharpness=4)

    def _step(self, walk: _Walk, *relations: Relation, most: int = 32) -> _Walk:
        steps = [self._links(relation).take(walk.concepts, most) for relation in relations]
        concepts, owners = map(np.concatenate, zip(*steps, strict=True))
        return _Walk(concepts, walk.origins[owners])

    def _open_links(self, relation: Relation) -> Ragged:
        assert self.context.thesaurus
        return Ragged(*self.context.thesaurus.links(relation))

    def _find_synonyms(self, word: str, pos: Pos | None) -> list[tuple[int, ...]]:
        assert self.context.thesaurus
        key, thesaurus = word_key(word), self.context.thesaurus
        concepts = map(thesaurus.concept, thesaurus.concepts_of(key)[:_CONCEPTS])
        keys = dict.fromkeys(word_key(w) for each in concepts if pos and each.pos == pos for w in each.words[:_LEMMAS])
        return [senses[:6] for other in keys if other != key and (senses := self.lexicon.senses_of(other, pos))][:10]
