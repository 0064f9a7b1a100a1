"""The gold annotations of a batch of examples, and each network's labels."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from sfcw.scorers.annotations import Annotations, Nodes, path_key
from sfcw.scorers.arrays import Array, Ints, Ragged, find, pack, unpack
from sfcw.scorers.fusion.candidates import Candidates
from sfcw.scorers.fusion.growth import Branches
from sfcw.sememes import Tree, parse_kdml
from sfcw.vectors.base import Floats


class Gold(NamedTuple):
    sememes: Sequence[str]
    root: str | None = None
    """For a set whose main sememe is known."""
    kdml: str | None = None


class GoldLabels:
    """A label is NaN where an answer does not say, as a set does not say which is its root."""

    def __init__(self, answers: Sequence[Gold], known: Annotations) -> None:
        self._known, self._size = known, len(answers)
        # A sememe that the lexicon lacks gets a number that stands for no part.
        number_of = {name: known.no_part for answer in answers for name in answer.sememes} | known.number_of
        sememes = Ragged.of([number_of[name] for name in answer.sememes] for answer in answers)
        self._sizes = sememes.lengths
        self._sememes = np.sort(pack(sememes.owners, sememes.items)[sememes.items < known.no_part])
        trees = [parse_kdml(answer.kdml) if answer.kdml and known.grows_trees else Tree(()) for answer in answers]
        roots = (tree.root if tree.roots else answer.root for answer, tree in zip(answers, trees, strict=True))
        self._roots = np.array([number_of[root] if root and known.grows_trees else -1 for root in roots])
        nodes = Nodes.of(trees, number_of)
        paths, depths = nodes.paths()
        rows, self._node_counts = nodes.labels.owners, nodes.labels.lengths
        ones = np.ones(len(rows), np.float32)
        self.nodes = Branches(rows, nodes.labels.items, paths, depths, nodes.parents, rows.searchsorted(rows), ones)
        self._paths = np.sort(path_key(paths, rows))

    def of_neighbours(self, rows: Ints, annotations: Ints) -> Floats:
        sememes, owners = self._known.sememes_of.take(annotations)
        shared, sizes = np.bincount(owners, self._has(rows[owners], sememes), len(rows)), self._known.sizes[annotations]
        return _labels(2 * shared / (sizes + self._sizes[rows]), shared / sizes, shared / self._sizes[rows])

    def of_sememes(self, sememes: Ints) -> Floats:
        return self.of_finalists(sememes)[:, :1]

    def of_finalists(self, sememes: Ints) -> Floats:
        rows, sememes = np.arange(self._size).repeat(sememes.shape[1]), sememes.ravel()
        is_root = np.where(self._roots[rows] < 0, np.nan, sememes == self._roots[rows])
        labels = _labels(self._has(rows, sememes), is_root)
        labels[sememes == self._known.no_part] = np.nan
        return labels

    def of_branches(self, branches: Branches) -> Floats:
        return _labels(self._has_path(branches.rows, branches.paths))

    def of_candidates(self, candidates: Candidates) -> Floats:
        """Strict and set F1. With a root but no tree, Strict is taken for the set F1 if the root is right."""
        rows, owners, labels = candidates.rows, candidates.owners, candidates.labels
        holders, sememes = unpack(np.unique(pack(owners, labels)[labels < len(self._known.sememes)]))
        shared = np.bincount(holders, self._has(rows[holders], sememes), len(rows))
        set_f1 = 2 * shared / (np.bincount(holders, minlength=len(rows)) + self._sizes[rows])
        paths = np.bincount(owners, self._has_path(rows[owners], candidates.paths), len(rows))
        strict = 2 * paths / (np.bincount(owners) + self._node_counts[rows])
        by_root = set_f1 * (labels[owners.searchsorted(np.arange(len(rows)))] == self._roots[rows])
        unknown = np.nan if self._known.grows_trees else set_f1
        has_tree, has_root = self._node_counts[rows] > 0, self._roots[rows] >= 0
        return _labels(np.select([has_tree, has_root], [strict, by_root], unknown), set_f1)

    def _has(self, rows: Ints, sememes: Ints) -> Array:
        return np.asarray(find(self._sememes, pack(rows, sememes)) < len(self._sememes))

    def _has_path(self, rows: Ints, paths: Array) -> Array:
        return np.asarray(find(self._paths, path_key(paths, rows)) < len(self._paths))


def _labels(*columns: Array) -> Floats:
    return np.column_stack(columns).astype(np.float32)
