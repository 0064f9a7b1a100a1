"""The annotations of a lexicon and of the other language's, as arrays: their sememes, paths and edges.

Senses are numbered as in the lexicon, and those of the other language follow. A *part* is anything that an annotation
may have or lack: a label, a path from the root, an edge, or its whole shape. Labels come first, sememes first of all.
"""

from bisect import bisect
from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from sfcw.languages import Pos
from sfcw.lexicon import Lexicon
from sfcw.resources import Resource, catalogue, open_index
from sfcw.scorers.arrays import Array, Ints, Ragged
from sfcw.sememes import Node, Tree, parse_kdml
from sfcw.sememes.tree import REFERENCES
from sfcw.storage.index import Index, IndexWriter

Keys = NDArray[np.uint64]

POS_NUMBERS: dict[Pos | None, int] = {pos: number for number, pos in enumerate((*get_args(Pos), None))}
NO_PATH = np.zeros(1, np.uint64)

_FEWEST_BORROWED_TREES = 500
"""A lexicon of sets needs this many trees beside it to grow its own. With fewer, they could not hold its sememes."""


def path_key(above: Keys, labels: Array) -> Keys:
    """A hash of the path that goes on from `above` to each label."""
    mixed = (above * np.uint64(0x9E3779B97F4A7C15) + (labels + 1).astype(np.uint64)) * np.uint64(0xD6E8FEB86659FD93)
    return np.asarray(mixed ^ (mixed >> np.uint64(32)))


def edge_key(parents: Array, children: Array) -> Keys:
    return path_key(path_key(NO_PATH + np.uint64(1), parents), children)


