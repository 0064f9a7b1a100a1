"""The last step: where an answer has a sememe of a near twin and the row says the contrary, it takes another."""

from collections.abc import Container, Mapping
from functools import cache
from math import exp, fsum, log, sqrt
from pathlib import Path

import msgspec
from msgspec.structs import replace

from sfcw.lexicon import hownet_taxonomy
from sfcw.prediction import Alternative, Evidence, RankedSememe
from sfcw.scorers.base import Verdict
from sfcw.scorers.fusion.twins import EVENT, Doubt, Twin
from sfcw.sememes import Tree, parse_kdml

WEIGHTS_FILE = Path(__file__).with_name("data") / "opposites.json"

_VALUE = "AttributeValue|属性值"

Values = Mapping[str, float]


class OppositeWeights(msgspec.Struct, frozen=True):
    """Three logistic models, by their features' names."""

    reversal: dict[str, float]
    """Whether a row has the opposite of its twin's sememe, given that it has one of the two."""
    loss: dict[str, float]
    """Whether a row lacks a sememe that its answer shares with its twin."""
    confidence: dict[str, float]
    """The set F1 of the adapted answer."""


@cache
def _packaged() -> OppositeWeights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=OppositeWeights)


def with_opposites(verdict: Verdict, twin: Twin, apart: Values, *, explain: bool) -> Verdict:
    """`apart`, here and in the features' names, is the sememes' chances when the row is scored with its twin hidden."""
    weights = _packaged()
    # A knowledge base's sememe gives way only to its opposite: other exchanges cost accuracy on dev.
    adapted, features = adapt(verdict, twin, apart, weights, only_reverses=not twin.sense.own, explain=explain)
    confidence = round(_chance(weights.confidence, features), 4)
    # The alternatives fall with the answer, so that none is surer than it.
    scale = confidence / max(verdict.confidence or 0, confidence, 1e-4)
    others = [Alternative(each.kdml, round((each.confidence or 0) * scale, 4)) for each in adapted.alternatives]
    return replace(adapted, confidence=confidence, alternatives=others)


def adapt(
    verdict: Verdict,
    twin: Twin,
    apart: Values,
    weights: OppositeWeights,
    *,
    only_reverses: bool = False,
    explain: bool = False,
) -> tuple[Verdict, Values]:
    """The adapted answer, and the features of its confidence."""
    adapted, support, wrong = verdict, 0.0, 0.0
    for doubt in twin.doubts:
        # A sememe that is likely even without the twin was not copied from it.
        is_own = apart.get(doubt.sememe, 0) > max(apart.get(doubt.opposite or "", 0), 0.5)
        if is_own or doubt.sememe not in verdict.sememes:
            continue
        features = features_of(doubt, twin, apart)
        reversal = _chance(weights.reversal, features) if doubt.opposite else 0
        loss = _chance(weights.loss, features) if twin.is_contrary else reversal
        if doubt.opposite and reversal > 0.5:
            adapted, support = _exchanged(adapted, doubt.sememe, doubt.opposite, reversal), max(support, reversal)
        elif loss > 0.5 and not only_reverses:
            other = _stand_in(doubt, apart, {*adapted.sememes, *twin.sense.sememes})
            adapted, support = _exchanged(adapted, doubt.sememe, other, loss), max(support, loss)
        wrong += loss * (doubt.sememe in adapted.sememes)
    if explain and support:
        evidence = Evidence("opposite", [twin.sense.words[0]], round(support, 4))
        adapted = replace(adapted, evidence=[evidence, *verdict.evidence])
    return adapted, _confidence_features(verdict, adapted, twin, apart, wrong)


def _confidence_features(verdict: Verdict, adapted: Verdict, twin: Twin, apart: Values, wrong: float) -> Values:
    """`wrong` is the expected number of wrong sememes that the adapted answer still has from the twin."""
    return {
        "bias": 1.0,
        "odds before": _log_odds(verdict.confidence or 0),
        "contrary": twin.is_contrary,
        "share in doubt": wrong / len(adapted.sememes),
        "share changed": len(set(verdict.sememes) - set(adapted.sememes)) / len(verdict.sememes),
        "odds apart": _log_odds(fsum(apart.get(sememe, 0) for sememe in adapted.sememes) / len(adapted.sememes)),
    }


def features_of(doubt: Doubt, twin: Twin, apart: Values) -> Values:
    own, opposite = apart.get(doubt.sememe, 0), apart.get(doubt.opposite or "", 0)
    weakest = min(apart.get(each.sememe, 0) for each in twin.doubts)
    return doubt.features | {
        "contrary": twin.is_contrary,
        "has an opposite": bool(doubt.opposite),
        "odds apart": _log_odds(own),
        "contrary, and absent apart": twin.is_contrary * (1 - own),
        "its opposite, apart": sqrt(opposite),
        "likelier than its opposite, apart": own > opposite,
        "contrary, and likelier than its opposite, apart": twin.is_contrary * (own > opposite) * sqrt(own),
        "contrary, and the twin's least likely, apart": twin.is_contrary * (own == weakest),
        "an event or a value": hownet_taxonomy().lineage(doubt.sememe)[-1] in (EVENT, _VALUE),
    }


def _stand_in(doubt: Doubt, apart: Values, taken: Container[str]) -> str | None:
    """What replaces a lost sememe: a contradicted value's opposite, or else a likelier sememe that is akin to it."""
    lineage, sememe = hownet_taxonomy().lineage, doubt.sememe
    if doubt.opposite and doubt.features["the contrast is about it"] and lineage(sememe)[-1] == _VALUE:
        return doubt.opposite
    kin = {
        other: chance * len(set(lineage(sememe)).intersection(lineage(other)))
        for other, chance in apart.items()
        if other not in taken and chance > apart.get(sememe, 0)
    }
    return max(filter(kin.get, kin), key=kin.__getitem__, default=None)


def _exchanged(verdict: Verdict, old: str, new: str | None, chance: float) -> Verdict:
    """One sememe gives way to another. If there is none, or that is there already, its branch goes."""

    def edited(tree: Tree) -> Tree:
        without = tree.keeping(set(tree.sememes) - {old})
        if new is None:
            return without
        return (without if new in without.sememes else tree).renamed(lambda label: new if label == old else label)

    tree = edited(parse_kdml(verdict.kdml) if verdict.kdml else Tree.flat(verdict.sememes))
    others: dict[str, float | None] = {}
    for each in verdict.alternatives:
        others.setdefault(str(edited(parse_kdml(each.kdml))), each.confidence)
    scores = {each.sememe: each.score for each in verdict.ranking}
    if old in scores:
        moved = scores[old] * chance
        scores[old] -= moved
        scores |= {new: min(scores.get(new, 0) + moved, 1.0)} if new else {}
    ranking = sorted(scores.items(), key=lambda each: -each[1])[: len(verdict.ranking)]
    return replace(
        verdict,
        sememes=list(tree.sememes),
        kdml=verdict.kdml and str(tree),
        ranking=[RankedSememe(sememe, round(score, 4)) for sememe, score in ranking],
        alternatives=[Alternative(*other) for other in others.items() if other[0] != str(tree)],
    )


def _log_odds(chance: float) -> float:
    chance = min(max(chance, 0.01), 0.99)
    return log(chance / (1 - chance))


def _chance(weights: Values, features: Values) -> float:
    return 1 / (1 + exp(-fsum(weights.get(name, 0) * value for name, value in features.items())))
