"""The senses that are nearest to the row, by each measure."""

from collections.abc import Iterator

import numpy as np

from sfcw.scorers.arrays import Array, pick, top
from sfcw.scorers.fusion.batch import Batch
from sfcw.scorers.fusion.evidence.base import EvidenceGroup, Vote
from sfcw.scorers.search.comparison import MEANING, OVERALL
from sfcw.scorers.search.embeddings import SCALE

_FEW, _MANY, _REGRESSED = 16, 48, 36
_KERNEL_WIDTH, _KERNEL_NOISE = 1.5, 0.35


class NeighbourEvidence(EvidenceGroup):
    def votes(self, batch: Batch) -> Iterator[Vote]:
        senses, similarities = batch.nearest
        overall, meaning = (
            batch.closeness(np.arange(batch.size)[:, None], senses, similarities[:, :, each])
            for each in (OVERALL, MEANING)
        )

        def best(source: str, scores: Array, count: int, sharpness: float, of_meaning: bool = False) -> Vote:
            places = top(scores, count)
            is_found = pick(scores, places) > 0
            rows = is_found.nonzero()[0]
            return Vote(source, rows, pick(senses, places)[is_found], rows, sharpness=sharpness, of_meaning=of_meaning)

        is_near = similarities > 0
        yield best("nearest senses", (overall + 1) * is_near[:, :, OVERALL], _FEW, 25)
        yield best("near senses", (overall + 1) * is_near[:, :, OVERALL], _MANY, 8)
        yield best("nearest meanings", (meaning + 1) * is_near[:, :, MEANING], 2 * _FEW, 14, of_meaning=True)
        for column, measure in list(enumerate(batch.comparison.measures))[2:]:
            of_meaning, is_vector = measure in self.search.of_meaning, measure in batch.comparison.vectors
            closeness = meaning if of_meaning else overall
            scores = (similarities[:, :, column] + (0.1 if is_vector else 0.5) * closeness + 1) * is_near[:, :, column]
            yield best(f"nearest by {measure}", scores, _FEW, 12, of_meaning)
            if is_vector:
                yield self._regression(batch, measure, closeness)._replace(of_meaning=of_meaning)

    def _regression(self, batch: Batch, measure: str, closeness: Array) -> Vote:
        """Kernel ridge regression on the nearest senses. Unlike a vote, it does not count near twins twice."""
        assert self.search.embeddings
        rows = np.flatnonzero(batch.comparison.vectors[measure].any(axis=1))
        cosines = batch.nearest.similarities[rows, :, batch.comparison.measures.index(measure)]
        places = top(closeness[rows] + cosines, _REGRESSED)
        senses, is_usable = pick(batch.nearest.senses[rows], places), pick(closeness[rows], places) > -1
        vectors = self.search.embeddings.of_senses(senses)
        # In halves, since OpenBLAS gives a product of over 2**18 steps to threads, which stall on a busy machine.
        products = np.hstack([half @ vectors.transpose(0, 2, 1) for half in np.array_split(vectors, 2, axis=1)])
        kernel = np.exp(_KERNEL_WIDTH * (products / SCALE**2 - 1))
        kernel = kernel * (is_usable[:, None] & is_usable[:, :, None]) + _KERNEL_NOISE * np.eye(senses.shape[1])
        weights = np.linalg.solve(kernel, np.exp(_KERNEL_WIDTH * (pick(cosines, places) - 1))[:, :, None])[:, :, 0]
        rows = rows[is_usable.nonzero()[0]]
        return Vote(f"regression on {measure}", rows, senses[is_usable], np.arange(len(rows)), 1, weights[is_usable])
