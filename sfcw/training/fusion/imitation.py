"""Stand-ins for what users and LLMs write, made from the thesauri, for a lexicon that has no real ones."""

from collections.abc import Sequence
from functools import cached_property
from random import Random

from msgspec.structs import replace

from sfcw.fields import Case, Query
from sfcw.grouping import grouped
from sfcw.languages import HOWNET, word_key
from sfcw.lexicon.splitting import definition_terms, embedded_words, stems_and_endings
from sfcw.scorers.base import ScorerContext
from sfcw.sememes import parse_kdml
from sfcw.training.fusion.queries import LabelledQuery

_WORDS_A_FIELD = 4
_LARGEST_MERGED = 14
_METAPHORS = 0.6
"""The share of borrowed spellings that are chosen for their topic, and not at random."""


class Imitator:
    """Each method rewrites a query as a user might have put it, or gives None if that way does not suit it."""

    def __init__(self, context: ScorerContext, queries: Sequence[LabelledQuery]) -> None:
        self._context, self._lexicon, self._queries = context, context.lexicon, queries

    def with_fields(self, labelled: LabelledQuery, random: Random) -> Query:
        """With fields as an LLM lists them: a few words, right ones first, then some that are only close."""
        query = labelled.query
        case, fields, thesaurus = Case(query, word_key(query.word)), self._context.fields, self._context.thesaurus
        synonyms, close, hypernyms, translations = (
            list(fields.gather([case], kind)[0].words) for kind in ("synonym", "related", "taxonomic", "translation")
        )
        genus = [t.key for t in definition_terms(query.definition or "", query.pos, self._lexicon) if t.is_genus]
        if thesaurus and (match := thesaurus.match(query.word, query.definition, query.pos, query.synset)):
            parents = thesaurus.linked(match.concepts, "hypernym")
            similar = thesaurus.linked(match.concepts, "similar", "also")
            near = similar or (parents if query.pos == "v" else thesaurus.linked(parents, "hyponym")[:1])
            near += thesaurus.linked(match.concepts, "hyponym")[:2]
            close += [word for number in near for word in thesaurus.concept(number).words[:3]]
            hypernyms = hypernyms or [thesaurus.concept(number).words[0] for number in similar[:2]]
        if not self._lexicon.has_trees:
            # Cilin's levels have no names, so its hypernyms are far looser than an LLM's.
            hypernyms = [*self._broader(labelled, random), *hypernyms[:1]]
        random.shuffle(close)
        return replace(
            query,
            synonyms=_few([*_some(synonyms, 0.7, random), *_some(close, 0.6, random)], random),
            hypernyms=_few(_some([*genus, *hypernyms], 0.7, random), random),
            translations=_few(_some(translations, 0.75, random), random) or None,
        )

    def coined(self, query: Query) -> Query | None:
        """Bare, if it is made from other words as most new ones are: by an ending, or as a closed compound."""
        key, lexicon = word_key(query.word), self._lexicon
        is_derived = stems_and_endings(key, lexicon) or embedded_words(key, lexicon)
        is_coined = query.word.isalpha() and query.word.islower() and is_derived
        # Only a word's commonest sense is a fair answer to its spelling alone.
        is_first = not query.synset or lexicon.senses_of(key)[:1] == lexicon.by_id[query.synset][:1]
        return replace(query, definition=None) if is_coined and is_first else None

    def reworded(self, query: Query, random: Random) -> Query:
        joiner, definition = HOWNET[self._lexicon.lang].joiner, query.definition or ""
        units = definition.split(joiner) if joiner else list(definition)
        return replace(query, definition=joiner.join(_some(units, random.uniform(0.5, 1.1), random)) or definition)

    def borrowed(self, labelled: LabelledQuery, random: Random, *, plain: bool = True) -> Query | None:
        """Under another spelling: any, or as in a metaphor, one that the definition brings to mind."""
        query, main = labelled.query, _main_sememes(labelled)
        terms = definition_terms(query.definition or "", query.pos, self._lexicon)
        senses = [sense for term in terms if not term.is_genus for sense in self._lexicon.senses_of(term.key)[:1]]
        related = (sememe for sense in senses for sememe in self._lexicon.senses[sense].sememes)
        topics = [sememe for sememe in (*labelled.answer.sememes, *related) if sememe not in main]
        is_metaphor = bool(topics) and random.random() < _METAPHORS
        for _ in range(50):
            about_topic = self._with_sememe.get(random.choice(topics)) if is_metaphor else None
            other, answer = random.choice(about_topic or self._queries)
            is_apart = other.word != query.word and (not is_metaphor or main.isdisjoint(answer.sememes))
            if is_apart and other.pos in (query.pos, None) and (_is_plain(other.word) or not plain):
                return replace(query, word=other.word)
        return None

    def narrowed(self, labelled: LabelledQuery, random: Random) -> Query | None:
        """As it is, or reworded, if it is one of several senses that its word's set has merged."""
        senses = (self._lexicon.senses[number] for number in self._lexicon.senses_of(word_key(labelled.query.word)))
        if not any(set(labelled.answer.sememes) < set(sense.sememes) for sense in senses):
            return None
        return labelled.query if random.random() < 0.5 else self.reworded(labelled.query, random)

    def merged(self, labelled: LabelledQuery, random: Random) -> Query | None:
        """Under a word whose set has this sense's sememes among others."""
        sememes = set(labelled.answer.sememes)
        holders = min((self._with_sememe.get(sememe, []) for sememe in sememes), key=len)
        words = [
            query.word
            for query, (own, _, kdml) in random.sample(holders, min(len(holders), 400))
            if not kdml and len(own) <= _LARGEST_MERGED and len(query.word) <= 2 and sememes < set(own)
        ]
        words.sort(key=lambda word: set(word).isdisjoint(labelled.query.word))
        return replace(labelled.query, word=words[0]) if words else None

    def cited(self, query: Query, random: Random) -> Query | None:
        """In one of WordNet's example sentences."""
        wordnet = self._context.thesauri.wordnet if self._context.thesaurus and query.synset else None
        number = wordnet.number(query.synset or "") if wordnet else None
        examples = wordnet.examples(number) if wordnet and number is not None else []
        using = [example for example in examples if query.word[:-1] in example]
        return replace(query, definition=None, context=random.choice(using)) if using else None

    def _broader(self, labelled: LabelledQuery, random: Random) -> list[str]:
        """Short words that have the root, or any sememe of a set, and at most one sememe that the sense lacks."""
        sememes = set(labelled.answer.sememes)
        holders = self._with_sememe.get(random.choice(sorted(_main_sememes(labelled))), [])
        others = (other for other in random.sample(holders, min(len(holders), 60)) if len(other.query.word) == 2)
        return [query.word for query, answer in others if len(set(answer.sememes) - sememes) <= 1][:2]

    @cached_property
    def _with_sememe(self) -> dict[str, list[LabelledQuery]]:
        return grouped((sememe, labelled) for labelled in self._queries for sememe in labelled.answer.sememes)


def _main_sememes(labelled: LabelledQuery) -> set[str]:
    """The root or, in a set that does not say which that is, all."""
    sememes, root, kdml = labelled.answer
    if root:
        return {root}
    return {parse_kdml(kdml).root} if kdml else set(sememes)


def _is_plain(word: str) -> bool:
    """The kind of word that takes on new meanings: no phrase or name, and in Chinese no long compound."""
    return word.islower() and " " not in word if word.isascii() else len(word) <= 3


def _some(words: Sequence[str], share: float, random: Random) -> list[str]:
    return [word for word in words if random.random() < share]


def _few(words: Sequence[str], random: Random) -> tuple[str, ...]:
    return tuple(dict.fromkeys(word.lower() for word in words))[: _WORDS_A_FIELD + random.randrange(2)]
