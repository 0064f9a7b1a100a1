"""Step 2: keeps each row's most promising annotations, and sums their votes for any part of a tree."""

from typing import NamedTuple

import numpy as np

from sfcw.scorers.arrays import Array, Ints, Ragged, find, pack, padded, pick, spanned, top, unpack
from sfcw.scorers.fusion.features import Features, share
from sfcw.scorers.fusion.retrieval import SIMILARITY, VOTE, Retrieved
from sfcw.scorers.fusion.visible import VisibleAnnotations
from sfcw.vectors.base import Floats

KEPT = 80

_RECALL_SHARE = 0.3
"""A set that merges a word's senses has a low F1, but may contain the answer, so recall counts too."""
_SHARPNESS = {"the best neighbours": 14, "good neighbours": 6}
_REFIT_SHARPNESS = 6
_SOFT_MAXIMUM = 20


class Neighbours(NamedTuple):
    """`KEPT` for each row, best first. Gaps hold the empty annotation."""

    annotations: Ints
    features: Features
    expected: Floats
    """Each one's F1, precision and recall against the answer, as the neighbour network expects them."""
    overview: Features
    visible: VisibleAnnotations

    @classmethod
    def keep(cls, retrieved: Retrieved, expected: Floats) -> "Neighbours":
        items, rows, overview = retrieved.neighbours
        size = len(overview.codes)
        scores = padded(rows, expected[:, 0] + np.float32(_RECALL_SHARE) * expected[:, 2], size, -1, KEPT)
        kept = pick(padded(rows, np.arange(len(rows)), size, -1, KEPT), top(scores, KEPT))
        columns = [n for n, name in enumerate(items.names) if name.startswith((VOTE, SIMILARITY))]
        codes = np.pad(items.codes, ((0, 1), (0, 0))).take(kept.ravel(), axis=0).take(columns, axis=1)
        annotations = np.append(retrieved.annotations, retrieved.visible.annotations.empty)[kept]
        features = Features(tuple([items.names[column] for column in columns]), codes)
        return cls(annotations, features, np.pad(expected, ((0, 1), (0, 0)))[kept], overview, retrieved.visible)


class PartVotes(NamedTuple):
    """The neighbours' votes for some parts of a tree."""

    features: Features
    pooled: Floats
    """For each part, the vote of the best neighbours, of all good ones, and of those that fit the likely sememes."""


