"""tf-idf over one channel's tokens, as an inverted index."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from sfcw.scorers.space.arrays import Array, Ints, Ragged
from sfcw.storage.index import Index, IndexWriter

# A token in more senses than this says nearly nothing, and would cost more than all the others together.
_COMMONEST_SHARE = 0.08
_COMMONEST_COUNT = 500


class Match(NamedTuple):
    tokens: Ints
    """Those of the query's tokens that some sense has."""
    cosines: Array
    """To every sense."""


class TokenIndex:
    def __init__(self, index: Index) -> None:
        self.postings = Ragged.read(index, "postings")
        self.idf = index.array("idf")
        self._inverse_norms = index.array("inverse_norms")
        self._numbers = index.value("numbers", dict[str, int])
        self._too_common = index.value("too_common", frozenset[str])
        self._unseen_idf = float(_idf(1, len(self._inverse_norms)))

    def match(self, tokens: Sequence[str]) -> Match | None:
        distinct = [token for token in dict.fromkeys(tokens) if token not in self._too_common]
        known = [self._numbers[token] for token in distinct if token in self._numbers]
        if not known:
            return None
        squares = self.idf[known] ** 2
        norm = (sum(squares.tolist()) + (len(distinct) - len(known)) * self._unseen_idf**2) ** 0.5
        cosines = np.zeros(len(self._inverse_norms), np.float32)
        holders = [self.postings.row(token) for token in known]
        np.add.at(cosines, np.concatenate(holders), (squares / np.float32(norm)).repeat(list(map(len, holders))))
        cosines *= self._inverse_norms
        return Match(np.array(known), cosines)


def compile_tokens(documents: Iterable[Sequence[str]], count: int, writer: IndexWriter) -> None:
    senses: dict[str, list[int]] = defaultdict(list)
    for number, tokens in enumerate(documents):
        for token in dict.fromkeys(tokens):
            senses[token].append(number)
    too_common = [
        token for token, found in senses.items() if len(found) > max(_COMMONEST_SHARE * count, _COMMONEST_COUNT)
    ]
    for token in too_common:
        del senses[token]
    postings = Ragged.of(senses.values())
    frequencies = np.diff(postings.starts)
    idf = _idf(frequencies, count).astype(np.float32)
    norms = np.sqrt(np.bincount(postings.items, np.repeat(idf**2, frequencies), count))
    postings.write(writer, "postings")
    writer.array("idf", idf)
    writer.array("inverse_norms", (1 / np.maximum(norms, 1e-6)).astype(np.float32))
    writer.value("numbers", {token: number for number, token in enumerate(senses)})
    writer.value("too_common", too_common)


def _idf(frequencies: Array | int, count: int) -> Array:
    return np.asarray(np.log((1 + count) / (1 + frequencies)) + 1)
