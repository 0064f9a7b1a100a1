"""What annotations are made of, numbered and counted: sememes first, then paths, edges, roles and whole trees."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, get_args

import numpy as np

from sfcw.languages import Pos
from sfcw.lexicon import Lexicon
from sfcw.scorers.space.arrays import Array, Ints, Ragged
from sfcw.sememes import Node, Tree
from sfcw.sememes.tree import Path
from sfcw.storage.index import IndexWriter

if TYPE_CHECKING:
    from scipy import sparse

POS_NUMBERS: dict[Pos | None, int] = {pos: number for number, pos in enumerate((*get_args(Pos), None))}


def path_trait(path: Path) -> str:
    return "/" + "\n".join(path)


def edge_trait(parent: str, child: str) -> str:
    return f">{parent}\n{child}"


def role_trait(parent: str, child: Node) -> str:
    return f"={parent}\n{child.label}\n{child.role or ''}\n{child.quoted:d}"


def whole_trait(paths: Iterable[Path]) -> str:
    """The same for trees that differ only in roles and order."""
    return "#" + "\t".join(sorted({"\n".join(path) for path in paths}))


class Traits:
    def __init__(self, lexicon: Lexicon) -> None:
        self._index = lexicon.derived_index("the sememes", "traits", None, lambda writer: _compile(lexicon, writer))
        self.sememes = self._index.value("sememes", list[str])
        self.annotation_of: Ints = self._index.array("annotation_of")
        self.pos_of: Ints = self._index.array("pos_of")
        self.sememes_of = Ragged.read(self._index, "sememes_of")
        self.traits_of = Ragged.read(self._index, "traits_of")
        self.counts: Array = self._index.array("counts")
        """How many senses of each part of speech have each trait. The last row, of zeros, is for a trait none has."""
        self.paths_of = self._index.records("paths_of", tuple[Path, ...])
        self.root_of: Ints = self._index.array("root_of")
        """For each sememe, the trait of being a root."""

    @cached_property
    def numbers(self) -> dict[str, int]:
        return self._index.value("numbers", dict[str, int])

    @cached_property
    def roles(self) -> dict[str, list[tuple[int, str | None, bool]]]:
        """By edge, or by label alone: each role's trait, the role, and whether it is quoted. Commonest first."""
        return self._index.value("roles", dict[str, list[tuple[int, str | None, bool]]])

    @cached_property
    def matrix(self) -> "sparse.csr_array":
        """Which sense has which sememe."""
        return self.sememes_of.as_matrix(len(self.sememes))[self.annotation_of]

    @cached_property
    def together(self) -> Array:
        """How many senses have each pair of sememes."""
        return np.asarray((self.matrix.T @ self.matrix).toarray())

    def vote(self, senses: Ints, weights: Array) -> Array:
        """For each sememe, the total weight of the senses that have it."""
        sememes, owners = self.sememes_of.take(self.annotation_of[senses])
        return np.bincount(sememes, weights[owners], len(self.sememes))


def _traits(tree: Tree) -> Iterator[str]:
    for path, node in (step for root in tree.roots for step in root.walk()):
        yield path_trait(path)
        for child in node.children:
            yield edge_trait(node.label, child.label)
            yield role_trait(node.label, child)


def _compile(lexicon: Lexicon, writer: IndexWriter) -> None:
    annotations = list(lexicon.annotations)
    sememes = list(dict.fromkeys(sememe for annotation in annotations for sememe in annotation.sememes))
    numbers = {sememe: number for number, sememe in enumerate(sememes)}
    rows, paths_of = [], []
    for number, (kdml, own) in enumerate(annotations):
        tree = lexicon.tree(number)
        paths_of.append(tree.paths)
        names = [*own, whole_trait(paths_of[-1]), *(_traits(tree) if kdml else ())]
        rows.append([numbers.setdefault(name, len(numbers)) for name in dict.fromkeys(names)])
    traits_of, annotation_of = Ragged.of(rows), np.array(lexicon.annotation_of, np.intp)
    pos_of = np.array([POS_NUMBERS[pos] for pos in lexicon.pos_of], np.intp)
    counts = np.zeros((len(numbers) + 1, len(POS_NUMBERS)), np.float32)
    traits, senses = traits_of.take(annotation_of)
    np.add.at(counts, (traits, pos_of[senses]), 1)
    writer.records("paths_of", paths_of)
    writer.value("sememes", sememes)
    writer.value("numbers", numbers)
    writer.value("roles", _roles(numbers, counts.sum(axis=1).tolist()))
    writer.array("annotation_of", annotation_of)
    writer.array("pos_of", pos_of)
    writer.array("counts", counts)
    writer.array("root_of", np.array([numbers.get(path_trait((sememe,)), -1) for sememe in sememes], np.intp))
    traits_of.write(writer, "traits_of")
    Ragged.of([numbers[sememe] for sememe in own] for _, own in annotations).write(writer, "sememes_of")


def _roles(numbers: dict[str, int], counts: list[float]) -> dict[str, list[tuple[int, str | None, bool]]]:
    roles: dict[str, list[tuple[int, str | None, bool]]] = {}
    for name in sorted((name for name in numbers if name.startswith("=")), key=lambda name: -counts[numbers[name]]):
        parent, child, role, quoted = name[1:].split("\n")
        use = (numbers[name], role or None, quoted == "1")
        roles.setdefault(edge_trait(parent, child), []).append(use)
        roles.setdefault(child, [use])
    return roles
