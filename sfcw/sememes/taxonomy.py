"""HowNet's hierarchy of sememes."""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache

from sfcw.grouping import grouped
from sfcw.sememes.kdml import sememe_name


class Taxonomy:
    """A forest of sememes. One that it lacks counts as a root of its own."""

    def __init__(self, parents: Mapping[str, str | None]) -> None:
        self._parents = dict(parents)
        self._steps_up = lru_cache(1 << 13)(lambda sememe: {name: n for n, name in enumerate(self.lineage(sememe))})

    @classmethod
    def from_outlines(cls, outlines: Iterable[str]) -> "Taxonomy":
        """From the text of HowNet's Taxonomy files, where indentation gives the parent."""
        parents: dict[str, str | None] = {}
        for outline in outlines:
            above: list[tuple[int, str]] = []
            for found in filter(None, (re.search(r"\{([^{}]*)\}", line) for line in outline.splitlines())):
                above = [(indent, name) for indent, name in above if indent < found.start()]
                sememe = sememe_name(found[1])
                parents.setdefault(sememe, above[-1][1] if above else None)
                above.append((found.start(), sememe))
        return cls(parents)

    def __contains__(self, sememe: object) -> bool:
        return sememe in self._parents

    def __iter__(self) -> Iterator[str]:
        return iter(self._parents)

    def parent(self, sememe: str) -> str | None:
        return self._parents.get(sememe)

    def children(self, sememe: str) -> list[str]:
        return [child for child, parent in self._parents.items() if parent == sememe]

    def lineage(self, sememe: str) -> list[str]:
        """The sememe, then its ancestors up to the root."""
        line = [sememe]
        while parent := self._parents.get(line[-1]):
            line.append(parent)
        return line

    def distance(self, first: str, second: str) -> int | None:
        """The length of the path between two sememes, or None if they have different roots."""
        ours, theirs = self._steps_up(first), self._steps_up(second)
        for sememe, steps in ours.items():
            if sememe in theirs:
                return steps + theirs[sememe]
        return None

    def find(self, name: str) -> list[str]:
        """The sememes with this name, or with it as either half. Letter case counts only when it tells them apart."""
        name = sememe_name(name)
        found = self._by_spelling.get(name.lower(), [])
        return [sememe for sememe in found if name == sememe or name in sememe.split("|")] or found

    def full_name(self, name: str) -> str:
        """Both halves of a name where only one sememe fits it, and otherwise the name as given."""
        found = self.find(name)
        return found[0] if len(found) == 1 else name

    @cached_property
    def _by_spelling(self) -> dict[str, list[str]]:
        return grouped((spelling, name) for name in self for spelling in {name.lower(), *name.lower().split("|")})
