"""The immutable sememe tree. `str(tree)` is its KDML."""

from collections.abc import Callable, Container, Iterable, Iterator
from typing import NamedTuple

REFERENCES = frozenset({"~", "$", "?", "*", "..."})

Path = tuple[str, ...]


class Node(NamedTuple):
    """A sememe, a quoted proper name or a reference such as `~`, with the role that ties it to its parent."""

    label: str
    role: str | None = None
    children: tuple["Node", ...] = ()
    quoted: bool = False

    def __str__(self) -> str:
        if self.quoted:
            return f'"{self.label}"'
        if not self.children:
            return f"{{{self.label}}}"
        listed, role = "", None
        for child in self.children:
            if child.role and child.role == role:
                listed += str(child)
            else:
                role = child.role
                listed += f",{role}={child}" if role else f",{child}"
        return f"{{{self.label}:{listed[1:]}}}"

    def labels(self) -> list[str]:
        """Its own and all those below it, in reading order."""
        labels = [self.label]
        for child in self.children:
            labels += child.labels()
        return labels

    def walk(self, above: Path = ()) -> Iterator[tuple[Path, "Node"]]:
        """Each node from this one down, parents first, with the labels that lead to it."""
        path = (*above, self.label)
        yield path, self
        for child in self.children:
            yield from child.walk(path)

    def cut(self, depth: int) -> "Node":
        return self._replace(children=tuple(child.cut(depth - 1) for child in self.children) if depth > 1 else ())

    def keeping(self, sememes: Container[str]) -> "Node":
        if not self.children:
            return self
        kept = [
            child.keeping(sememes) for child in self.children if child.label in sememes or child.label in REFERENCES
        ]
        return Node(self.label, self.role, tuple(kept), self.quoted)

    def renamed(self, rename: Callable[[str], str]) -> "Node":
        return Node(rename(self.label), self.role, tuple(child.renamed(rename) for child in self.children), self.quoted)


class Tree(NamedTuple):
    """One definition. Nearly all have one root; `{a};{b}` has two."""

    roots: tuple[Node, ...]

    @classmethod
    def flat(cls, sememes: Iterable[str]) -> "Tree":
        """A set of sememes as bare roots, so that what compares trees can compare sets."""
        return cls(tuple(map(Node, sememes)))

    def __str__(self) -> str:
        return ";".join(map(str, self.roots))

    @property
    def root(self) -> str:
        return self.roots[0].label

    @property
    def paths(self) -> list[Path]:
        """The labels from the root to each node."""
        return [path for root in self.roots for path, _ in root.walk()]

    @property
    def sememes(self) -> tuple[str, ...]:
        """The distinct sememes, in reading order. References are not sememes."""
        return tuple({label: None for root in self.roots for label in root.labels() if label not in REFERENCES})

    @property
    def depth(self) -> int:
        return max(map(len, self.paths))

    @property
    def size(self) -> int:
        return len(self.paths)

    def cut(self, depth: int) -> "Tree":
        """The first `depth` layers."""
        return Tree(tuple(root.cut(depth) for root in self.roots))

    def keeping(self, sememes: Container[str]) -> "Tree":
        """Without the branches that begin with any other sememe. The first root always stays."""
        roots = (self.roots[0], *(root for root in self.roots[1:] if root.label in sememes))
        return Tree(tuple(root.keeping(sememes) for root in roots))

    def renamed(self, rename: Callable[[str], str]) -> "Tree":
        return Tree(tuple(root.renamed(rename) for root in self.roots))
