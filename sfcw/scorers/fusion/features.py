"""What a network is shown: tables of named features, a byte each.

No feature names a word or a sememe, so each means the same in any lexicon. A feature should lie between -2 and 2, and
be 0 where it does not apply: one that a table lacks counts as 0.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sfcw.scorers.arrays import Array, Ints
from sfcw.vectors.base import Floats

GRAIN = 64
"""A feature is stored as a whole multiple of 1 / GRAIN."""


class Features(NamedTuple):
    names: tuple[str, ...]
    codes: NDArray[np.int8]

    @classmethod
    def of(cls, names: Sequence[str], values: Array) -> "Features":
        return cls(tuple(names), np.rint(values * GRAIN).clip(-127, 127).astype(np.int8))

    @classmethod
    def of_columns(cls, columns: Mapping[str, Array]) -> "Features":
        return cls.of(list(columns), np.array([column.ravel() for column in columns.values()], np.float32).T)

    @classmethod
    def joined(cls, *tables: "Features") -> "Features":
        names = tuple([name for table in tables for name in table.names])
        return cls(names, np.concatenate([table.codes for table in tables], axis=1))

    @property
    def values(self) -> Floats:
        return np.asarray(self.codes / np.float32(GRAIN))

    def take(self, lines: Ints) -> "Features":
        return Features(self.names, self.codes.take(lines.ravel(), axis=0))

    def prefixed(self, prefix: str) -> "Features":
        return Features(tuple([f"{prefix}: {name}" for name in self.names]), self.codes)

    def starting_with(self, prefix: str) -> "Features":
        """The features whose names begin so, under the rest of their names."""
        columns = [column for column, name in enumerate(self.names) if name.startswith(prefix)]
        names = tuple([self.names[column].removeprefix(prefix) for column in columns])
        return Features(names, self.codes.take(columns, axis=1))


class NetworkInput(NamedTuple):
    """Items to be scored, in groups that compete, such as the sememes of one row."""

    items: Features
    groups: Ints
    """Each item's group, in ascending order."""
    shared: Features
    """A line for each group."""


def share(values: Array) -> Array:
    """The signed square root of a vote or a ratio, so that small ones can be told apart."""
    return np.asarray(np.copysign(np.sqrt(np.abs(values)), values))


def amount(counts: Array | float) -> Array:
    """A count on a logarithmic scale, on which 400 is about 1."""
    return np.asarray(np.log1p(np.maximum(counts, 0)) / 6)


def odds(chances: Array) -> Array:
    """Log odds, scaled to the range of a feature."""
    return np.asarray(np.log((chances + 1e-4) / (1 - chances + 1e-4)) / 4)


def one_of(name: str, options: Sequence[object], chosen: Ints) -> dict[str, Array]:
    return {f"{name} {option}": chosen == number for number, option in enumerate(options)}
