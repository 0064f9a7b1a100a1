"""The doubts about an entry that need no prediction: about its root, its roles and its definition."""

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Literal, NamedTuple, Protocol

import msgspec

from sfcw.languages import Pos, word_key
from sfcw.lexicon.changes import UserSense
from sfcw.lexicon.taxonomy import hownet_taxonomy
from sfcw.sememes import Node, Tree, parse_kdml

HABITS_FILE = Path(__file__).with_name("data") / "habits.json"
ALL = ""
"""In `Habits`, stands for all sememes, and for all their uses."""

_EXPECTED = 40
"""A use is unheard of only if, at the rate of all sememes, this one would have had it so many times.

On 5,000 training entries, 20 to 80 find as many planted trees; 20 finds more wrong roles, but doubts more sound ones.
"""
_A_WORD_CLASS = {"n": "a noun", "v": "a verb", "a": "an adjective", "r": "an adverb"}
_WORD = re.compile(r"\w+")

Kind = Literal["root", "role", "definition", "neighbours"]
Counts = dict[str, dict[str, int]]


class Doubt(NamedTuple):
    kind: Kind
    reason: str


class Habits(msgspec.Struct):
    """How HowNet uses each sememe. A sememe's counts include those of the sememes below it."""

    heads: Counts
    """How often it is the root of each part of speech."""
    takes: Counts
    """How often it has a child in each role."""


class Defined(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def lang(self) -> str: ...
    @property
    def pos(self) -> Pos | None: ...
    @property
    def definition(self) -> str | None: ...
    @property
    def kdml(self) -> str | None: ...


def quick_doubts(sense: UserSense, others: Iterable[UserSense]) -> list[Doubt]:
    """About a sense that is being written."""
    return [*tree_doubts(sense.kdml, sense.pos), *definition_doubts(sense, others)]


@lru_cache(1 << 16)
def tree_doubts(kdml: str, pos: Pos | None) -> tuple[Doubt, ...]:
    tree = parse_kdml(kdml)
    doubts = []
    if pos and _is_unheard_of(_habits().heads, tree.root, pos):
        doubts.append(Doubt("root", f"{tree.root} is hardly ever the root of {_A_WORD_CLASS[pos]}"))
    doubts += [Doubt("role", f"{parent} hardly ever takes the role {role}") for parent, role in _odd_roles(tree)]
    return tuple(dict.fromkeys(doubts))


def definition_doubts(sense: Defined, others: Iterable[Defined]) -> list[Doubt]:
    """A doubt if one of the others has the same definition. Another word that also has the same tree is a synonym."""
    key = definition_key(sense)
    for other in others if key else ():
        is_rival = other.kdml != sense.kdml or other.name == sense.name
        if is_rival and (sense.pos == other.pos or not (sense.pos and other.pos)) and definition_key(other) == key:
            whose = "another of its senses" if other.name == sense.name else f"a sense of {other.name!r}"
            with_tree = f", with {other.kdml}" if other.kdml else ""
            return [Doubt("definition", f"{whose} has the same definition{with_tree}")]
    return []


def definition_key(sense: Defined) -> str | None:
    """The same for definitions that differ only in letter case, spacing and punctuation."""
    words = _words(sense.definition or "")
    return f"{sense.lang} {words}" if words else None


@lru_cache(1 << 16)
def _words(definition: str) -> str:
    return " ".join(_WORD.findall(word_key(definition)))


def edges(tree: Tree) -> Iterator[tuple[str, Node]]:
    return ((node.label, child) for root in tree.roots for _, node in root.walk() for child in node.children)


def _odd_roles(tree: Tree) -> Iterator[tuple[str, str]]:
    for parent, child in edges(tree):
        if child.role and _is_unheard_of(_habits().takes, parent, child.role):
            yield parent, child.role


def _is_unheard_of(counts: Counts, sememe: str, use: str) -> bool:
    """A sememe that has been seen too seldom to tell is judged by its nearest ancestor that has been seen enough."""
    rate = counts[ALL].get(use, 0) / counts[ALL][ALL]
    for kind in hownet_taxonomy().lineage(sememe):
        uses = counts.get(kind, {})
        # One use is discounted, since it may be the very entry that is being checked.
        if uses.get(use, 0) > 1:
            return False
        if rate * uses.get(ALL, 0) >= _EXPECTED:
            return True
    return False


@cache
def _habits() -> Habits:
    return msgspec.json.decode(HABITS_FILE.read_bytes(), type=Habits)
