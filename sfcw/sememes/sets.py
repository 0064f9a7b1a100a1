"""How far two sets agree."""

from collections.abc import Collection, Hashable


def f1(first: Collection[Hashable], second: Collection[Hashable]) -> float:
    """Neither may repeat an item."""
    return 2 * len(set(first).intersection(second)) / (len(first) + len(second) or 1)
