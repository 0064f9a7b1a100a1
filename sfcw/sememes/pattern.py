"""Whether a tree contains a pattern, which is itself written as a tree."""

from collections.abc import Callable, Collection

from sfcw.sememes.tree import Node, Tree

Meant = Callable[[str], Collection[str]]
"""The labels for which a pattern's label stands. Half of a name may stand for several sememes."""


def contains(tree: Tree, pattern: Tree, meant: Meant) -> bool:
    """Each root of the pattern fits some node. Order is free, and a branch with no role fits one with any."""
    nodes = [node for root in tree.roots for _, node in root.walk()]
    return all(any(_fits(wanted, node, meant) for node in nodes) for wanted in pattern.roots)


def _fits(wanted: Node, node: Node, meant: Meant) -> bool:
    return node.label in meant(wanted.label) and all(
        any(_has_role(child, branch.role) and _fits(branch, child, meant) for child in node.children)
        for branch in wanted.children
    )


def _has_role(node: Node, role: str | None) -> bool:
    return role is None or role.lower() == (node.role or "").lower()
