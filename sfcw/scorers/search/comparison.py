"""Compares a batch of rows with a lexicon: a cheap search finds candidate senses, and those are measured exactly."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from sfcw.fields import Case
from sfcw.languages import HAN, content_stems
from sfcw.scorers.arrays import (
    Array,
    Ints,
    Ragged,
    best_labels,
    flattened,
    has_any,
    occurrences,
    pack,
    padded,
    summed,
    top,
)
from sfcw.scorers.search.channels import Channel
from sfcw.scorers.search.description import Description
from sfcw.scorers.search.embeddings import SCALE
from sfcw.scorers.search.search import Search
from sfcw.vectors.base import Floats

BATCH = 128
"""Rows at a time: enough to spread the cost of a numpy call, and few enough for their arrays to stay small."""
OVERALL, MEANING = 0, 1
UNUSABLE = -9.0
"""The overall similarity of a sense that must not be used."""
_MATCHED_BY_NONSENSE = ("start", "ending", "class", "modifier")


class Nearest(NamedTuple):
    """For each row, senses in no order, with their `similarities`."""

    senses: Ints
    similarities: Floats


class _QueryTokens(NamedTuple):
    """One channel's tokens, by their numbers in each layer."""

    numbers: list[Ints]
    weights: Floats


class SenseComparison:
    def __init__(
        self,
        search: Search,
        cases: Sequence[Case],
        descriptions: Sequence[Description],
        channels: Sequence[Channel],
        vectors: dict[str, Floats],
    ) -> None:
        """`vectors` has a line for each row under each name of `search.vector_weights`; zeros stand for none."""
        self._search, self._cases, self.vectors = search, cases, vectors
        hidden_senses, hidden_rows = flattened([sorted(case.hidden) for case in cases])
        self.hidden = hidden_rows, hidden_senses
        """Pairs of a row and a sense that it must not use."""
        self.tokens = {channel.name: search.tokens(descriptions, channel) for channel in channels}
        self._query_tokens = {name: self._weigh(name, tokens) for name, tokens in self.tokens.items()}
        weights = {name: search.vector_weights[name] * has_any(own) for name, own in vectors.items()}
        weights |= {each.name: each.weight * has_any(self._query_tokens[each.name].weights) for each in channels}
        self.measures = ("overall", "meaning", *weights)
        """The columns of `similarities`. `OVERALL` is the weighted mean of the cosines that the row has. `MEANING`
        leaves out the spelling, if the row may be a new sense of its word."""
        may_be_new = np.array([bool(c.query.definition) for c in cases]) & [not d.is_settled for d in descriptions]
        of_meaning = {name: own * (~may_be_new | (name in search.of_meaning)) for name, own in weights.items()}
        self._shares, self._meaning_shares = _shares(weights), _shares(of_meaning)
        self._lines, self._products = self._multiply()

    def similarities(self, rows: Ints, senses: Ints) -> Floats:
        """A line of `measures` for each pair of a row and a sense."""
        found = np.zeros((len(self.measures), len(rows)), np.float32)
        layers = self._search.starts.searchsorted(senses, "right") - 1
        for layer, start in enumerate(self._search.starts[:-1]):
            pairs = np.flatnonzero(layers == layer)
            own_rows, own_senses = rows[pairs], senses[pairs] - start
            for line, places in enumerate(self._lines, 2):
                has = places[own_rows] >= 0
                found[line, pairs[has]] = self._products[layer][places[own_rows[has]], own_senses[has]] / SCALE**2
            for line, (name, (numbers, weights)) in enumerate(self._query_tokens.items(), 2 + len(self.vectors)):
                has = self._shares[name][own_rows] > 0
                index = self._search.indexes[name][layer]
                found[line, pairs[has]] = index.cosines(numbers[layer], weights, own_rows[has], own_senses[has])
        for cosines, name in zip(found[2:], self._shares, strict=True):
            found[OVERALL] += cosines * self._shares[name][rows]
            found[MEANING] += cosines * self._meaning_shares[name][rows]
        return found.T

    def nearest(self, count: int) -> Nearest:
        """At most `count` senses from each kind of search in each layer. Gaps are `UNUSABLE`."""
        found = [
            np.where(senses < 0, -1, senses + start)
            for layer, start in enumerate(self._search.starts[:-1])
            for senses in (*self._by_vectors(layer, count), *self._by_tokens(layer, 2 * count))
        ]
        senses = np.sort(np.concatenate([np.full((len(self._cases), 1), -1), *found], axis=1))
        rows, places = np.nonzero(np.diff(senses, axis=1, prepend=-1))
        is_hidden = occurrences(pack(*self.hidden), pack(rows, senses[rows, places])) > 0
        visible = self._search.is_usable[senses[rows, places]] & ~is_hidden
        rows, places = rows[visible], places[visible]
        similarities = np.zeros((*senses.shape, len(self.measures)), np.float32)
        similarities[:, :, [OVERALL, MEANING]] = UNUSABLE
        similarities[rows, places] = self.similarities(rows, senses[rows, places])
        return Nearest(np.maximum(senses, 0), similarities)

    def recognised(self, nearest: Nearest) -> Array:
        """For each row, whether its similarities mean anything: even a nonsense word has nearest senses."""
        is_near = {name: has_any(nearest.similarities[:, :, line] > 0) for line, name in enumerate(self.measures)}
        telling = [is_near[name] for name in self._query_tokens if name not in _MATCHED_BY_NONSENSE]
        grounded = reduce(np.logical_or, telling, np.zeros(len(self._cases), bool))
        if (embeddings := self._search.embeddings) and self.vectors:
            for row in np.flatnonzero(~grounded & self.vectors["embedding"].any(axis=1)).tolist():
                query = self._cases[row].query
                has_meaning = HAN.search(query.definition or "") or content_stems(query.definition or "")
                grounded[row] = bool(has_meaning) or embeddings.vectors.recognises(query.word)
        return np.asarray(grounded & is_near["overall"])

    def _weigh(self, name: str, tokens: Array) -> _QueryTokens:
        indexes = self._search.indexes[name]
        squares = indexes[0].idf(tokens) ** 2
        weights = squares / np.sqrt(np.maximum(squares.sum(axis=1, keepdims=True), 1e-12))
        return _QueryTokens([index.numbers(tokens) for index in indexes], weights)

    def _multiply(self) -> tuple[Sequence[Ints], list[Floats]]:
        """For each kind of vector, each row's line in the products, or -1; and the products with each layer."""
        if not (self.vectors and (embeddings := self._search.embeddings)):
            return [], []
        # All kinds at once, since each product reads the whole layer from memory.
        vectors = np.stack(list(self.vectors.values()))
        has = has_any(vectors)
        products = [embeddings.products(vectors[has], layer) for layer in range(len(self._search.layers))]
        return list(np.where(has, has.cumsum().reshape(has.shape) - 1, -1)), products

    def _by_vectors(self, layer: int, count: int) -> list[Ints]:
        if not (self._products and len(self._products[layer])):
            return []
        best = top(self._products[layer], min(count, len(self._search.layers[layer])))
        return [np.where(places[:, None] < 0, -1, best[places]) for places in self._lines]

    def _by_tokens(self, layer: int, count: int) -> list[Ints]:
        parts = [
            self._search.indexes[name][layer].search(numbers[layer], weights * self._shares[name][:, None])
            for name, (numbers, weights) in self._query_tokens.items()
        ]
        if not parts:
            return []
        total = summed(parts)
        rows, size = Ragged(total.indptr, total.indices).owners, len(self._cases)
        scores, senses = (padded(rows, each, size, 0, count) for each in (total.data, total.indices + 1))
        return [best_labels(scores, senses, count) - 1]


def _shares(weights: dict[str, Array]) -> dict[str, Floats]:
    total = np.maximum(sum(weights.values()), 1e-6)
    return {name: (own / total).astype(np.float32) for name, own in weights.items()}
