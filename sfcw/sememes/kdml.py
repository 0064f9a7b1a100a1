"""The parser for KDML, HowNet's notation for a sememe tree."""

import re
from functools import lru_cache

from sfcw.errors import KdmlError
from sfcw.sememes.tree import Node, Tree

MAX_DEPTH = 32
MAX_LENGTH = 10_000

_TOKEN = re.compile(r'"[^"]*"|[{}:,=;"]|[^{}:,=;"\s][^{}:,=;"]*')
_PUNCTUATION = frozenset(["", *'{}:,=;"'])
_OPENING = ("{", '"')
# KDML's punctuation as a Chinese keyboard or a word processor writes it.
_MISTYPED = re.compile("[｛｝：，＝；＂“”～＄？]")
_TO_ASCII = str.maketrans(_MISTYPED.pattern[1:-1], '{}:,=;"""~$?')


@lru_cache(1 << 14)
def parse_kdml(text: str) -> Tree:
    """The tree that `text` spells. `_` and a space in a name are the same, and a leading `=` is ignored."""
    if len(text) > MAX_LENGTH:
        raise KdmlError(f"longer than the limit of {MAX_LENGTH:,} characters", MAX_LENGTH + 1)
    return _Parser(text.translate(_TO_ASCII) if _MISTYPED.search(text) else text).definition()


@lru_cache(1 << 13)
def sememe_name(text: str) -> str:
    """The one spelling of a name that sfcw uses."""
    return "|".join(" ".join(half.replace("_", " ").split()) for half in text.replace("｜", "|").split("|"))


class _Parser:
    """`_tokens` has those not yet read, the next one last. The empty token stands for the end."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens = ["", *reversed(_TOKEN.findall(text))]

    def definition(self) -> Tree:
        self._accept("=")
        roots = [self._braced(None, 1)]
        while self._accept(";") and self._tokens[-1]:
            roots.append(self._braced(None, 1))
        if self._tokens[-1]:
            raise self._expected("';' or the end")
        return Tree(tuple(roots))

    def _braced(self, role: str | None, depth: int) -> Node:
        if depth > MAX_DEPTH:
            raise self._error(f"nested deeper than the limit of {MAX_DEPTH}")
        self._require("{")
        label = sememe_name(self._name("a sememe"))
        if not label.strip("|"):
            raise self._error("a sememe has no name")
        children = []
        if self._accept(":"):
            children = self._group(depth + 1)
            while self._accept(","):
                children += self._group(depth + 1)
        self._require("}")
        return Node(label, role, tuple(children))

    def _group(self, depth: int) -> list[Node]:
        """An optional role, then the nodes that share it."""
        role = None
        if not self._tokens[-1].startswith(_OPENING):
            role = self._name("a role or '{'").strip()
            self._require("=")
        nodes = [self._node(role, depth)]
        while self._tokens[-1].startswith(_OPENING):
            nodes.append(self._node(role, depth))
        return nodes

    def _node(self, role: str | None, depth: int) -> Node:
        if not self._tokens[-1].startswith('"'):
            return self._braced(role, depth)
        if not (label := sememe_name(self._tokens[-1][1:-1])):
            raise self._error("a quoted name is empty or not closed")
        self._tokens.pop()
        return Node(label, role, quoted=True)

    def _name(self, wanted: str) -> str:
        if self._tokens[-1][:1] in _PUNCTUATION:
            raise self._expected(wanted)
        return self._tokens.pop()

    def _require(self, token: str) -> None:
        if self._tokens[-1] != token:
            raise self._expected(repr(token))
        self._tokens.pop()

    def _accept(self, token: str) -> bool:
        return self._tokens[-1] == token and bool(self._tokens.pop())

    def _expected(self, wanted: str) -> KdmlError:
        found = repr(self._tokens[-1][:40]) if self._tokens[-1] else "the end"
        return self._error(f"expected {wanted}, found {found}")

    def _error(self, problem: str) -> KdmlError:
        starts = [*(token.start() for token in _TOKEN.finditer(self._text)), len(self._text)]
        return KdmlError(problem, starts[-len(self._tokens)] + 1)
