"""The hash table that indexes use. Each bucket is a record, so a look-up decodes only that bucket."""

from collections.abc import Iterator, Mapping
from typing import Generic, TypeVar
from zlib import crc32

from sfcw.storage.index import Index, IndexWriter, Records

T = TypeVar("T")


class Keyed(Generic[T]):
    """Reads what `write_keyed` wrote."""

    def __init__(self, index: Index, name: str, shape: type[T]) -> None:
        self.buckets: Records[dict[str, T]] = index.records(name, dict[str, shape])  # type: ignore[valid-type]
        self.size = len(self.buckets)

    def get(self, key: str) -> T | None:
        return self.buckets[bucket_of(key, self.size)].get(key)

    def items(self) -> Iterator[tuple[str, T]]:
        return (item for bucket in self.buckets for item in bucket.items())


def write_keyed(writer: IndexWriter, name: str, values: Mapping[str, object], size: int | None = None) -> None:
    """`size` is the number of buckets. By default each has about three entries."""
    buckets: list[dict[str, object]] = [{} for _ in range(len(values) // 3 + 1 if size is None else size)]
    for key, value in values.items():
        buckets[bucket_of(key, len(buckets))][key] = value
    writer.records(name, buckets)


def bucket_of(key: str, size: int) -> int:
    return crc32(key.encode(errors="replace")) % size
