"""Fields from Cilin, or from a user's own thesaurus."""

from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest

from sfcw.backends.context import BackendContext
from sfcw.fields import FieldKind, Query
from sfcw.languages import word_key
from sfcw.thesauri.cilin import Group


class CilinBackend:
    kinds: tuple[FieldKind, ...] = ("synonym", "related", "taxonomic")

    def __init__(self, context: BackendContext) -> None:
        self.cilin = context.thesauri.cilin

    def fields(self, queries: Sequence[Query], kind: FieldKind) -> list[list[str]]:
        return [self._words(self.cilin.groups(word_key(query.word)), kind) for query in queries]

    def _words(self, groups: list[Group], kind: FieldKind) -> list[str]:
        if kind == "taxonomic":
            return _in_turn(self._headings(group) for group in groups)
        return _in_turn(group.words for group in groups if group.synonymous == (kind == "synonym"))

    def _headings(self, group: Group) -> list[str]:
        """Cilin's levels have no names, but the first group of each holds its most general words."""
        firsts = (self.cilin.under(group.code[:length])[:1] for length in (5, 4))
        return [word for first in chain(*firsts) if first != group for word in first.words[:3]]


def _in_turn(lists: Iterable[Sequence[str]]) -> list[str]:
    """A word from each list in turn, so that every sense is heard before the field is full."""
    return [word for words in zip_longest(*lists) for word in words if word]
