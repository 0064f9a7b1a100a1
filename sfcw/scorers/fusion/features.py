"""What a network is shown: tables of named features, a byte each.

No feature names a word or a sememe, so each means the same in any lexicon. A feature should lie between -2 and 2, and
be 0 where it has nothing to say: one that a table lacks counts as 0.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from sfcw.scorers.arrays import Array, Ints
from sfcw.vectors.base import Floats

GRAIN = 64
"""A feature is a whole number of this many parts."""


class Table(NamedTuple):
    names: tuple[str, ...]
    codes: NDArray[np.int8]

    @classmethod
    def of(cls, names: Sequence[str], values: Array) -> "Table":
        return cls(tuple(names), np.rint(values * GRAIN).clip(-127, 127).astype(np.int8))

    @classmethod
    def of_columns(cls, columns: Mapping[str, Array]) -> "Table":
        return cls.of(list(columns), np.array([column.ravel() for column in columns.values()], np.float32).T)

    @classmethod
    def beside(cls, *tables: "Table") -> "Table":
        names = tuple([name for table in tables for name in table.names])
        return cls(names, np.concatenate([table.codes for table in tables], axis=1))

    @property
    def values(self) -> Floats:
        return np.asarray(self.codes / np.float32(GRAIN))

    def take(self, lines: Ints) -> "Table":
        return Table(self.names, self.codes.take(lines.ravel(), axis=0))

    def called(self, prefix: str) -> "Table":
        return Table(tuple([f"{prefix}: {name}" for name in self.names]), self.codes)

    def starting(self, prefix: str) -> "Table":
        """The features whose names begin so, under the rest of their names."""
        columns = [column for column, name in enumerate(self.names) if name.startswith(prefix)]
        names = tuple([self.names[column].removeprefix(prefix) for column in columns])
        return Table(names, self.codes.take(columns, axis=1))


class Choices(NamedTuple):
    """Things to be judged, in groups that compete, such as the sememes of one row."""

    items: Table
    groups: Ints
    """Each item's, in order."""
    shared: Table
    """A line for each group."""


def share(values: Array) -> Array:
    """A vote or a ratio, stretched so that small ones can be told apart."""
    return np.asarray(np.copysign(np.sqrt(np.abs(values)), values))


def amount(counts: Array | float) -> Array:
    return np.asarray(np.log1p(np.maximum(counts, 0)) / 6)


def odds(chances: Array) -> Array:
    return np.asarray(np.log((chances + 1e-4) / (1 - chances + 1e-4)) / 4)


def one_of(name: str, options: Sequence[object], chosen: Ints) -> dict[str, Array]:
    return {f"{name} {option}": chosen == number for number, option in enumerate(options)}
