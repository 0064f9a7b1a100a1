"""Fields from WordNet."""

from sfcw.backends.context import BackendContext
from sfcw.fields.thesaurus import ThesaurusBackend


class WordNetBackend(ThesaurusBackend):
    def __init__(self, context: BackendContext) -> None:
        super().__init__(context.thesauri.wordnet)
