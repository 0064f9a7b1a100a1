"""tf-idf over one channel's tokens, for one layer of a lexicon. A token is its CRC-32, and 0 is none."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING
from zlib import crc32

import numpy as np

from sfcw.scorers.arrays import Array, Ints, Ragged, find, owners_of, padded, pick
from sfcw.storage.index import Index, IndexWriter
from sfcw.vectors.base import Floats

if TYPE_CHECKING:
    from scipy.sparse import csr_array

# A token in more senses than this says nearly nothing.
_COMMONEST_SHARE, _COMMONEST_COUNT = 0.08, 500
_POSTINGS_A_ROW = 1000
"""A search follows a row's rarest tokens until they have led to this many senses."""


def as_tokens(documents: Sequence[Iterable[str]], width: int) -> Array:
    """A line for each document, with its first distinct tokens."""
    lists = [list(dict.fromkeys(filter(None, document)))[:width] for document in documents]
    hashes = np.fromiter(map(crc32, map(str.encode, chain.from_iterable(lists))), np.uint32)
    return padded(owners_of(lists), hashes, len(lists), 0, width)


class TokenIndex:
    """Tokens are numbered in their order, and the number after the last stands for none."""

    def __init__(self, index: Index) -> None:
        self._tokens, self._idf, self._inverse_norms = map(index.array, ("tokens", "idf", "inverse_norms"))
        self.of_senses: Array = index.array("of_senses")
        self.postings = Ragged.read(index, "postings")
        self._weights = index.array("weights")

    @cached_property
    def _matrix(self) -> "csr_array":
        return self.postings.matrix(len(self.of_senses), self._weights)

    def numbers(self, tokens: Array) -> Ints:
        return find(self._tokens, tokens)

    def idf(self, tokens: Array) -> Floats:
        return np.asarray(self._idf[self.numbers(tokens)] * (tokens > 0))

    def frequencies(self, numbers: Ints) -> Ints:
        return np.asarray(self.postings.starts[numbers + 1] - self.postings.starts[numbers])

    def search(self, numbers: Ints, weights: Floats) -> "csr_array":
        """For each row, the part of its cosine to each sense that is due to its rarest tokens."""
        frequencies = self.frequencies(numbers) * (weights > 0)
        order = frequencies.argsort(axis=1, kind="stable")
        numbers, weights, frequencies = (pick(part, order) for part in (numbers, weights, frequencies))
        followed = (frequencies > 0) & (frequencies.cumsum(axis=1) - frequencies // 2 <= _POSTINGS_A_ROW)
        starts = np.concatenate([[0], followed.sum(axis=1).cumsum()])
        asked = Ragged(starts.astype(np.int32), numbers[followed].astype(np.int32))
        return asked.matrix(len(self._idf), weights[followed]) @ self._matrix

    def cosines(self, numbers: Ints, weights: Floats, rows: Ints, senses: Ints) -> Floats:
        """The cosine of each pair of a row and a sense."""
        used, columns = np.unique(numbers, return_inverse=True)
        column_of = np.zeros(len(self._idf), np.intp)
        column_of[used] = np.arange(1, len(used) + 1)
        column_of[-1] = 0
        table = np.zeros((len(numbers), len(used) + 1), np.float32)
        np.put_along_axis(table, columns.reshape(numbers.shape) + 1, weights, 1)
        cells = column_of.take(self.of_senses.take(senses, axis=0).T) + rows * table.shape[1]
        return np.asarray(sum(table.take(cells)) * self._inverse_norms[senses])


def compile_tokens(tokens: Array, base: TokenIndex | None, writer: IndexWriter) -> None:
    """A layer on top of a `base` takes its idf from there."""
    senses, _ = np.nonzero(tokens)
    distinct, numbers, frequencies = np.unique(tokens[tokens > 0], return_inverse=True, return_counts=True)
    frequencies = np.append(frequencies, 1)
    idf = np.log((1 + len(tokens)) / (1 + frequencies)) + 1
    idf[frequencies > max(_COMMONEST_SHARE * len(tokens), _COMMONEST_COUNT)] = 0
    if base:
        idf[:-1] = base.idf(distinct)
    inverse_norms = (np.maximum(np.bincount(senses, idf[numbers] ** 2, len(tokens)), 1e-12) ** -0.5).astype(np.float32)
    of_senses = np.full(tokens.shape, len(distinct), np.int32)
    of_senses[tokens > 0] = numbers
    postings = Ragged.grouped(numbers, senses, len(idf))
    postings.write(writer, "postings")
    writer.array("weights", inverse_norms[postings.items])
    writer.array("tokens", distinct)
    writer.array("idf", idf.astype(np.float32))
    writer.array("inverse_norms", inverse_norms)
    writer.array("of_senses", of_senses)
