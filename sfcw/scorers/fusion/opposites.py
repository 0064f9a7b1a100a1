"""The last step: where an answer has a sememe of a near twin and the row says the contrary, it takes the opposite."""

from collections.abc import Mapping
from functools import cache
from math import exp, fsum, log
from pathlib import Path

import msgspec
from msgspec.structs import replace

from sfcw.prediction import Alternative, Evidence, RankedSememe
from sfcw.scorers.base import Verdict
from sfcw.scorers.fusion.twins import Doubt, Twin
from sfcw.sememes import Tree, parse_kdml

WEIGHTS_FILE = Path(__file__).with_name("data") / "opposites.json"

Values = Mapping[str, float]


class OppositeWeights(msgspec.Struct, frozen=True):
    """Two logistic models, by their features' names."""

    reversal: dict[str, float]
    """Whether a row has the opposite of its twin's sememe, given that it has one of the two."""
    confidence: dict[str, float]
    """The set F1 of an answer whose twin the row contradicts."""


@cache
def _packaged() -> OppositeWeights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=OppositeWeights)


def with_opposites(verdict: Verdict, twin: Twin, *, explain: bool) -> Verdict:
    weights = _packaged()
    if not (found := adapt(verdict, twin, weights.reversal, explain=explain)):
        return verdict
    adapted, features = found
    confidence = round(_chance(weights.confidence, features), 4)
    # The alternatives fall with the answer, so that none is surer than it.
    scale = confidence / max(verdict.confidence or 0, confidence, 1e-4)
    others = [Alternative(each.kdml, round((each.confidence or 0) * scale, 4)) for each in adapted.alternatives]
    return replace(adapted, confidence=confidence, alternatives=others)


def adapt(verdict: Verdict, twin: Twin, weights: Values, *, explain: bool = False) -> tuple[Verdict, Values] | None:
    """The adapted answer and the features of its confidence, or None if the row contradicts its twin in nothing."""
    chances = [(doubt, _chance(weights, doubt.features)) for doubt in twin.doubts if doubt.sememe in verdict.sememes]
    likely = [(doubt, chance) for doubt, chance in chances if chance > 0.5]
    if not (likely or twin.is_contrary):
        return None
    adapted = verdict
    for doubt, chance in likely:
        adapted = _reversed(adapted, doubt, chance)
    if explain and likely:
        support = round(max(chance for _, chance in likely), 4)
        adapted = replace(adapted, evidence=[Evidence("opposite", [twin.sense.words[0]], support), *verdict.evidence])
    before = min(max(verdict.confidence or 0, 0.01), 0.99)
    # The share of the answer that is expected to be on the wrong side.
    wrong = fsum(chance if doubt.sememe in adapted.sememes else 1 - chance for doubt, chance in chances)
    return adapted, {
        "bias": 1.0,
        "odds before": log(before / (1 - before)),
        "share in doubt": wrong / len(verdict.sememes),
        "changed": adapted.sememes != verdict.sememes,
        "contradicted, and from the twin alone": max(twin.contradicted.get(sememe, 0) for sememe in adapted.sememes),
    }


def _reversed(verdict: Verdict, doubt: Doubt, chance: float) -> Verdict:
    """The sememe gives way to its opposite. If that is there already, its branch goes."""
    old, new = doubt.sememe, doubt.opposite

    def edited(tree: Tree) -> Tree:
        without = tree.keeping(set(tree.sememes) - {old})
        return (without if new in without.sememes else tree).renamed(lambda label: new if label == old else label)

    tree = edited(parse_kdml(verdict.kdml) if verdict.kdml else Tree.flat(verdict.sememes))
    others: dict[str, float | None] = {}
    for each in verdict.alternatives:
        others.setdefault(str(edited(parse_kdml(each.kdml))), each.confidence)
    scores = {each.sememe: each.score for each in verdict.ranking}
    if old in scores:
        moved = scores[old] * chance
        scores[old] -= moved
        scores[new] = min(scores.get(new, 0) + moved, 1.0)
    ranking = sorted(scores.items(), key=lambda each: -each[1])[: len(verdict.ranking)]
    return replace(
        verdict,
        sememes=list(tree.sememes),
        kdml=verdict.kdml and str(tree),
        ranking=[RankedSememe(sememe, round(score, 4)) for sememe, score in ranking],
        alternatives=[Alternative(*other) for other in others.items() if other[0] != str(tree)],
    )


def _chance(weights: Values, features: Values) -> float:
    return 1 / (1 + exp(-fsum(weights.get(name, 0) * value for name, value in features.items())))
