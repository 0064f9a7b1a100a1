"""Tools for arrays over a batch. Each gives the same bits for a row whatever else is in its batch."""

from collections.abc import Iterable, Sequence, Sized
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from sfcw.storage.index import Index, IndexWriter

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Ints = NDArray[np.intp]
Array = NDArray[Any]

FOLDS = 16
"""`top` is quickest on long lines whose length is a multiple of this."""
_LONG_LINE = 4096
_ALL = 2**31 - 1


def pack(high: Array, low: Array) -> Ints:
    """Pairs of 32-bit numbers as single keys, which sort by `high` and then by `low`."""
    return np.asarray(high.astype(np.intp, copy=False) << 32 | low)


def unpack(keys: Ints) -> tuple[Ints, Ints]:
    return keys >> 32, keys & 0xFFFFFFFF


def top(scores: Array, count: int) -> Ints:
    """For each row, the places of its highest scores, highest first. Equals keep their order."""
    rows, width = scores.shape
    lanes = width // FOLDS
    if width % FOLDS or width < _LONG_LINE or not 0 < 2 * count <= lanes:
        return best_labels(scores, np.arange(width), count)
    # A long line is folded, and read only once for each lane's maximum. Its best scores lie in the best lanes.
    folded = np.asarray(scores, np.float32).reshape(rows, FOLDS, lanes)
    maxima = np.ascontiguousarray(folded.max(axis=1))
    least = np.partition(maxima, -count, axis=1)[:, -count]
    owners, best_lanes = np.divmod(np.flatnonzero(maxima >= least[:, None]), lanes)
    near = folded[owners, :, best_lanes]
    high, folds = np.divmod(np.flatnonzero(near >= least[owners[:, None]]), FOLDS)
    places = padded(owners[high], folds * lanes + best_lanes[high], rows, 0, count)
    return best_labels(padded(owners[high], near[high, folds], rows, -np.inf, count), places, count)


def best_labels(scores: Array, labels: Array, count: int) -> Ints:
    """For each row, the labels of its highest scores. Of equals, the lowest label comes first."""
    # A score and its label are packed into one integer, which sorts far faster than a stable argsort.
    bits = np.ascontiguousarray(scores, np.float32).view(np.int32)
    keys = pack(~(bits ^ ((bits >> 31) & 0x7FFFFFFF)), labels)
    if 4 * count < scores.shape[1]:
        keys = np.partition(keys, count, axis=1)[:, :count]
    return unpack(np.sort(keys, axis=1)[:, :count])[1]


def pick(values: Array, places: Ints) -> Array:
    """For each row, its values at its own places."""
    flat = places + (np.arange(len(values)) * values.shape[1])[:, None]
    return np.asarray(values.reshape(-1, *values.shape[2:]).take(flat, axis=0))


def has_any(lines: Array) -> Array:
    return np.asarray(lines.any(axis=-1))


def padded(rows: Ints, values: Array, count: int, filler: float, width: int = 0) -> Array:
    """A line for each of `count` rows, at least `width` long, from values whose `rows` are in order."""
    lengths = np.bincount(rows, minlength=count)
    lines = np.full((count, max(int(lengths.max(initial=0)), width)), filler, values.dtype)
    lines[np.arange(lines.shape[1]) < lengths[:, None]] = values
    return lines


def ranks(groups: Ints, scores: Array) -> Ints:
    """Each score's place in its group, from 0 for the highest."""
    order = np.lexsort((-scores, groups))
    found = np.empty(len(order), np.intp)
    found[order] = np.arange(len(order)) - groups[order].searchsorted(groups[order])
    return found


def maxima(groups: Ints, values: Array, count: int) -> Array:
    """Each group's highest value, or 0."""
    highest = np.zeros(count, values.dtype)
    np.maximum.at(highest, groups, values)
    return highest


def find(known: Array, keys: Array) -> Ints:
    """Each key's place in the sorted `known`, or `len(known)`."""
    places = known.searchsorted(keys)
    return np.where(known.take(places, mode="clip") == keys, places, len(known)) if len(known) else places


def occurrences(known: Array, keys: Array) -> Ints:
    """How often each key is in the sorted `known`."""
    return np.asarray(known.searchsorted(keys, "right") - known.searchsorted(keys))


