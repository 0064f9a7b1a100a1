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


class Chooser(msgspec.Struct, frozen=True):
    odds: Features = {}
    """The weights of a candidate's log odds of being a sense."""
    confidence: Features = {}
    """The weights of a chosen sense's F1 with the true one."""


class Model(msgspec.Struct, frozen=True):
    parts: Chooser = Chooser()
    """For the subsets of a merged set."""
    borrowed: Chooser = Chooser()
    """For the annotations that may serve a word with no set."""
    order: Features = {}
    """The weights of a sense's log odds of being its word's commonest."""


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
