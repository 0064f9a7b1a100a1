"""Senses by word or by id, decoded a shard at a time: one look-up reads little, and many decode nothing twice."""

from collections.abc import Iterator, Mapping, Sequence
from math import ceil
from typing import Any

from sfcw.storage.index import IndexWriter, Records
from sfcw.storage.keyed import bucket_of, write_keyed

SenseNumbers = dict[str, tuple[int, ...]]

_SHARD_SIZE = 256


class SenseTable(Mapping[str, tuple[int, ...]]):
    """`changes` take the place of what the shards say. A name with no senses there is gone."""

    def __init__(self, shards: Records[SenseNumbers], changes: SenseNumbers) -> None:
        self._shards, self._changes = shards, changes
        self._found, self._unread = changes.copy(), set(range(len(shards)))

    def changed(self, changes: SenseNumbers) -> "SenseTable":
        return SenseTable(self._shards, self._changes | changes) if changes else self

    def get(self, name: str, default: Any = None) -> Any:
        if self._unread and (number := bucket_of(name, len(self._shards))) in self._unread:
            shard = self._shards[number]
            self._found.update(shard | {name: self._changes[name] for name in shard.keys() & self._changes.keys()})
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
        yield from (name for shard in self._shards for name in shard if name not in self._changes)
        yield from (name for name, senses in self._changes.items() if senses)

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __bool__(self) -> bool:
        return bool(len(self._shards) or self._changes)


def write_table(writer: IndexWriter, part: str, table: Mapping[str, Sequence[int]]) -> None:
    write_keyed(writer, part, table, ceil(len(table) / _SHARD_SIZE))
