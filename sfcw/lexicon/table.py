"""The numbers of a lexicon's senses, by word or by id."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from typing import Any

from sfcw.storage.index import Index, IndexWriter
from sfcw.storage.keyed import Keyed, bucket_of, write_keyed

SenseNumbers = dict[str, tuple[int, ...]]

_BUCKET_SIZE = 256


class SenseTable(Mapping[str, tuple[int, ...]]):
    """A `Keyed` table with `changes` laid over it. A name whose change is empty has been removed.

    Splitting text asks it about very many strings, so its buckets are large, and each is kept once it is decoded.
    """

    def __init__(self, stored: Keyed[tuple[int, ...]], changes: SenseNumbers) -> None:
        self._stored, self._changes = stored, changes
        self._found = changes.copy()
        self._unread = set(range(stored.size))

    @classmethod
    def read(cls, index: Index, part: str) -> "SenseTable":
        return cls(Keyed(index, part, tuple[int, ...]), {})

    def changed(self, changes: SenseNumbers) -> "SenseTable":
        return SenseTable(self._stored, self._changes | changes) if changes else self

    def get(self, name: str, default: Any = None) -> Any:
        if self._unread and (number := bucket_of(name, self._stored.size)) in self._unread:
            bucket = self._stored.buckets[number]
            self._found.update(bucket | {name: self._changes[name] for name in bucket.keys() & self._changes.keys()})
            self._unread.discard(number)
        return self._found.get(name) or default

    def __getitem__(self, name: str) -> tuple[int, ...]:
        senses: tuple[int, ...] = self.get(name, ())
        if not senses:
            raise KeyError(name)
        return senses

    def __contains__(self, name: Any) -> bool:
        return self.get(name) is not None

    def __iter__(self) -> Iterator[str]:
        yield from (name for bucket in self._stored.buckets for name in bucket if name not in self._changes)
        yield from (name for name, senses in self._changes.items() if senses)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return bool(self._stored.size or self._changes)


def write_table(writer: IndexWriter, part: str, table: Mapping[str, Sequence[int]]) -> None:
    write_keyed(writer, part, table, ceil(len(table) / _BUCKET_SIZE))
