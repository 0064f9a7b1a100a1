"""A dictionary inside an index, of which a look-up decodes only a few entries."""

from collections.abc import Iterator, Mapping
from typing import Generic, TypeVar
from zlib import crc32

from sfcw.storage.index import Index, IndexWriter

T = TypeVar("T")


class Keyed(Generic[T]):
    """A hash table whose buckets are records."""

    def __init__(self, index: Index, name: str, shape: type[T]) -> None:
        self._buckets = index.records(name, dict[str, shape])  # type: ignore[valid-type]
        self._size = len(self._buckets)

    def get(self, key: str) -> T | None:
        return self._buckets[bucket_of(key, self._size)].get(key)

    def items(self) -> Iterator[tuple[str, T]]:
        return (item for bucket in self._buckets for item in bucket.items())


def write_keyed(writer: IndexWriter, name: str, values: Mapping[str, object], size: int | None = None) -> None:
    """`size` is the number of buckets. By default each has about three entries."""
    buckets: list[dict[str, object]] = [{} for _ in range(len(values) // 3 + 1 if size is None else size)]
    for key, value in values.items():
        buckets[bucket_of(key, len(buckets))][key] = value
    writer.records(name, buckets)


def bucket_of(key: str, size: int) -> int:
    return crc32(key.encode(errors="replace")) % size