def shape_key(owners: Ints, paths: Keys, count: int) -> Keys:
    """A hash of each owner's paths. Trees that differ only in roles and order have the same one."""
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
        indexes = [
            layer.derived_index(catalogue.TREE_PARTS, None, None, partial(_compile, layer)) for layer in self._layers
        ]
        names = [index.value("labels", list[str]) for index in indexes]
        self.sememes = list(dict.fromkeys(name for own in names for name in own if name not in REFERENCES))
        self.labels = [*self.sememes, *sorted(REFERENCES)]
        self.number_of = {label: number for number, label in enumerate(self.labels)}
        self._starts = np.cumsum([0, *(len(index.array("is_tree")) for index in indexes)]).tolist()
        self.empty = self._starts[-1]
        """The number of one more annotation, which has no sememes and fills gaps."""
        self.is_tree: Array = np.concatenate([*(index.array("is_tree") for index in indexes), [False]])
        of_senses = [index.array("of_sense") + start for index, start in zip(indexes, self._starts, strict=False)]
        self.of_sense: Ints = np.concatenate(of_senses)
        self.pos_of: Ints = np.concatenate([index.array("pos_of") for index in indexes])
        self.own_senses = len(lexicon)
        self.is_usable = np.ones(len(self.of_sense), bool)
        for each, start in zip(self._lexicons, (0, len(lexicon)), strict=False):
            self.is_usable[np.array(each.wordless, np.intp) + start] = False

        self.grows_trees = lexicon.has_trees or self.is_tree[self.of_sense].sum() >= _FEWEST_BORROWED_TREES
        self.has_shape = self.is_tree if self.grows_trees else ~self.is_tree
        """Whether an annotation is of the kind that is being predicted."""
        self._read_parts(self.derived_index(catalogue.PARTS, partial(self._compile_parts, indexes, names)))
        self.edges = lru_cache(1 << 14)(self._edges)

    def kdml(self, annotation: int) -> str | None:
        layer = bisect(self._starts, annotation) - 1
        return self._layers[layer].annotations[annotation - self._starts[layer]].kdml

    def word(self, sense: int) -> str:
        is_other = sense >= self.own_senses
        return self._lexicons[is_other].senses[sense - is_other * self.own_senses].words[0]

    def derived_index(self, resource: Resource, build: Callable[[IndexWriter], None]) -> Index:
        """An index of something computed from these annotations, rebuilt when either lexicon changes."""
        sources = {layer.names[0] for layer in self._layers}
        if len(sources) > 1 and any(each.has_users_file for each in self._lexicons):
            # On disk, each small file of the user's would cost as much as all the other sources.
            return Index.in_memory(build)
        identity, version = [each.identity for each in self._lexicons], [each.version for each in self._lexicons]
        return open_index(resource, identity, version, build, announce=False)

    def _joined_nodes(self, indexes: Sequence[Index], names: Sequence[list[str]]) -> Nodes:
        """The layers' nodes end to end, with each layer's own label numbers turned into the common ones."""
        labels: list[Ragged] = []
        parents: list[Ints] = []
        for index, own in zip(indexes, names, strict=True):
            local, above = Ragged.read(index, "labels"), index.array("parents")
            labels.append(local._replace(items=np.array([self.number_of[name] for name in own])[local.items]))
            parents.append(np.where(above < 0, -1, above + sum(map(len, parents))))
        return Nodes(Ragged.joined([*labels, Ragged.of([()])]), np.concatenate(parents))

    def _read_parts(self, index: Index) -> None:
        self.nodes = Nodes(Ragged.read(index, "labels"), index.array("parents"))
        self.paths: Keys = index.array("paths")
        self.part_keys: Keys = index.array("part_keys")
        self.no_part = len(self.labels) + len(self.part_keys)
        self.sememes_of, self.parts_of = Ragged.read(index, "sememes_of"), Ragged.read(index, "parts_of")
        self.sizes = self.sememes_of.lengths

    def _compile_parts(self, indexes: Sequence[Index], names: Sequence[list[str]], writer: IndexWriter) -> None:
        labels, parents = nodes = self._joined_nodes(indexes, names)
        owners, count, paths = labels.owners, self.empty + 1, nodes.paths()[0]
        shaped, is_child, is_sememe = self.has_shape[owners], parents >= 0, labels.items < len(self.sememes)
        shapes = shape_key(owners, paths, count)
        edges = edge_key(labels.items[parents[is_child]], labels.items[is_child])
        keys = np.concatenate([paths[shaped], edges, shapes[self.has_shape]])
        part_keys, numbers = np.unique(keys, return_inverse=True)
        holders = np.concatenate([owners, owners[shaped], owners[is_child], np.flatnonzero(self.has_shape)])
        parts = np.concatenate([labels.items, len(self.labels) + numbers])
        labels.write(writer, "labels", np.intp)
        writer.array("parents", parents)
        writer.array("paths", paths)
        writer.array("part_keys", part_keys)
        Ragged.distinct(owners[is_sememe], labels.items[is_sememe], count).write(writer, "sememes_of", np.intp)
        Ragged.distinct(holders, parts, count).write(writer, "parts_of", np.intp)

    def _edges(self, annotation: int) -> dict[tuple[str, str], Node]:
        """Its nodes below the roots, by their parent's label and their own."""
        kdml = None if annotation == self.empty else self.kdml(annotation)
        nodes = [node for root in parse_kdml(kdml).roots for _, node in root.walk()] if kdml else []
        return {(node.label, child.label): child for node in nodes for child in node.children}


def _compile(layer: Lexicon, writer: IndexWriter) -> None:
    annotations, number_of = list(layer.annotations), dict[str, int]()
    nodes = Nodes.of([parse_kdml(kdml) if kdml else Tree.flat(names) for kdml, names in annotations], number_of)
    nodes.labels.write(writer, "labels")
    writer.value("labels", list(number_of))
    writer.array("parents", nodes.parents)
    writer.array("is_tree", np.array([bool(kdml) for kdml, _ in annotations]))
    writer.array("of_sense", np.array(layer.annotation_of, np.intp))
    writer.array("pos_of", np.array([POS_NUMBERS[pos] for pos in layer.pos_of], np.intp))