def spanned(firsts: Array, lengths: Array) -> Ints:
    """Ranges of numbers end to end."""
    offsets = (firsts + lengths - lengths.cumsum()).repeat(lengths)
    return np.asarray(np.arange(len(offsets)) + offsets)


def spans(firsts: Array, lengths: Array) -> tuple[Ints, Ints]:
    """The same, and for each number, which range it is from."""
    return spanned(firsts, lengths), np.arange(len(firsts)).repeat(lengths)


def owners_of(lists: Sequence[Sized]) -> Ints:
    """For each item of the lists end to end, which list it is from."""
    return np.arange(len(lists)).repeat(list(map(len, lists)))


def flattened(lists: Sequence[Sequence[int]]) -> tuple[Ints, Ints]:
    """The lists end to end, and for each item, which list it is from."""
    return np.fromiter(chain.from_iterable(lists), np.intp), owners_of(lists)


class Ragged(NamedTuple):
    """Lists of different lengths, end to end."""

    starts: Array
    items: Array

    @classmethod
    def of(cls, lists: Iterable[Sequence[int]]) -> "Ragged":
        listed = list(lists)
        return cls(np.cumsum([0, *map(len, listed)]), np.fromiter(chain.from_iterable(listed), np.intp))

    @classmethod
    def grouped(cls, owners: Ints, items: Array, count: int) -> "Ragged":
        """A list for each of `count` owners, with its items in the order given."""
        starts = np.concatenate([[0], np.bincount(owners, minlength=count).cumsum()])
        return cls(starts, items[unpack(np.sort(pack(owners, np.arange(len(owners)))))[1]])

    @classmethod
    def distinct(cls, owners: Ints, items: Ints, count: int) -> "Ragged":
        """A list for each of `count` owners, with its items sorted and each only once."""
        pairs = np.sort(pack(owners, items))
        owners, items = unpack(pairs[np.diff(pairs, prepend=-1) > 0])
        return cls(owners.searchsorted(np.arange(count + 1)), items)

    @classmethod
    def joined(cls, parts: Sequence["Ragged"]) -> "Ragged":
        lengths = np.concatenate([[0], *(part.lengths for part in parts)])
        return cls(lengths.cumsum(), np.concatenate([part.items for part in parts]))

    @classmethod
    def read(cls, index: Index, name: str) -> "Ragged":
        return cls(index.array(f"{name}.starts"), index.array(f"{name}.items"))

    def write(self, writer: IndexWriter, name: str, dtype: type[np.integer] = np.int32) -> None:
        writer.array(f"{name}.starts", self.starts.astype(dtype))
        writer.array(f"{name}.items", self.items.astype(dtype))

    @property
    def lengths(self) -> Ints:
        return np.diff(self.starts)

    @property
    def owners(self) -> Ints:
        return np.arange(len(self.starts) - 1).repeat(self.lengths)

    def matrix(self, width: int, values: Array | None = None) -> "csr_array":
        from scipy.sparse import csr_array  # It is slow to import, and word vectors do without it.

        values = np.ones(len(self.items), np.float32) if values is None else values
        return csr_array((values, self.items, self.starts), (len(self.starts) - 1, width))

    def places(self, numbers: Ints, most: int = _ALL) -> tuple[Ints, Ints]:
        """Where these lists' first items lie, and for each item, which of `numbers` it belongs to."""
        firsts = self.starts[numbers]
        return spans(firsts, np.minimum(self.starts[numbers + 1] - firsts, most))

    def take(self, numbers: Ints, most: int = _ALL) -> tuple[Ints, Ints]:
        """These lists' first items, and for each item, which of `numbers` it belongs to."""
        places, owners = self.places(numbers, most)
        return self.items[places].astype(np.intp, copy=False), owners


def summed(matrices: Sequence["csr_array"]) -> "csr_array":
    """Their sum, as one product. Adding them in turn would copy the growing total each time."""
    from scipy.sparse import vstack

    count, rows = len(matrices), matrices[0].shape[0]
    lines = np.arange(count * rows, dtype=np.int32).reshape(count, rows).T.ravel()
    picks = Ragged(np.arange(rows + 1, dtype=np.int32) * count, lines).matrix(count * rows)
    return picks @ vstack(matrices, format="csr")
