"""The sememes that go with the row's tokens, and with its embedding, in the lexicon's first layer.

A hidden sense's own part in these statistics is taken out again.
"""

from functools import cache, cached_property

import numpy as np
from scipy.sparse import csr_array

from sfcw.resources import catalogue
from sfcw.scorers.arrays import Array, Ints, Ragged, has_any, maxima, occurrences, pack
from sfcw.scorers.fusion.batch import Batch, FusionData
from sfcw.scorers.fusion.evidence.base import EvidenceGroup
from sfcw.scorers.search.channels import Channel
from sfcw.scorers.search.embeddings import SCALE, quantised
from sfcw.storage.index import IndexWriter
from sfcw.vectors.base import Floats

_SMOOTHING = 1.5
_MIN_ASSOCIATION = 0.02
"""A weaker association is not kept."""
_RIDGE = 1.0
_INVERSE_GRAIN = 2.0**24


class AssociationEvidence(EvidenceGroup):
    def __init__(self, data: FusionData) -> None:
        super().__init__(data)
        self._base = self.search.layers[0]
        self._together = cache(self._open_together)

    def prepare(self) -> None:
        if self.search.embeddings:
            _ = self._regression
        for channel in self.search.channels:
            self._together(channel)

    def scores(self, batch: Batch) -> dict[str, Array]:
        comparison = batch.comparison
        rows, senses = (each[comparison.hidden[1] < len(self._base)] for each in comparison.hidden)
        scores: dict[str, Array] = {}
        for channel in self.search.channels:
            best, mean = self._associate(channel, comparison.tokens[channel.name], rows, senses)
            scores |= {f"best by {channel.name}": best, f"mean by {channel.name}": mean}
        for name, vectors in comparison.vectors.items():
            scores[f"regression on {name}"] = self._regress(vectors, rows, senses)
        return scores

    def _associate(self, channel: Channel, tokens: Array, hidden_rows: Ints, hidden: Ints) -> tuple[Array, Array]:
        """How often a sense with one of the row's tokens has each sememe: at most, and on average."""
        index, (together, counts) = self.search.indexes[channel.name][0], self._together(channel)
        width, idf = len(self.annotations.sememes), index.idf(tokens)
        rows, numbers, idf = idf.nonzero()[0], index.numbers(tokens[idf > 0]), idf[idf > 0]
        asked = pack(rows, numbers)
        held = pack(hidden_rows[:, None], index.of_senses[hidden])
        totals = index.frequencies(numbers) - occurrences(np.sort(held, axis=None), asked)
        places, owners = together.places(numbers)
        sememes = together.items[places]
        held_sememes, holders = self.annotations.sememes_of.take(self.annotations.of_sense[hidden])
        held_pairs = np.sort(held[holders] * width + held_sememes[:, None], axis=None)
        hidden_counts = occurrences(held_pairs, asked[owners] * width + sememes)
        chances = (counts[places] - hidden_counts) / (totals + _SMOOTHING)[owners]
        chances[chances < _MIN_ASSOCIATION] = 0
        # A token that only hidden senses have must weigh nothing, just as an unknown one does.
        weights = idf * (totals > 0)
        weights /= np.bincount(rows, weights).clip(1e-6)[rows].astype(np.float32)
        cells, size = rows[owners] * width + sememes, len(tokens) * width
        best = maxima(cells, chances.astype(np.float32), size)
        return best.reshape(-1, width), np.bincount(cells, chances * weights[owners], size).reshape(-1, width)

    def _regress(self, vectors: Floats, hidden_rows: Ints, hidden: Ints) -> Floats:
        """A ridge regression from embeddings to sememes, less each hidden sense by the Sherman-Morrison formula."""
        assert self.search.embeddings
        directions, lengths, inverse = self._regression
        scores, has = np.zeros((len(vectors), len(self.annotations.sememes)), np.float32), has_any(vectors)
        scores[has, : len(lengths)] = vectors[has] @ directions.T * lengths
        hidden_rows, hidden = hidden_rows[has[hidden_rows]], hidden[has[hidden_rows]]
        own = self.search.embeddings.layers[0][hidden]
        pulls = own @ inverse
        leverage = (pulls * vectors[hidden_rows]).sum(axis=1) / (_INVERSE_GRAIN * SCALE**2 - (pulls * own).sum(axis=1))
        residuals = self._has_sememes[hidden].toarray() - own @ directions.T * lengths
        of_rows = Ragged.grouped(hidden_rows, np.arange(len(hidden)), len(vectors))
        scores[:, : len(lengths)] -= of_rows.matrix(len(hidden), leverage.astype(np.float32)) @ residuals
        return scores

    @cached_property
    def _has_sememes(self) -> csr_array:
        """Which sememes each sense of the first layer has. That layer's sememes have the first numbers."""
        sememes, senses = self.annotations.sememes_of.take(self.annotations.of_sense[: len(self._base)])
        return Ragged(senses.searchsorted(np.arange(len(self._base) + 1)), sememes).matrix(sememes.max() + 1)

    def _open_together(self, channel: Channel) -> tuple[Ragged, Array]:
        """For each token, the sememes of the senses that have it, and how many senses those are."""

        def build(writer: IndexWriter) -> None:
            postings = self.search.indexes[channel.name][0].postings
            counts = (postings.matrix(len(self._base)) @ self._has_sememes).tocoo()
            kept = counts.data >= _MIN_ASSOCIATION * postings.lengths[counts.row]
            Ragged.grouped(counts.row[kept], counts.col[kept], counts.shape[0]).write(writer, "sememes")
            writer.array("counts", counts.data[kept])

        index = self.search.channel_index(self._base, channel, catalogue.ASSOCIATIONS, build)
        return Ragged.read(index, "sememes"), index.array("counts")

    @cached_property
    def _regression(self) -> tuple[Floats, Floats, Array]:
        embeddings = self.search.embeddings
        assert embeddings

        def build(writer: IndexWriter) -> None:
            senses = embeddings.layers[0] / np.float32(SCALE)
            inverse = np.linalg.inv(senses.T @ senses + _RIDGE * np.eye(senses.shape[1]))
            coefficients = (self._has_sememes.T @ senses) @ inverse
            writer.array("directions", quantised(coefficients))
            writer.array("lengths", (np.linalg.norm(coefficients, axis=1) / SCALE**2).astype(np.float32))
            writer.array("inverse", np.rint(inverse * _INVERSE_GRAIN))

        vectors = embeddings.vectors
        index = self._base.derived_index(catalogue.REGRESSION, vectors.name, vectors.version, build)
        return index.array("directions"), index.array("lengths"), index.array("inverse")
