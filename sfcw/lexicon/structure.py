"""Gives structure to sememes that have none, after the annotated trees that are most like them."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from itertools import filterfalse, islice, pairwise

from sfcw.grouping import grouped
from sfcw.sememes import Node, Tree, parse_kdml

CountedTree = tuple[str, tuple[str, ...], int]
"""A tree's KDML, its sememes with the root first, and how many senses carry it."""

# Chosen by how well the sets of the dev splits, English and Chinese, get their own roots and trees back.
_WEIGHT_BONUS = 0.3
_ROOT_BONUS = 0.1
_FREQUENCY_BONUS = 0.02
_DONORS = 4
_UNKNOWN_ROLE = "RelateTo"


class TreeFitter:
    """For speed, a group of trees is an integer with a bit for each. Small and common trees have the lowest bits."""

    def __init__(self, trees: Iterable[CountedTree]) -> None:
        self._trees = sorted(trees, key=lambda tree: (len(tree[1]), -tree[2]))
        self._numbers = grouped((sememe, n) for n, (_, sememes, _) in enumerate(self._trees) for sememe in sememes)
        self._groups = cache(self._find_groups)

    def __len__(self) -> int:
        return len(self._trees)

    def fit(self, weights: Mapping[str, float]) -> str | None:
        """A tree of exactly these sememes, whose root is likelier the more it weighs. None if there are no trees.

        The most similar tree is pruned to them, and those that it lacks are grafted on as other trees have them.
        """
        if not self._trees or not weights:
            return None
        sharing = self._sharing(weights)
        templates = [found for root in weights for found in self._templates(root, weights, sharing)]
        if templates:
            tree = self._tree(max(templates, key=lambda found: found[0])[1]).keeping(weights)
        else:
            tree = Tree.flat([max(weights, key=weights.__getitem__)])
        while missing := list(filterfalse({path[-1] for path in tree.paths}.__contains__, weights)):
            parent, branch = self._graft(tree, missing, sharing)
            tree = Tree((_grown(tree.roots[0], parent, branch), *tree.roots[1:]))
        return str(tree)

    def _tree(self, number: int) -> Tree:
        return parse_kdml(self._trees[number][0])

    def _sharing(self, sememes: Iterable[str]) -> list[int]:
        """The trees with the most of these sememes, then those with one fewer, and so on down to one."""
        at_least = [-1]  # Item n is the group with at least n of the sememes so far. -1 has every bit set.
        for sememe in sememes:
            containing = self._groups(sememe)[0]
            at_least = [-1, *(more | fewer & containing for fewer, more in pairwise([*at_least, 0]))]
            if not at_least[-1]:
                at_least.pop()
        return [group & ~more for group, more in pairwise([*at_least[1:], 0])][::-1]

    def _templates(self, root: str, weights: Mapping[str, float], sharing: list[int]) -> Iterator[tuple[float, int]]:
        """The trees with this root that could be the most similar, each after its score."""
        _, rooted, share = self._groups(root)
        for number in islice((next(_members(group & rooted)) for group in sharing if group & rooted), 2):
            _, sememes, count = self._trees[number]
            f1 = 2 * sum(sememe in weights for sememe in sememes) / (len(sememes) + len(weights))
            prior = _ROOT_BONUS * math.log(share) + _FREQUENCY_BONUS * math.log(count)
            yield f1 + _WEIGHT_BONUS * weights[root] + prior, number

    def _graft(self, tree: Tree, missing: Collection[str], sharing: list[int]) -> tuple[str, Node]:
        """A sememe of the tree, and a branch of missing ones to put under it."""
        present = {path[-1] for path, _ in tree.roots[0].walk()}
        homeless = []
        for sememe in missing:
            containing, rooted, _ = self._groups(sememe)
            donors = (number for group in sharing for number in _members(group & containing & ~rooted))
            for number in islice(donors, _DONORS):
                for path, node in self._tree(number).roots[0].walk():
                    if node.label == sememe:
                        if path[-2] in present:
                            return path[-2], node.keeping(missing)
                        homeless.append((path[-2] in missing, len(path), node))
        if not homeless:
            return tree.root, Node(next(iter(missing)), _UNKNOWN_ROLE)
        # None has its usual parent in the tree. One whose parent is among the missing goes last, to be put under it.
        return tree.root, min(homeless, key=lambda found: found[:2])[2].keeping(missing)

    def _find_groups(self, sememe: str) -> tuple[int, int, float]:
        """The trees that have a sememe, those that it heads, and the share of its senses that it heads."""
        numbers = self._numbers.get(sememe, [])
        headed = [number for number in numbers if self._trees[number][1][0] == sememe]
        heads, uses = (sum(self._trees[number][2] for number in group) for group in (headed, numbers))
        return _group(numbers), _group(headed), heads / (uses + 1)


def _group(numbers: list[int]) -> int:
    bits = bytearray(max(numbers, default=0) // 8 + 1)
    for number in numbers:
        bits[number >> 3] |= 1 << (number & 7)
    return int.from_bytes(bits, "little")


def _members(group: int) -> Iterator[int]:
    while group:
        yield (group & -group).bit_length() - 1
        group &= group - 1


def _grown(node: Node, parent: str, branch: Node) -> Node:
    """With the branch under the first node that is `parent`, beside any others of its role."""
    children = list(node.children)
    if node.label == parent:
        place = next((n + 1 for n, child in reversed(list(enumerate(children))) if child.role == branch.role), None)
        children.insert(place or len(children), branch)
    else:
        place = next(n for n, child in enumerate(children) if any(path[-1] == parent for path, _ in child.walk()))
        children[place] = _grown(children[place], parent, branch)
    return node._replace(children=tuple(children), quoted=False)
