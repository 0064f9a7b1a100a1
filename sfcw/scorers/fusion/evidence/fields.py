"""The senses of the row's synonyms, related words and hypernyms."""

from collections.abc import Iterator

from sfcw.fields import FieldKind
from sfcw.scorers.fusion.batch import Batch
from sfcw.scorers.fusion.evidence.base import EvidenceGroup, Vote

_WORDS = 16
_LATER_WORD = 0.9


def members(batch: Batch, kind: FieldKind) -> list[list[tuple[int, ...]]]:
    return [[member.senses for member in field.members[:_WORDS]] for field in batch.fields[kind]]


class FieldEvidence(EvidenceGroup):
    names_places = True

    def votes(self, batch: Batch) -> Iterator[Vote]:
        synonyms = members(batch, "synonym")
        yield Vote.of_words("synonyms", synonyms, decay=_LATER_WORD)
        yield Vote.of_each_word("each synonym", synonyms, in_all=True)
        yield Vote.of_words("related words", members(batch, "related"), decay=_LATER_WORD)
        yield Vote.of_words("hypernyms", members(batch, "taxonomic"), decay=_LATER_WORD)
