"""The SFCW scorer: a word takes the tree of the central word of its semantic field."""

from collections.abc import Sequence
from functools import lru_cache

from sfcw.fields import Case, Member
from sfcw.prediction import Alternative, Central, RankedSememe
from sfcw.scorers.base import ScorerContext, Verdict
from sfcw.scorers.stages import Selection
from sfcw.settings import registry

_ALTERNATIVES = 5


class Sfcw:
    reads_only_fields = True
    """As in the paper, a defined row with fields is scored from those even if its word is listed, and an LLM is asked
    for one field at a time. The paper's protocol depends on both."""

    def __init__(self, context: ScorerContext) -> None:
        self._context = context
        self._selection: Selection = registry.load("selections", context.centres.parameters.selection)
        # Words with the same hypernyms have the same field, and so the same verdict.
        self._verdict = lru_cache(1 << 12)(self._from_centre)

    def gather(self, cases: Sequence[Case]) -> None:
        self._select(cases)

    def score(self, cases: Sequence[Case], *, explain: bool) -> list[Verdict | None]:
        return [self._verdict(members) if members else None for members in self._select(cases)]

    def _select(self, cases: Sequence[Case]) -> list[tuple[Member, ...]]:
        return self._selection(cases, self._context.fields, self._context.centres.parameters)

    def _from_centre(self, members: tuple[Member, ...]) -> Verdict:
        lexicon = self._context.lexicon
        central, kept, _ = self._context.centres.find(members)
        by_closeness = sorted(kept, key=lambda word: (word is not central, -word.similarity))
        annotations = [lexicon.annotation(lexicon.annotation_of[word.sense]) for word in by_closeness]
        kdml, sememes = annotations[0]
        # The central sense holds half of the vote, and all the kept words share the other half.
        votes = dict.fromkeys(sememes, 0.5)
        for annotation in annotations:
            for sememe in annotation.sememes:
                votes[sememe] = votes.get(sememe, 0.0) + 0.5 / len(annotations)
        others = dict.fromkeys([other.kdml for other in annotations if other.kdml and other.kdml != kdml])
        return Verdict(
            sememes=sememes,
            kdml=kdml,
            ranking=[RankedSememe(s, round(votes[s], 4)) for s in sorted(votes, key=votes.__getitem__, reverse=True)],
            central=Central(central.member.word, central.member.kind),
            alternatives=[Alternative(other, None) for other in others][:_ALTERNATIVES],
        )
