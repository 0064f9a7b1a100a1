"""The fitted weights, which `python -m sfcw.senses.chinese.fitting` writes."""

import math
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path

import msgspec

WEIGHTS_FILE = Path(__file__).with_name("weights.json")

Features = dict[str, float]


class Line(msgspec.Struct, frozen=True):
    slope: float = 1.0
    intercept: float = 0.0


class Model(msgspec.Struct, frozen=True):
    """Each set of weights makes a log-linear choice."""

    parts: Features = {}
    """Among the subsets of a merged set, for one that is a sense."""
    borrowed: Features = {}
    """Among the annotations that may serve a word with no set."""
    order: Features = {}
    """Among a word's senses, for the commonest."""
    parts_f1: Line = Line()
    """From the F1 that a sense is expected to have with the true one, to the F1 that was measured."""
    borrowed_f1: Line = Line()


@cache
def packaged_model() -> Model:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=Model)


def chances(options: Iterable[Mapping[str, float]], weights: Mapping[str, float]) -> list[float]:
    scores = [sum([weights.get(name, 0.0) * value for name, value in features.items()]) for features in options]
    best = max(scores)
    odds = [math.exp(score - best) for score in scores]
    total = sum(odds)
    return [odd / total for odd in odds]
