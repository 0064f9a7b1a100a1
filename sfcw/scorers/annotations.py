"""The annotations of a lexicon and of the other language's, as arrays: their sememes, paths, edges and counts.

Senses are numbered as in the lexicon, and those of the other language follow. A *part* is anything that an annotation
may have or lack: a label, a path from the root, an edge, or its whole shape. Labels come first, sememes first of all.
"""

from bisect import bisect
from collections.abc import Sequence
from functools import cached_property, lru_cache, partial
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from sfcw.languages import Pos
from sfcw.lexicon import Lexicon
from sfcw.scorers.arrays import Array, Ints, Ragged, find, pack, ranks, unpack
from sfcw.sememes import Node, Tree, parse_kdml
from sfcw.sememes.tree import REFERENCES
from sfcw.storage.index import IndexWriter

Keys = NDArray[np.uint64]

POS_NUMBERS: dict[Pos | None, int] = {pos: number for number, pos in enumerate((*get_args(Pos), None))}
NO_PATH = np.zeros(1, np.uint64)

_FEWEST_BORROWED_TREES = 500
"""A lexicon of sets needs this many trees beside it to grow its own. With fewer, they could not hold its sememes."""
_TREES_A_SET, _SENSES_A_TREE = 16, 2


def path_key(above: Keys, labels: Array) -> Keys:
    """A hash of the path that goes on from `above` to each label."""
    mixed = (above * np.uint64(0x9E3779B97F4A7C15) + (labels + 1).astype(np.uint64)) * np.uint64(0xD6E8FEB86659FD93)
    return np.asarray(mixed ^ (mixed >> np.uint64(32)))


def edge_key(parents: Array, children: Array) -> Keys:
    return path_key(path_key(NO_PATH + np.uint64(1), parents), children)


def shape_key(owners: Ints, paths: Keys, count: int) -> Keys:
    """The same for trees that differ only in roles and order."""
    total = np.ones(count, np.uint64)
    np.add.at(total, owners, paths)
    return total


class Nodes(NamedTuple):
    """Trees end to end, with one node for each distinct path. A set is a row of bare roots."""

    labels: Ragged
    parents: Ints
    """Each node's parent among all the nodes, or -1."""

    @classmethod
    def of(cls, trees: Sequence[Tree], number_of: dict[str, int]) -> "Nodes":
        """Labels that `number_of` lacks are added to it."""
        labels: list[list[int]] = []
        parents: list[int] = []
        for tree in trees:
            places = {path: place for place, path in enumerate(dict.fromkeys(tree.paths), len(parents))}
            labels.append([number_of.setdefault(path[-1], len(number_of)) for path in places])
            parents += [places.get(path[:-1], -1) for path in places]
        return cls(Ragged.of(labels), np.array(parents, np.intp))

    def paths(self) -> tuple[Keys, Ints]:
        """Each node's `path_key`, and its depth from 1."""
        labels = self.labels.items
        keys, depths, deeper = path_key(NO_PATH, labels), np.ones(len(labels), np.intp), self.parents >= 0
        while deeper.any():
            keys[deeper], depths = path_key(keys[self.parents[deeper]], labels[deeper]), depths + deeper
            deeper = deeper & deeper[self.parents]
        return keys, depths


