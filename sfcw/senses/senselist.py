"""The senses among which a row chooses, with whatever the kinds of evidence have worked out about them."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from sfcw.senses.sense import Sense

if TYPE_CHECKING:
    from sfcw.senses.portrait import Portrait
    from sfcw.senses.reader import Reader

T = TypeVar("T")

Features = dict[str, Sequence[float] | float]
"""A sequence has a value for each sense. A single number is a feature of "none of these"."""


class Remembering:
    """Keeps what the kinds of evidence work out about it, for all the rows that it concerns."""

    @cached_property
    def _made(self) -> dict[object, Any]:
        return {}

    def shared(self, factory: Callable[..., T], *arguments: Any) -> T:
        """`factory(self, *arguments)`, made once."""
        if (key := (factory, arguments)) not in self._made:
            self._made[key] = factory(self, *arguments)
        made: T = self._made[key]
        return made


class SenseList(Remembering):
    def __init__(self, senses: Sequence[Sense], warnings: Sequence[str], reader: "Callable[[], Reader]") -> None:
        self.senses, self.warnings, self._reader = senses, warnings, reader

    @property
    def reader(self) -> "Reader":
        """It needs numpy, which looking up a bare word does not import."""
        return self._reader()

    @cached_property
    def portraits(self) -> "list[Portrait]":
        from sfcw.senses.portrait import portrait_of

        return [portrait_of(sense, self.reader) for sense in self.senses]


def with_best(prefix: str, fits: dict[str, Sequence[float]]) -> Features:
    """The fits of each sense, and the best of each kind, which tells whether any sense fits at all."""
    features: Features = {}
    for name, values in fits.items():
        if best := max(values):
            features[f"{prefix}: {name}"], features[f"{prefix}: best {name}"] = values, best
    return features
