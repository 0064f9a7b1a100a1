"""Fields from a thesaurus."""

from collections.abc import Sequence
from typing import cast

from sfcw.fields import FieldKind, Query
from sfcw.thesauri import Thesaurus


class ThesaurusBackend:
    def __init__(self, thesaurus: Thesaurus) -> None:
        self.thesaurus = thesaurus
        self.kinds = cast(tuple[FieldKind, ...], thesaurus.kinds)

    def fields(self, queries: Sequence[Query], kind: FieldKind) -> list[list[str]]:
        matches = (self.thesaurus.match(query.word, query.definition, query.pos, query.synset) for query in queries)
        return [self.thesaurus.field(match, kind) if match else [] for match in matches]
