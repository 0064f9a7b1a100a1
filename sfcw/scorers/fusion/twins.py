"""A row's near twin, an annotated sense worded or spelt almost as it is, and which of its sememes are in doubt."""

from collections.abc import Collection, Iterator, Sequence
from math import sqrt
from typing import NamedTuple

from sfcw.fields import Case
from sfcw.lexicon import AnnotatedSense, hownet_taxonomy
from sfcw.lexicon.taxonomy import hownet_opposites
from sfcw.scorers.fusion.batch import CLOSEST, Batch, FusionData
from sfcw.scorers.fusion.contrasts import Comparer, Comparison, overlap_of

EVENT, NEGATED = "event|事件", "neg|否"

_CANDIDATES = 3
"""How many of the nearest senses may be a twin: on 55,000 training senses, 1 to 5 do equally well."""
_MIN_OVERLAP = 0.5
"""The share of a twin's wording or spelling that the row must have: on the same senses, 0.3 to 0.5 do equally well."""


class Doubt(NamedTuple):
    """A sememe of the twin, which the row may share or contradict."""

    sememe: str
    opposite: str | None
    features: dict[str, float]


class Twin(NamedTuple):
    number: int
    sense: AnnotatedSense
    is_contrary: bool
    """Whether the row negates any of its words, or has the opposite of one."""
    doubts: list[Doubt]


class Near(NamedTuple):
    """A row's definition, and its nearest senses in order."""

    definition: str | None
    senses: list[int]

    @classmethod
    def of(cls, batch: Batch) -> Iterator["Near"]:
        return (cls(each.definition, own) for each, own in zip(batch.descriptions, batch.closest, strict=True))


class Twins:
    def __init__(self, data: FusionData) -> None:
        self._lexicon, self._comparer = data.context.lexicon, Comparer(data)

    def find(self, case: Case, near: Near, answer: Collection[str]) -> Twin | None:
        """The most alike of the neighbours whose sememes the answer has: all, or one that has an opposite."""
        senses, polar = self._lexicon.senses, hownet_opposites().keys() & answer
        found = []
        for number in near.senses[:_CANDIDATES]:
            sense = senses[number]
            if not polar.isdisjoint(sense.sememes) or set(sense.sememes) <= set(answer):
                texts = near.definition or "", sense.definition or ""
                overlap = overlap_of(*texts) if all(texts) else overlap_of(case.key, sense.words[0])
                found.append((overlap, number, sense, texts))
        if not found or (best := max(found, key=lambda each: each[0]))[0] < _MIN_OVERLAP:
            return None
        overlap, number, sense, texts = best
        comparison = self._comparer.compare(case, sense, texts)
        others = [senses[other].sememes for other in near.senses if other != number]
        general = {"bias": 1.0, "by definition": all(texts), "overlap of the definitions": overlap * all(texts)}
        doubts = [_doubt(sememe, sense, comparison, others, general) for sememe in _doubtful(sense.sememes)]
        return Twin(number, sense, bool(comparison.contradicted), doubts)


def _doubtful(sememes: Sequence[str]) -> list[str]:
    """All but those whose opposite is there too, as a trader buys and sells. None if the annotation has a negation."""
    opposites = hownet_opposites()
    return [each for each in sememes if {*opposites.get(each, ()), NEGATED}.isdisjoint(sememes)]


def _doubt(
    sememe: str,
    twin: AnnotatedSense,
    comparison: Comparison,
    others: Sequence[Sequence[str]],
    general: dict[str, float],
) -> Doubt:
    """`others` are the sememes of the row's other neighbours, and `general` the features that all doubts share."""
    says, contradicted, opposites = comparison.says, comparison.contradicted, hownet_opposites()
    own = comparison.differences["definition"].ours | comparison.differences["word"].ours
    opposite = max(opposites.get(sememe, ()), key=lambda each: says(own, each, None), default=None)
    polar = sum(each in opposites for each in twin.sememes) or 1
    about = says(contradicted, sememe, opposite)
    both = says(comparison.ours & comparison.theirs, sememe, opposite) * (1 - about)
    elsewhere = max((says(contradicted, other, None) for other in twin.sememes if other != sememe), default=0)
    # A contrast that names none of the sememes may still be about one that nothing else accounts for.
    unexplained = (1 - elsewhere * (1 - about)) * (1 - both) / polar
    # Negating an event does not give its opposite: what is not sold is not therefore bought.
    negated_event = says(own, None, sememe) * (hownet_taxonomy().lineage(sememe)[-1] == EVENT)
    features = {
        **general,
        "both say it": both,
        "the contrast is about it": about,
        "both are negative": all(any(said.is_negated for said in s) for s in (comparison.ours, comparison.theirs)),
        "a negated event": negated_event,
        "a negated event, among other polar sememes": negated_event * (polar > 1),
        "other neighbours have it": sqrt(sum(sememe in each for each in others) / CLOSEST),
        "other neighbours have its opposite": sqrt(sum(opposite in each for each in others) / CLOSEST),
    }
    return Doubt(sememe, opposite, features | _by_place(sememe, opposite, comparison, unexplained))


def _by_place(sememe: str, opposite: str | None, comparison: Comparison, unexplained: float) -> dict[str, float]:
    """The features of the definitions' difference, and the same again of the words'."""
    says, features = comparison.says, dict[str, float]()
    for place, difference in comparison.differences.items():
        share = len(comparison.contrasts[place]) / max(*map(len, difference), 1)
        features |= {
            f"{place}: only the twin says it": says(difference.theirs, sememe, opposite),
            f"{place}: only the twin says its opposite": says(difference.theirs, opposite, sememe),
            f"{place}: only the row says it": says(difference.ours, sememe, opposite),
            f"{place}: only the row says its opposite": says(difference.ours, opposite, sememe),
            f"{place}: share of contrast": share,
            f"{place}: unexplained contrast": sqrt(share) * unexplained,
        }
    return features