class Annotations:
    def __init__(self, lexicon: Lexicon, other: Lexicon | None = None) -> None:
        self._lexicons = [lexicon, *([other] if other else [])]
        self._layers = [layer for each in self._lexicons for layer in each.layers]
        indexes = [layer.derived_index("the sememes", "nodes", 1, partial(_compile, layer)) for layer in self._layers]
        names = [index.value("labels", list[str]) for index in indexes]
        self.sememes = list(dict.fromkeys(name for own in names for name in own if name not in REFERENCES))
        self.labels = [*self.sememes, *sorted(REFERENCES)]
        self.number_of = {label: number for number, label in enumerate(self.labels)}

        labels: list[Ragged] = []
        parents: list[Ints] = []
        for index, own in zip(indexes, names, strict=True):
            local, above = Ragged.read(index, "labels"), index.array("parents")
            labels.append(local._replace(items=np.array([self.number_of[name] for name in own])[local.items]))
            parents.append(np.where(above < 0, -1, above + sum(map(len, parents))))
        # The last annotation is empty, and fills gaps.
        self.nodes = Nodes(Ragged.joined([*labels, Ragged.of([()])]), np.concatenate(parents))
        self.paths = self.nodes.paths()[0]
        self._starts = np.cumsum([0, *(len(each.starts) - 1 for each in labels)]).tolist()
        self.empty = self._starts[-1]
        self.is_tree: Array = np.concatenate([*(index.array("is_tree") for index in indexes), [False]])
        self.of_sense: Ints = np.concatenate(
            [i.array("of_sense") + at for i, at in zip(indexes, self._starts, strict=False)]
        )
        self.pos_of: Ints = np.concatenate([index.array("pos_of") for index in indexes])
        self.own_senses = len(lexicon)
        self.is_usable = np.ones(len(self.of_sense), bool)
        for each, start in zip(self._lexicons, (0, len(lexicon)), strict=False):
            self.is_usable[np.array(each.wordless, np.intp) + start] = False

        self.grows_trees = lexicon.has_trees or self.is_tree[self.of_sense].sum() >= _FEWEST_BORROWED_TREES
        self.has_shape = self.is_tree if self.grows_trees else ~self.is_tree
        """Whether an annotation is of the kind that is being predicted."""
        self._number_parts()
        self._count_parts()
        self.edges = lru_cache(1 << 14)(self._edges)
        self.as_child = lru_cache(1 << 12)(self._as_child)

    def part(self, keys: Keys) -> Ints:
        """The parts with these keys. One that no annotation has is `no_part`."""
        return len(self.labels) + find(self._keys, keys)

    def kdml(self, annotation: int) -> str | None:
        layer = bisect(self._starts, annotation) - 1
        return self._layers[layer].annotations[annotation - self._starts[layer]].kdml

    def word(self, sense: int) -> str:
        is_other = sense >= self.own_senses
        return self._lexicons[is_other].senses[sense - is_other * self.own_senses].words[0]

    @cached_property
    def tree_with_set(self) -> Ints:
        """For each set, the commonest tree that has exactly its sememes. Any other annotation stands for itself."""
        keys = shape_key(self.sememes_of.owners, path_key(NO_PATH, self.sememes_of.items), self.empty + 1)
        trees = np.flatnonzero(self.is_tree & self.has_shape & (self.uses > 0))
        trees = trees[np.argsort(-self.uses[trees], kind="stable")]
        distinct, firsts = np.unique(keys[trees], return_index=True)
        found = np.append(trees[firsts], -1)[find(distinct, keys)]
        return np.where(self.is_tree | (found < 0), np.arange(len(keys)), found)

    def trees_within(self, senses: Ints) -> tuple[Ints, Ints, Array]:
        """Senses with the largest trees that fit inside these senses' sets; whose set; and how much of it they fill."""
        sets, sizes = self.of_sense[senses], self.sizes
        sememes, owners = self.sememes_of.take(sets)
        has = np.zeros((len(sets), len(self.sememes)), bool)
        has[owners, sememes] = True
        trees, which = self._trees_by_rarest.take(sememes)
        owners = owners[which]
        needed, which = self.sememes_of.take(trees)
        fits = (np.bincount(which, has[owners[which], needed], len(trees)) == sizes[trees]) & ~self.is_tree[
            sets[owners]
        ]
        trees, owners = trees[fits], owners[fits]
        largest = ranks(owners, sizes[trees]) < _TREES_A_SET
        trees, owners = trees[largest], owners[largest]
        found, which = self._senses_with.take(trees, _SENSES_A_TREE)
        return found, owners[which], (sizes[trees] / sizes[sets[owners]])[which]

    @cached_property
    def commonest_with(self) -> Ints:
        """For each part, the commonest annotation of the predicted kind that has it."""
        owners, best = self.parts_of.owners, np.full(self.no_part + 1, self.empty)
        np.maximum.at(best, self.parts_of.items, pack((self.uses * self.has_shape)[owners], owners))
        return unpack(best)[1]

    def _number_parts(self) -> None:
        (labels, parents), count = self.nodes, self.empty + 1
        owners = labels.owners
        shaped, is_child, is_sememe = self.has_shape[owners], parents >= 0, labels.items < len(self.sememes)
        self.shapes = shape_key(owners, self.paths, count)
        edges = edge_key(labels.items[parents[is_child]], labels.items[is_child])
        keys = np.concatenate([self.paths[shaped], edges, self.shapes[self.has_shape]])
        self._keys, numbers = np.unique(keys, return_inverse=True)
        self.no_part = len(self.labels) + len(self._keys)
        self.sememes_of = _distinct(owners[is_sememe], labels.items[is_sememe], count)
        self.sizes = self.sememes_of.lengths
        holders = np.concatenate([owners, owners[shaped], owners[is_child], np.flatnonzero(self.has_shape)])
        self.parts_of = _distinct(holders, np.concatenate([labels.items, len(self.labels) + numbers]), count)

    def _count_parts(self) -> None:
        annotations, count, kinds = self.of_sense[self.is_usable], self.empty + 1, len(POS_NUMBERS)
        by_pos = np.bincount(annotations * kinds + self.pos_of[self.is_usable], minlength=count * kinds).reshape(
            -1, kinds
        )
        self.uses: Ints = by_pos.sum(axis=1)
        """How many senses have each annotation."""
        own = np.bincount(self.of_sense[: self.own_senses], self.is_usable[: self.own_senses], count)
        holders = self.parts_of.matrix(self.no_part + 1).T
        self.counts: Array = holders @ np.column_stack([by_pos * self.has_shape[:, None], own, self.uses])
        """How many senses have each part: with a shape, in each part of speech; in this language; and in all."""

    @cached_property
    def _trees_by_rarest(self) -> Ragged:
        sememes = self.sememes_of
        rarest = np.full(self.empty + 1, np.iinfo(np.intp).max)
        np.minimum.at(rarest, sememes.owners, pack(self.counts[sememes.items, -1], sememes.items))
        trees = np.flatnonzero(self.is_tree & (self.uses > 0))
        return Ragged.grouped(unpack(rarest[trees])[1], trees, len(self.sememes))

    @cached_property
    def _senses_with(self) -> Ragged:
        senses = np.flatnonzero(self.is_usable & self.is_tree[self.of_sense])
        return Ragged.grouped(self.of_sense[senses], senses, self.empty + 1)

    def _edges(self, annotation: int) -> dict[tuple[str, str], Node]:
        """Its nodes but the roots, by their parent's label and their own."""
        kdml = None if annotation == self.empty else self.kdml(annotation)
        nodes = [node for root in parse_kdml(kdml).roots for _, node in root.walk()] if kdml else []
        return {(node.label, child.label): child for node in nodes for child in node.children}

    def _as_child(self, label: int) -> Node | None:
        """The label with its role, in the commonest tree that has it below the root."""
        holders = self.nodes.labels.starts.searchsorted(
            np.flatnonzero((self.nodes.labels.items == label) & (self.nodes.parents >= 0)), "right"
        )
        edges = self.edges(int(holders[self.uses[holders - 1].argmax()]) - 1) if len(holders) else {}
        return next((node for node in edges.values() if node.label == self.labels[label]), None)


def _distinct(owners: Ints, items: Ints, count: int) -> Ragged:
    pairs = np.sort(pack(owners, items))
    owners, items = unpack(pairs[np.diff(pairs, prepend=-1) > 0])
    return Ragged(owners.searchsorted(np.arange(count + 1)), items)


def _compile(layer: Lexicon, writer: IndexWriter) -> None:
    annotations, number_of = list(layer.annotations), dict[str, int]()
    nodes = Nodes.of([parse_kdml(kdml) if kdml else Tree.flat(names) for kdml, names in annotations], number_of)
    nodes.labels.write(writer, "labels")
    writer.value("labels", list(number_of))
    writer.array("parents", nodes.parents)
    writer.array("is_tree", np.array([bool(kdml) for kdml, _ in annotations]))
    writer.array("of_sense", np.array(layer.annotation_of, np.intp))
    writer.array("pos_of", np.array([POS_NUMBERS[pos] for pos in layer.pos_of], np.intp))
