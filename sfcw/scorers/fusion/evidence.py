"""The sources of evidence. Each points from a query to annotated senses that it may resemble."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from sfcw.backends.cilin import CilinBackend
from sfcw.backends.wordnet import WordNetBackend
from sfcw.fields import Case, FieldKind
from sfcw.fields.splitting import definition_terms, embedded_words
from sfcw.languages import word_key
from sfcw.scorers import aspsw
from sfcw.scorers.base import ScorerContext
from sfcw.scorers.space import Description, Likeness
from sfcw.scorers.space.arrays import SCALE, Array, Ints, top
from sfcw.scorers.space.description import Channel
from sfcw.scorers.traits import POS_NUMBERS
from sfcw.thesauri import Synset, WordNet
from sfcw.thesauri.cilin import Group


class Source(NamedTuple):
    name: str
    group: str
    sharpness: float
    """How strongly it prefers, among its senses, those most like the query."""
    trust: float
    """Its weight in the rough vote that chooses which sememes the models look at."""
    per_word: bool = False
    """Whether each of its words has a whole vote, rather than a share of one."""


SOURCES = (
    Source("nearest senses", "neighbours", 25, 3),
    Source("near senses", "neighbours", 8, 3),
    Source("nearest embeddings", "neighbours", 10, 1),
    Source("nearest lemmas", "neighbours", 10, 1),
    Source("local regression", "neighbours", 0, 2),
    Source("similar wording", "neighbours", 12, 1),
    Source("synonyms", "fields", 10, 2),
    Source("each synonym", "fields", 10, 0.3, per_word=True),
    Source("related words", "fields", 10, 1),
    Source("hypernyms", "fields", 10, 1),
    Source("synonyms' centre", "centres", 0, 0.3),
    Source("hypernyms' centre", "centres", 0, 0.3),
    Source("ASPSW", "centres", 0, 1),
    Source("other senses", "word", 10, 1),
    Source("each lemma", "word", 10, 0.3, per_word=True),
    Source("head", "word", 10, 1),
    Source("modifiers", "word", 10, 0.7, per_word=True),
    Source("same start", "word", 12, 1),
    Source("same ending", "word", 12, 0.7),
    Source("genus", "definition", 10, 1),
    Source("definition's words", "definition", 10, 0.3, per_word=True),
    Source("same class", "definition", 12, 1),
    Source("near in the thesaurus", "thesaurus", 12, 2),
    Source("own synset", "thesaurus", 0, 3),
    Source("ancestors", "thesaurus", 4, 1),
    Source("siblings", "thesaurus", 10, 2),
    Source("hyponyms", "thesaurus", 6, 1),
    Source("similar synsets", "thesaurus", 8, 1),
    Source("derived forms", "thesaurus", 6, 1),
    Source("wholes, parts and domains", "thesaurus", 4, 0.5, per_word=True),
    Source("synonyms by sense", "thesaurus", 8, 1.5, per_word=True),
    Source("wider kin", "thesaurus", 10, 0.5, per_word=True),
    Source("antonyms", "thesaurus", 4, 0.2),
)
GROUPS = (*dict.fromkeys(source.group for source in SOURCES), "associations", "names", "editing")
"""What `fusion.without` can switch off."""

FIELD_KINDS: tuple[FieldKind, ...] = ("synonym", "related", "character", "taxonomic")
CHANNEL_SOURCES: dict[Channel, str] = {
    "text": "similar wording",
    "start": "same start",
    "end": "same ending",
    "classes": "same class",
    "codes": "near in the thesaurus",
}

_FIELD_SOURCES: dict[FieldKind, str] = {"synonym": "synonyms", "related": "related words", "taxonomic": "hypernyms"}
_NUMBERS = {source.name: number for number, source in enumerate(SOURCES)}
_SHARPNESS = np.array([source.sharpness for source in SOURCES])
_PER_WORD = np.array([source.per_word for source in SOURCES])
_NEIGHBOURS, _FEW = 48, 16
_SENSES_A_WORD, _LEMMAS = 24, 4
_OTHER_POS_PENALTY = 0.08
_LATER_WORD = 0.9
_KERNEL_WIDTH, _KERNEL_NOISE = 1.5, 0.35


class Lead(NamedTuple):
    """The senses that one word, or one search, puts forward."""

    source: str
    senses: Sequence[int]
    weight: float = 1.0


class Pointers(NamedTuple):
    senses: Ints
    sources: Ints
    weights: Array


class Witnesses:
    def __init__(self, context: ScorerContext, without: Sequence[str]) -> None:
        self._context, self._lexicon = context, context.lexicon
        self._wordnet = context.thesaurus if isinstance(context.thesaurus, WordNetBackend) else None
        self._heard = np.array([source.group not in without for source in SOURCES])
        pos_of, unknown = context.traits.pos_of, POS_NUMBERS[None]
        self._penalties = {
            pos: np.float32(_OTHER_POS_PENALTY) * ((pos_of != number) & (pos_of != unknown) & (number != unknown))
            for pos, number in POS_NUMBERS.items()
        }
        self._members = lru_cache(1 << 14)(self._annotated_members)
        self._children = lru_cache(1 << 12)(self._annotated_children)

    def pointers(self, case: Case, description: Description, likeness: Likeness) -> Pointers:
        closeness = likeness.mixed - self._penalties[description.pos]
        nearest = top(closeness, _NEIGHBOURS)
        nearest = nearest[likeness.mixed[nearest] > 0]
        leads = [
            *self._searches(likeness, closeness, nearest),
            *self._fields(case),
            *self._word(case, description),
            *self._definition(description),
            *self._wordnet_neighbours(case),
            *self._cilin_neighbours(case),
        ]
        weighed = [_weigh(leads, closeness), self._aspsw(case, likeness, nearest), self._regression(likeness, nearest)]
        senses, sources, weights = map(np.concatenate, zip(*weighed, strict=True))
        kept = self._heard[sources] & (likeness.mixed[senses] > -1)
        return Pointers(senses[kept], sources[kept], weights[kept])

    def _searches(self, likeness: Likeness, closeness: Array, nearest: Ints) -> Iterator[Lead]:
        yield Lead("nearest senses", nearest[:_FEW].tolist())
        yield Lead("near senses", nearest.tolist())
        if likeness.cosines is not None:
            yield Lead("nearest embeddings", top(likeness.cosines, _FEW).tolist())
        if likeness.lemma_cosines is not None:
            yield Lead("nearest lemmas", top(likeness.lemma_cosines + closeness, _FEW).tolist())
        leaning = np.float32(0.5) * closeness
        for channel, match in likeness.matches.items():
            found = top(match.cosines + leaning, _FEW)
            yield Lead(CHANNEL_SOURCES[channel], found[match.cosines[found] > 0].tolist())

    def _fields(self, case: Case) -> Iterator[Lead]:
        for kind, name in _FIELD_SOURCES.items():
            field = case.fields[kind]
            for place, member in enumerate(field.members[:_FEW]):
                yield Lead(name, member.senses[:_SENSES_A_WORD], _LATER_WORD**place)
                if kind == "synonym":
                    yield Lead("each synonym", member.senses[:_SENSES_A_WORD], 1 / len(field.members[:_FEW]))
            if kind != "related" and (centre := self._context.centres.of_field(field)):
                yield Lead(f"{name}' centre", [centre.central.sense])

    def _word(self, case: Case, description: Description) -> Iterator[Lead]:
        for key in dict.fromkeys(map(word_key, description.words)):
            yield Lead("other senses", self._senses(key))
            yield Lead("each lemma", self._senses(key), 1 / len(description.words))
        parts = list(map(word_key, case.fields["character"].words)) or embedded_words(case.key, self._lexicon)
        yield from (Lead("head", self._senses(part)) for part in parts[-1:])
        yield from (Lead("modifiers", self._senses(part)) for part in parts[:-1])

    def _definition(self, description: Description) -> Iterator[Lead]:
        for key, is_genus in definition_terms(description.definition or "", description.pos, self._lexicon):
            yield Lead("genus" if is_genus else "definition's words", self._senses(key))

    def _wordnet_neighbours(self, case: Case) -> Iterator[Lead]:
        if not self._wordnet or not (match := self._wordnet.match(case.query)):
            return
        wordnet, own = self._wordnet.wordnet, [match.synset]
        yield Lead("own synset", self._lexicon.by_id.get(match.synset.id, ()) if match.certain else ())
        parents = level = wordnet.related(own, "hypernym")
        for height in range(6):
            yield Lead("ancestors", self._annotated(level), 0.3**height)
            level = wordnet.related(level, "hypernym")
        similar = wordnet.related(own, "similar")
        yield from (Lead("siblings", self._children(wordnet, parent.id)) for parent in parents or similar[:1])
        yield Lead("hyponyms", self._children(wordnet, match.synset.id))
        yield Lead("similar synsets", self._annotated(similar + wordnet.related(own, "also")))
        yield Lead("derived forms", self._annotated(wordnet.related(own, "derived", "pertainym")))
        for linked in wordnet.related(own, "holonym", "domain", "meronym")[:8]:
            yield Lead("wholes, parts and domains", self._annotated([linked]))
        # HowNet annotates words, and its senses are coarser than WordNet's: a lemma's other synsets often share a tree.
        lemmas = [word_key(lemma) for lemma in match.synset.lemmas[:_LEMMAS]]
        others = [found for key in lemmas for found in wordnet.senses(key)[:_FEW] if found.pos == match.synset.pos]
        synonyms = dict.fromkeys(word_key(lemma) for found in others for lemma in found.lemmas[:_LEMMAS])
        yield Lead("synonyms by sense", [sense for key in synonyms if key not in lemmas for sense in self._senses(key)])
        near = wordnet.related(own, "derived", "pertainym")[:_LEMMAS]
        kin = wordnet.related(near, "derived", "hypernym", "similar") + wordnet.related(parents, "derived", "similar")
        yield Lead("wider kin", self._annotated(kin[: 4 * _FEW]))
        yield Lead("antonyms", self._annotated(wordnet.related(own + similar[:1], "antonym")))

    def _cilin_neighbours(self, case: Case) -> Iterator[Lead]:
        """A word's set is the union of its senses', so each of its groups has a whole vote."""
        if not isinstance(self._context.thesaurus, CilinBackend):
            return
        cilin = self._context.thesaurus.cilin
        for group in cilin.groups(case.key)[:_FEW]:
            yield Lead("synonyms by sense", self._members(group))
            others = (other for other in cilin.under(group.code[:5]) if other != group)
            yield Lead("wider kin", [sense for other in others for sense in self._members(other)[:_LEMMAS]][:100])

    def _annotated_members(self, group: Group) -> list[int]:
        return [sense for word in group.words for sense in self._senses(word_key(word))][:100]

    def _annotated_children(self, wordnet: WordNet, synset_id: str) -> list[int]:
        synset = wordnet.require(synset_id)
        return self._annotated(wordnet.related([synset], "similar" if synset.pos == "a" else "hyponym"))[:100]

    def _annotated(self, synsets: Iterable[Synset]) -> list[int]:
        """By id or, in a knowledge base that has no ids, by word."""
        if by_id := self._lexicon.by_id:
            return [sense for synset in synsets for sense in by_id.get(synset.id, ())]
        return [s for synset in synsets for s in self._lexicon.senses_of(word_key(synset.lemmas[0]), synset.pos)]

    def _senses(self, key: str) -> Sequence[int]:
        return self._lexicon.senses_of(key)[:_SENSES_A_WORD]

    def _aspsw(self, case: Case, likeness: Likeness, nearest: Ints) -> Pointers:
        by_vector = aspsw.Neighbours(nearest, likeness.mixed[nearest])
        by_synonym = aspsw.synonyms(case, likeness, self._lexicon)
        senses, weights = aspsw.blend(by_vector, by_synonym, aspsw.attention(by_vector, by_synonym), c=0.8)
        return _from_one_source("ASPSW", senses[weights > 1e-3], weights[weights > 1e-3])

    def _regression(self, likeness: Likeness, nearest: Ints) -> Pointers:
        """Kernel ridge regression on the nearest senses. Unlike a vote, it does not count near twins twice."""
        embeddings = self._context.space.embeddings
        if embeddings is None or likeness.cosines is None:
            return _from_one_source("local regression", nearest[:0], np.empty(0))
        vectors = embeddings.senses[nearest]
        kernel = np.exp(_KERNEL_WIDTH * ((vectors @ vectors.T).astype(float) / SCALE**2 - 1))
        kernel.flat[:: len(nearest) + 1] += _KERNEL_NOISE
        weights = np.linalg.solve(kernel, np.exp(_KERNEL_WIDTH * (likeness.cosines[nearest].astype(float) - 1)))
        return _from_one_source("local regression", nearest, weights)


def _from_one_source(name: str, senses: Ints, weights: Array) -> Pointers:
    return Pointers(senses, np.full(len(senses), _NUMBERS[name]), weights)


def _weigh(leads: Sequence[Lead], closeness: Array) -> Pointers:
    """Shares each source's vote, or each word's, among its senses, most to those most like the query."""
    senses = np.fromiter(chain.from_iterable(lead.senses for lead in leads), np.intp)
    lead_of = np.repeat(np.arange(len(leads)), [len(lead.senses) for lead in leads])
    visible = closeness[senses] > -1
    senses, lead_of = senses[visible], lead_of[visible]
    sources = np.array([_NUMBERS[lead.source] for lead in leads])[lead_of]
    priors, per_word = np.array([lead.weight for lead in leads])[lead_of], _PER_WORD[sources]
    strengths = np.exp(_SHARPNESS[sources] * closeness[senses]) * priors
    voter = np.where(per_word, len(SOURCES) + lead_of, sources)
    return Pointers(senses, sources, strengths / np.bincount(voter, strengths)[voter] * np.where(per_word, priors, 1))