class Votes:
    """Sums the kept neighbours' votes for any part. `refit` reweighs them once the sememes have chances."""

    def __init__(self, neighbours: Neighbours) -> None:
        self.neighbours, self.visible, self.known = neighbours, neighbours.visible, neighbours.visible.annotations
        self.size = len(neighbours.annotations)
        self._sizes = self.known.sizes[neighbours.annotations]
        parts, holders = self.known.parts_of.take(neighbours.annotations.ravel())
        # Sorted by row and part, with the neighbour's place in the lowest byte, so that `_holding` can search them.
        held = np.sort(pack(holders // KEPT, parts) << 8 | holders % KEPT)
        starts = np.flatnonzero(np.diff(held >> 8, prepend=-1))
        self._held = held[starts] >> 8
        self._holders = Ragged(np.append(starts, [len(held)] * 2), unpack(held >> 8)[0] * KEPT + (held & 255))
        """A list for each of `_held`, and last an empty one, which is the place that `find` gives any other part."""
        votes, by_measure = neighbours.features.starting_with(VOTE), neighbours.features.starting_with(SIMILARITY)
        self.sources, measures, similarities = votes.names, by_measure.names, by_measure.values
        self.by_source: Floats = votes.values * np.abs(votes.values)
        self._names = [f"{VOTE}{name}" for name in (*self.sources, *_SHARPNESS, "fitting neighbours")]
        self._names += [f"{SIMILARITY}{name}" for name in measures]
        self._names += ["best F1", "best precision", "best recall", "best fit"]
        self._to_maximise = np.concatenate([similarities / 1.5, neighbours.expected.reshape(-1, 3)], axis=1)
        self._by_expected_f1 = [
            self._softmax(sharpness * neighbours.expected[:, :, 0]) for sharpness in _SHARPNESS.values()
        ]
        self._set_fits(neighbours.expected[:, :, 0])

    def for_parts(self, rows: Ints, parts: Ints) -> PartVotes:
        holders, starts = self._holding(rows.ravel(), parts.ravel())
        sums = Ragged(starts, holders).matrix(len(self._matrix)) @ self._matrix
        end = len(self.sources) + len(self.pooled)
        pooled = sums[:, len(self.sources) : end].copy()
        # The logarithm of a sum of exponentials is close to their maximum, and comes from the same product.
        sums[:, :end], sums[:, end:] = share(sums[:, :end]), np.log1p(sums[:, end:]) * (1.5 / _SOFT_MAXIMUM)
        return PartVotes(Features.of(self._names, sums), pooled)

    def best_holder(self, rows: Ints, parts: Ints) -> Ints:
        """The best neighbour that has each part, or else the lexicon's commonest annotation with it."""
        holders, starts = self._holding(rows, parts)
        best = self.neighbours.annotations.ravel()[np.append(holders, 0)[starts[:-1]]]
        return np.where(np.diff(starts) > 0, best, self.visible.commonest_with(rows, parts))

    def for_sememes(self) -> Array:
        """The good neighbours' vote for every sememe."""
        sememes, holders = self.known.sememes_of.take(self.neighbours.annotations.ravel())
        width, weights = len(self.known.sememes), (self._by_expected_f1[0] + self._by_expected_f1[1]).ravel() / 2
        return np.bincount(holders // KEPT * width + sememes, weights[holders], self.size * width).reshape(-1, width)

    def masks(self, sememes: Ints) -> Array:
        """For each neighbour, a bit for each of its row's `sememes` that it has."""
        holders, starts = self._holding(np.arange(self.size).repeat(sememes.shape[1]), sememes.ravel())
        masks = np.zeros(self.size * KEPT, np.uint64)
        np.add.at(masks, holders, bits(np.arange(sememes.size) % sememes.shape[1]).repeat(np.diff(starts)))
        return masks.reshape(self.size, KEPT)

    def refit(self, sememes: Ints, chances: Floats) -> None:
        """Weighs each neighbour by the F1 that it should have, given the chances of its row's sememes."""
        holders, starts = self._holding(np.arange(self.size).repeat(sememes.shape[1]), sememes.ravel())
        held = np.bincount(holders, chances.ravel().repeat(np.diff(starts)), self.size * KEPT).reshape(self.size, KEPT)
        self._set_fits((2 * held / (self._sizes + chances.sum(axis=1, keepdims=True)).clip(1e-6)).astype(np.float32))

    def _set_fits(self, fits: Floats) -> None:
        self.fits = fits
        self.pooled = [
            *self._by_expected_f1,
            self._softmax(_REFIT_SHARPNESS * (fits + self.neighbours.expected[:, :, 0])),
        ]
        highest = np.expm1(_SOFT_MAXIMUM * np.column_stack([self._to_maximise, fits.ravel()]))
        self._matrix = np.column_stack([self.by_source, *(each.ravel() for each in self.pooled), highest])

    def _softmax(self, scores: Floats) -> Floats:
        weights = np.exp(scores) * (self._sizes > 0)
        return np.asarray(weights / weights.sum(axis=1, keepdims=True).clip(1e-6))

    def _holding(self, rows: Ints, parts: Ints) -> tuple[Ints, Ints]:
        """The neighbours that have each part, end to end, and where each part's begin."""
        lists = find(self._held, pack(rows, parts))
        firsts = self._holders.starts[lists]
        lengths = self._holders.starts[lists + 1] - firsts
        return self._holders.items[spanned(firsts, lengths)], np.concatenate([[0], lengths.cumsum()])


def bits(places: Ints) -> Array:
    """For each place, a number with only that bit set."""
    return np.asarray(np.uint64(1) << places.astype(np.uint64))
