"""Small array tools. Each gives the same bits for a row whatever else is in its batch."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sfcw.storage.index import Index, IndexWriter
from sfcw.vectors.base import Floats

if TYPE_CHECKING:
    from scipy import sparse

Ints = NDArray[np.intp]
Array = NDArray[Any]

SCALE = 4000
"""Vectors are rounded to whole numbers at this length. Their products stay below 2**24, so float32 gets them exactly,
in whatever order a matrix library adds."""
_CELLS_A_BLOCK = 1 << 23
_LANES = 512


def quantised(vectors: Array) -> Floats:
    return np.asarray(np.rint(unit(vectors) * SCALE), np.float32)


def unit(vectors: Array) -> Array:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12))


def products(vectors: Floats, others: Floats, factors: Floats | np.float32) -> Iterator[Floats]:
    """Each quantised vector's exact products with all the others, times `factors`. Blocks bound the memory."""
    step = max(_CELLS_A_BLOCK // len(others), 16)
    room = np.empty((min(step, len(vectors)), len(others)), np.float32)
    for block in (vectors[start : start + step] for start in range(0, len(vectors), step)):
        for row in np.matmul(block, others.T, out=room[: len(block)]):
            yield row * factors


def top(scores: Array, count: int) -> Ints:
    """The places of the highest scores, highest first. Of equals, the earlier wins."""
    if len(scores) < 2 * _LANES or count > _LANES:
        return np.argsort(-scores, kind="stable")[:count]
    # `count` lanes each have a score at least this high, so nothing lower can be among the best.
    floor = np.sort(scores[: len(scores) // _LANES * _LANES].reshape(-1, _LANES).max(axis=0))[-count]
    places: Ints = (scores >= floor).nonzero()[0]
    return places[np.argsort(-scores[places], kind="stable")[:count]]


class Ragged(NamedTuple):
    """Rows of different lengths, end to end."""

    starts: Ints
    items: Ints

    @classmethod
    def of(cls, rows: Iterable[Sequence[int]]) -> "Ragged":
        listed = list(rows)
        return cls(np.cumsum([0, *map(len, listed)]), np.fromiter(chain.from_iterable(listed), np.intp))

    @classmethod
    def read(cls, index: Index, name: str) -> "Ragged":
        return cls(index.array(f"{name}.starts"), index.array(f"{name}.items"))

    def write(self, writer: IndexWriter, name: str) -> None:
        writer.array(f"{name}.starts", self.starts)
        writer.array(f"{name}.items", self.items)

    def as_matrix(self, width: int) -> "sparse.csr_array":
        from scipy import sparse

        ones = np.ones(len(self.items), np.float32)
        return sparse.csr_array((ones, self.items.copy(), self.starts.copy()), (len(self.starts) - 1, width))

    def row(self, number: int) -> Ints:
        return self.items[self.starts[number] : self.starts[number + 1]]

    def places(self, numbers: Ints) -> tuple[Ints, Ints]:
        """Where these rows' items lie, and for each item, which of `numbers` it belongs to."""
        starts = self.starts[numbers]
        lengths = self.starts[numbers + 1] - starts
        owners = np.arange(len(numbers)).repeat(lengths)
        return np.arange(len(owners)) + (starts + lengths - lengths.cumsum()).repeat(lengths), owners

    def take(self, numbers: Ints) -> tuple[Ints, Ints]:
        """These rows' items, and for each item, which of `numbers` it belongs to."""
        places, owners = self.places(numbers)
        return self.items[places], owners
