"""One record for a row and for an annotated sense, so that the two can be compared."""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from sfcw.fields import Query
from sfcw.languages import HOWNET, Pos, word_key
from sfcw.lexicon import AnnotatedSense
from sfcw.resources import Resources, catalogue
from sfcw.scorers.base import ScorerContext
from sfcw.thesauri.base import Match, Thesaurus
from sfcw.thesauri.dictionaries import Cedict

_ANCESTOR_LEVELS = 12
_GLOSSES_READ = 6


class Description(NamedTuple):
    words: tuple[str, ...] = ()
    key: str = ""
    """The `word_key` of the first word."""
    definition: str | None = None
    pos: Pos | None = None
    hypernyms: Sequence[str] = ()
    match: Match | None = None
    """Its concepts in the thesaurus."""
    codes: Sequence[str] = ()
    """Those concepts' places: themselves, what they are linked to, and their ancestors."""
    glosses: Sequence[str] = ()
    """A Chinese word's senses in English."""
    is_settled: bool = False
    """Whether the thesaurus surely has this very sense."""


def as_written(sense: AnnotatedSense) -> Description:
    """The sense as its knowledge base has it, with nothing looked up."""
    if not sense.words:
        return Description()
    return Description(sense.words, word_key(sense.words[0]), sense.definition, sense.pos)


class Describer:
    """With `--backend none` a row's word is looked up nowhere, but annotated senses keep what is known of them."""

    def __init__(self, context: ScorerContext, resources: Resources) -> None:
        self._optional = resources.optional
        self._thesauri, self._lexicon, self.thesaurus = context.thesauri, context.lexicon, context.thesaurus
        self._language = HOWNET[context.lexicon.lang]
        self._ancestors = lru_cache(1 << 14)(self._find_ancestors)

    def query(self, query: Query) -> Description:
        pos = query.pos or self._language.pos_of_definition(query.definition or "")
        plain = Description((query.word,), word_key(query.word), query.definition, pos)
        if not self.thesaurus:
            return plain
        described = self._with_dictionaries(self._with_thesaurus(plain, query.synset))
        if not (match := described.match) or not (concept := self.thesaurus.concept(match.concepts[0])).gloss:
            return described
        words = tuple(dict.fromkeys((query.word, *concept.words))) if match.certain else plain.words
        definition = query.definition or concept.gloss
        return described._replace(words=words, definition=definition, pos=concept.pos, is_settled=match.certain)

    def sense(self, sense: AnnotatedSense) -> Description:
        plain = as_written(sense)
        if not sense.words:
            return plain
        if sense.synset and self.wordnet and (number := self.wordnet.number(sense.synset)) is not None:
            plain = plain._replace(hypernyms=self.wordnet.field(Match((number,), certain=True), "taxonomic"))
        return self._with_dictionaries(self._with_thesaurus(plain, sense.synset))

    @cached_property
    def wordnet(self) -> Thesaurus | None:
        """WordNet, if the lexicon has synsets whose hypernyms it can give."""
        if not (self._language.in_wordnet and self._lexicon.layers[0].by_id):
            return None
        return self._optional(self._thesauri.resource_of("wordnet"), lambda: self._thesauri.wordnet)

    @cached_property
    def definitions(self) -> Thesaurus | None:
        is_wanted = "definitions" in self._language.dictionaries
        return self._optional(catalogue.DEFINITIONS, lambda: self._thesauri.definitions) if is_wanted else None

    @cached_property
    def cedict(self) -> Cedict | None:
        is_wanted = "cedict" in self._language.dictionaries and self.thesaurus
        return self._optional(catalogue.CEDICT, lambda: self._thesauri.cedict) if is_wanted else None

    def _with_thesaurus(self, plain: Description, synset: str | None) -> Description:
        thesaurus = self.thesaurus
        if not thesaurus or not (match := thesaurus.match(plain.words[0], plain.definition, plain.pos, synset)):
            return plain
        own, first = list(match.concepts), thesaurus.concept(match.concepts[0])
        heads = own + thesaurus.linked(own, "pertainym") if first.pos in ("a", "r") else own
        near = thesaurus.linked(heads, "similar", "holonym", "domain", "derived", "pertainym")[:8]
        above = self._ancestors(tuple(thesaurus.linked(heads, "hypernym")))
        return plain._replace(match=match, codes=[*map(str, own), first.category, *map(str, near), *above])

    def _with_dictionaries(self, described: Description) -> Description:
        if not self._language.dictionaries:
            return described
        definition = described.definition or "。".join(_glosses(self.definitions, described.key)) or None
        return described._replace(definition=definition, glosses=_glosses(self.cedict, described.key))

    def _find_ancestors(self, parents: tuple[int, ...]) -> list[str]:
        ancestors, level = [], list(parents)
        for _ in range(_ANCESTOR_LEVELS):
            ancestors += level
            level = self.thesaurus.linked(level, "hypernym") if self.thesaurus and level else []
        return list(map(str, dict.fromkeys(ancestors)))


def _glosses(dictionary: Thesaurus | None, key: str) -> list[str]:
    if not dictionary:
        return []
    return [dictionary.concept(n).gloss or "" for n in dictionary.concepts_of(key)[:_GLOSSES_READ]]
