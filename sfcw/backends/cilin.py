"""Fields from Cilin, or from a user's own thesaurus."""

from sfcw.backends.context import BackendContext
from sfcw.fields.thesaurus import ThesaurusBackend


class CilinBackend(ThesaurusBackend):
    def __init__(self, context: BackendContext) -> None:
        super().__init__(context.thesauri.cilin)
