"""Fields from WordNet."""

from typing import NamedTuple

from sfcw.backends.context import BackendContext
from sfcw.backends.thesaurus import ThesaurusBackend
from sfcw.fields import Query
from sfcw.thesauri import Concept


class SenseMatch(NamedTuple):
    synset: Concept
    certain: bool


class WordNetBackend(ThesaurusBackend):
    def __init__(self, context: BackendContext) -> None:
        super().__init__(context.thesauri.wordnet)
        self.wordnet = context.thesauri.wordnet

    def match(self, query: Query) -> SenseMatch | None:
        found = self.wordnet.match(query.word, query.definition, query.pos, query.synset)
        return SenseMatch(self.wordnet.concept(found.concepts[0]), found.certain) if found else None
