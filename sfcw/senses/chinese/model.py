"""What `fitting` has learnt about splitting a set and ordering its senses."""

import math
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from zlib import crc32

import msgspec

DATA = Path(__file__).with_name("data")
WEIGHTS_FILE, USAGE_FILE = DATA / "weights.json", DATA / "usage.msgpack"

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


@cache
def packaged_usage() -> dict[int, float]:
    """By `usage_key`: the log odds that a sense gains from how often running text seems to use it."""
    return msgspec.msgpack.decode(USAGE_FILE.read_bytes(), type=dict[int, float])


def usage_key(word: str, sememes: Iterable[str]) -> int:
    return crc32(" ".join([word, *sorted(sememes)]).encode(errors="replace"))


def score(features: Features, weights: Features) -> float:
    return sum([weights.get(name, 0.0) * value for name, value in features.items()])


def chances(scores: Sequence[float]) -> list[float]:
    best = max(scores)
    odds = [math.exp(found - best) for found in scores]
    total = sum(odds)
    return [odd / total for odd in odds]
