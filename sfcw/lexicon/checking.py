"""Checks the names in an annotation against HowNet's, and finds the nearest real name for one that is not."""

from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import Literal, NamedTuple

import msgspec

from sfcw.errors import InputError, SfcwError
from sfcw.lexicon.taxonomy import hownet_taxonomy
from sfcw.sememes import Node, Tree, parse_kdml
from sfcw.sememes.kdml import sememe_name
from sfcw.sememes.misspelling import nearest_names
from sfcw.sememes.roles import ROLES
from sfcw.sememes.tree import REFERENCES

_ROLES = {role.lower(): role for role in ROLES}
_SUGGESTIONS = 3
_MOST_PROBLEMS = 10
"""No more are reported, since the suggestions for each take a search of all the names."""

Kind = Literal["sememe", "role"]
Meant = Callable[[str], list[str]]
"""Gives the sememes that an ordinary word may stand for, the best first."""


class Problem(msgspec.Struct, frozen=True):
    """A name that HowNet lacks, or a half of a name that fits several sememes."""

    kind: Kind
    name: str
    suggestions: tuple[str, ...]

    @classmethod
    def of(cls, kind: Kind, name: str, meant: Meant | None = None) -> "Problem":
        nearest = nearest_names(name, ROLES if kind == "role" else hownet_taxonomy())
        if meant and kind == "sememe" and "|" not in name and not hownet_taxonomy().find(name):
            # The name may be a misspelling that happens to be a word, so one suggestion is left for its spelling.
            with suppress(SfcwError):
                nearest = list(dict.fromkeys(meant(name)[: _SUGGESTIONS - 1] + nearest))
        return cls(kind, name, tuple(nearest[:_SUGGESTIONS]))

    def __str__(self) -> str:
        is_ambiguous = self.kind == "sememe" and hownet_taxonomy().find(self.name)
        fault = "fits several sememes" if is_ambiguous else f"is not among HowNet's {self.kind}s"
        advice = f" (did you mean {' or '.join(self.suggestions)}?)" if self.suggestions else ""
        return f"{self.name!r} {fault}{advice}"


class CheckedTree(NamedTuple):
    kdml: str
    """As sfcw spells it, with both halves of each name."""
    sememes: tuple[str, ...]
    unknown: tuple[tuple[Kind, str], ...]

    def problems(self, meant: Meant) -> list[Problem]:
        return [Problem.of(kind, name, meant) for kind, name in self.unknown[:_MOST_PROBLEMS]]


@lru_cache(1 << 16)
def check_tree(kdml: str) -> CheckedTree:
    """Raises an `InputError` only for text that is no tree. A quoted proper name may be any."""
    sememes: dict[str, None] = {}
    unknown: dict[tuple[Kind, str], None] = {}
    taxonomy = hownet_taxonomy()

    def checked(node: Node) -> Node:
        label = full_name(node.label)
        role = node.role and _ROLES.get(node.role.lower(), node.role)
        if role and role.lower() not in _ROLES:
            unknown["role", role] = None
        if label not in REFERENCES:
            sememes[label] = None
            if not node.quoted and label not in taxonomy:
                unknown["sememe", label] = None
        return Node(label, role, tuple(map(checked, node.children)), node.quoted)

    tree = Tree(tuple(map(checked, parse_kdml(kdml).roots)))
    if not sememes:
        raise InputError(f"{kdml} has no sememe")
    return CheckedTree(str(tree), tuple(sememes), tuple(unknown))


@lru_cache(1 << 14)
def full_name(name: str) -> str:
    return hownet_taxonomy().full_name(sememe_name(name))
