"""Gives structure to sememes that have none, after the annotated trees that are most like them."""

import math
from collections.abc import Container, Iterable, Mapping
from functools import cache
from operator import itemgetter, xor
from typing import NamedTuple

from sfcw.grouping import grouped
from sfcw.sememes import Node, Tree, parse_kdml
from sfcw.sememes.tree import Path

CountedTree = tuple[str, tuple[str, ...], int]
"""A tree's KDML, its sememes with the root first, and how many senses carry it."""

# Chosen by how well the sets of the dev splits, English and Chinese, get their own roots and trees back.
_WEIGHT_BONUS = 0.3
_ROOT_BONUS = 0.1
_FREQUENCY_BONUS = 0.02
_TEMPLATES_A_ROOT = 2
_DONORS = 4
_UNKNOWN_ROLE = "RelateTo"


class _Uses(NamedTuple):
    """The trees that have one sememe."""

    anywhere: int
    as_root: int
    below_root: int
    root_prior: float
    """Grows with the share of its senses that it heads."""


class TreeFitter:
    """For speed, a group of trees is an integer with a bit for each. Small and common trees have the highest bits."""

    def __init__(self, trees: Iterable[CountedTree]) -> None:
        self._trees = sorted(trees, key=lambda tree: (len(tree[1]), -tree[2]))[::-1]
        self._numbers = grouped((sememe, n) for n, (_, sememes, _) in enumerate(self._trees) for sememe in sememes)
        self._uses, self._nodes = cache(self._find_uses), cache(self._find_nodes)

    def __len__(self) -> int:
        return len(self._trees)

    def fit(self, weights: Mapping[str, float]) -> str | None:
        """A tree of exactly these sememes, whose root is likelier the more it weighs. None if there are no trees.

        The most similar tree is pruned to them, and those that it lacks are grafted on as other trees have them.
        """
        if not self._trees or not weights:
            return None
        sharing = self._sharing(weights)
        root, *other_roots = self._template(weights, sharing).keeping(weights).roots
        present = set(root.labels())
        placed = present.union(*map(Node.labels, other_roots))
        missing = {sememe: self._donors(sememe, sharing) for sememe in weights if sememe not in placed}
        grafts: dict[str, list[Node]] = {}
        while missing:
            parent, branch = self._next_graft(missing, present)
            grafts.setdefault(parent or root.label, []).append(branch)
            for label in branch.labels():
                present.add(label)
                missing.pop(label, None)
        return str(Tree((_grown(root, grafts), *other_roots)))

    def _sharing(self, sememes: Iterable[str]) -> list[int]:
        """The trees with the most of these sememes, then those with one fewer, and so on down to one."""
        at_least: list[int] = []  # The trees with at least one of the sememes so far, at least two, and so on.
        for sememe in sememes:
            gaining = self._uses(sememe).anywhere
            for place, group in enumerate(at_least):
                at_least[place] = group | gaining
                if not (gaining := gaining & group):
                    break
            if gaining:
                at_least.append(gaining)
        at_least.reverse()
        return list(map(xor, at_least, [0, *at_least]))

    def _template(self, weights: Mapping[str, float], sharing: list[int]) -> Tree:
        """The most similar tree whose root is one of the sememes, or else the heaviest sememe alone."""
        best, best_score = None, -math.inf
        for root, weight in weights.items():
            _, as_root, _, root_prior = self._uses(root)
            tried, shared = 0, len(sharing)
            for group in sharing:
                if rooted := group & as_root:
                    kdml, sememes, count = self._trees[rooted.bit_length() - 1]
                    f1 = 2 * shared / (len(sememes) + len(weights))
                    prior = root_prior + _FREQUENCY_BONUS * math.log(count)
                    if (score := f1 + _WEIGHT_BONUS * weight + prior) > best_score:
                        best, best_score = kdml, score
                    if (tried := tried + 1) == _TEMPLATES_A_ROOT:
                        break
                shared -= 1
        return parse_kdml(best) if best else Tree.flat([max(weights, key=weights.__getitem__)])

    def _donors(self, sememe: str, sharing: list[int]) -> list[int]:
        """The most similar trees that have the sememe below the root."""
        below_root = self._uses(sememe).below_root
        donors: list[int] = []
        for group in sharing:
            left = group & below_root
            while left:
                donors.append(left.bit_length() - 1)
                if len(donors) == _DONORS:
                    return donors
                left ^= 1 << donors[-1]
        return donors

    def _next_graft(self, missing: Mapping[str, list[int]], present: Container[str]) -> tuple[str | None, Node]:
        """A branch of missing sememes, after the present one to put it under. None stands for the root."""
        homeless = []
        for sememe, donors in missing.items():
            for donor in donors:
                for path, node in self._nodes(donor).get(sememe, ()):
                    if path[-2] in present:
                        return path[-2], node.keeping(missing)
                    homeless.append((path[-2] in missing, len(path), node))
        if not homeless:
            return None, Node(next(iter(missing)), _UNKNOWN_ROLE)
        # None has its usual parent in the tree. One whose parent is among the missing goes last, to be put under it.
        return None, min(homeless, key=itemgetter(0, 1))[2].keeping(missing)

    def _find_uses(self, sememe: str) -> _Uses:
        numbers = self._numbers.get(sememe, [])
        headed = [number for number in numbers if self._trees[number][1][0] == sememe]
        heads, senses = (sum([self._trees[number][2] for number in group]) for group in (headed, numbers))
        anywhere, as_root = _group(numbers), _group(headed)
        root_prior = _ROOT_BONUS * math.log(heads / (senses + 1)) if heads else -math.inf
        return _Uses(anywhere, as_root, anywhere ^ as_root, root_prior)

    def _find_nodes(self, number: int) -> Mapping[str, list[tuple[Path, Node]]]:
        """A tree's nodes below its first root, by their labels."""
        _, *below = parse_kdml(self._trees[number][0]).roots[0].walk()
        return grouped((node.label, (path, node)) for path, node in below)


def _group(numbers: list[int]) -> int:
    bits = bytearray(max(numbers, default=0) // 8 + 1)
    for number in numbers:
        bits[number >> 3] |= 1 << (number & 7)
    return int.from_bytes(bits, "little")


def _grown(node: Node, grafts: dict[str, list[Node]]) -> Node:
    """With each label's branches under its first node, beside any others of their roles. It empties `grafts`."""
    if not grafts or not (node.children or node.label in grafts):
        return node
    children = list(node.children)
    for branch in grafts.pop(node.label, ()):
        after_same_role = [place for place, child in enumerate(children, 1) if child.role == branch.role]
        children.insert(after_same_role[-1] if after_same_role else len(children), branch)
    return Node(node.label, node.role, tuple([_grown(child, grafts) for child in children]))
