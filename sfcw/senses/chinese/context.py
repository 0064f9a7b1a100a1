"""Weighs a word's senses by how well each fits a Chinese sentence.

The characters around the word make one vector and a sense's sememes another. Their product is the log of how much
likelier those characters are around that sense than around any. `fitting.usage` makes the vectors.
"""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import pairwise

import msgspec
import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from sfcw.languages import word_key
from sfcw.lexicon import hownet_taxonomy
from sfcw.senses.base import WordSense
from sfcw.senses.chinese.model import DATA

VECTORS_FILE = DATA / "context.msgpack"
WIDTH = 32
REACH = 14
"""How many characters are read on each side."""

_DIGITS = str.maketrans("123456789", "0" * 9)
_UNLISTED = 0.1
"""The chance, before the sentence is read, that it uses a sense that is not listed."""

Floats = NDArray[np.float32]


class Table(msgspec.Struct):
    """A vector for each name, as signed bytes."""

    names: list[str]
    scale: float
    values: bytes

    @classmethod
    def of(cls, names: Iterable[str], vectors: Floats) -> "Table":
        scale = float(np.abs(vectors).max()) / 127
        return cls(list(names), scale, np.rint(vectors / scale).astype(np.int8).tobytes())


class Vectors(msgspec.Struct):
    surroundings: Table
    senses: Table
    sample: Table
    """The senses of some words drawn from running text, against which a sense's fit is measured."""


class ContextModel:
    def __init__(self) -> None:
        vectors = msgspec.msgpack.decode(VECTORS_FILE.read_bytes(), type=Vectors)
        self._surroundings, self._senses = _Embedding(vectors.surroundings), _Embedding(vectors.senses)
        self._sample = _Embedding(vectors.sample).vectors
        self._matrix = lru_cache(1 << 12)(self._stack)
        self._key = lru_cache(1 << 10)(word_key)

    def weigh(self, word: str, text: str, senses: tuple[WordSense, ...]) -> list[WordSense]:
        before, found, after = self._key(text).partition(self._key(word))
        names = surroundings(before, after) if found else _pairs(before[: 2 * REACH])
        odds = np.exp(self._matrix(senses) @ self._surroundings(names), dtype=np.float64)
        weights = [sense.chance * odd for sense, odd in zip(senses, odds.tolist(), strict=False)]
        total = sum(weights) + _UNLISTED / (1 - _UNLISTED) * float(odds[len(senses) :].sum()) / len(self._sample)
        weighed = [replace(sense, chance=weight / total) for sense, weight in zip(senses, weights, strict=True)]
        return sorted(weighed, key=lambda sense: -sense.chance)

    def _stack(self, senses: Sequence[WordSense]) -> Floats:
        return np.vstack([*(self._senses(traits(sense)) for sense in senses), self._sample])


class _Embedding:
    def __init__(self, table: Table) -> None:
        self._rows = {name: row for row, name in enumerate(table.names)}
        self.vectors = np.frombuffer(table.values, np.int8).reshape(-1, WIDTH) * np.float32(table.scale)

    def __call__(self, names: Iterable[str]) -> Floats:
        rows = [row for row in map(self._rows.get, names) if row is not None]
        total: Floats = self.vectors.take(rows, axis=0).sum(axis=0)
        return total / math.sqrt(len(rows) or 1)


def surroundings(before: str, after: str) -> list[str]:
    """The nearest characters with their places, and the pairs of characters within reach. Both are `word_key`s."""
    before, after = before[-REACH:].translate(_DIGITS), after[:REACH].translate(_DIGITS)
    return [
        *(f"1<{before[-1:]}", f"2<{before[-2:-1]}", f"12<{before[-2:]}", *(f"<{near}" for near in before[-5:-2])),
        *(f"1>{after[:1]}", f"2>{after[1:2]}", f"12>{after[:2]}", *(f">{near}" for near in after[2:6])),
        *_pairs(f"{before} {after}"),
    ]


def traits(sense: WordSense) -> list[str]:
    """Its sememes, its part of speech, and its root with the root's nearest ancestors."""
    root, *ancestors = hownet_taxonomy().lineage(sense.sememes[0])[:4]
    return [*sense.sememes, f"pos={sense.pos}", f"root={root}", *(f"under={name}" for name in ancestors)]


def _pairs(text: str) -> list[str]:
    return list(filter(str.isalpha, dict.fromkeys(map("".join, pairwise(text)))))
