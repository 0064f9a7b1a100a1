"""Compiled indexes: single files of named parts, mapped into memory and decoded only when asked for.

A file is its parts, then a table of contents, then that table's offset. It holds MessagePack and raw numbers, never
code. Since it is mapped once, a process can go on using an index that another has since replaced.
"""

import hashlib
import logging
import mmap
import os
from array import array
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Generic, TypeAlias, TypeVar

import msgspec

from sfcw.storage.folders import indexes_folder

if TYPE_CHECKING:
    from numpy.typing import NDArray

# Raise this whenever any index's content changes for the same sources.
FORMAT = 3

T = TypeVar("T")
_Contents = dict[str, tuple[int, int]]
_Offsets: TypeAlias = "array[int]"
_ALIGNMENT = 64
_log = logging.getLogger(__name__)


def digest(*values: object) -> str:
    return hashlib.sha256(msgspec.json.encode(values, order="sorted")).hexdigest()[:20]


def file_digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class Records(Generic[T]):
    """A list that decodes only the items that are read."""

    def __init__(self, data: memoryview, offsets: memoryview, shape: type[T]) -> None:
        self._data, self._offsets, self._decode = data, offsets, msgspec.msgpack.Decoder(shape).decode

    def __len__(self) -> int:
        return len(self._offsets) - 1

    def __getitem__(self, number: int) -> T:
        return self._decode(self._data[self._offsets[number] : self._offsets[number + 1]])

    def __iter__(self) -> Iterator[T]:
        return map(self.__getitem__, range(len(self)))


class Index:
    def __init__(self, file: Path) -> None:
        with file.open("rb") as stream:
            self._bytes = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
        contents_at = int.from_bytes(self._bytes[-8:], "little")
        self._contents = msgspec.msgpack.decode(self._bytes[contents_at:-8], type=_Contents)

    def value(self, name: str, shape: type[T]) -> T:
        return msgspec.msgpack.decode(self._part(name), type=shape)

    def records(self, name: str, shape: type[T]) -> Records[T]:
        return Records(self._part(name), self._part(f"{name}.offsets").cast("Q"), shape)

    def array(self, name: str) -> "NDArray[Any]":
        import numpy as np

        dtype, shape = self.value(f"{name}.layout", tuple[str, list[int]])
        return np.frombuffer(self._part(name), dtype).reshape(shape)

    def _part(self, name: str) -> memoryview:
        start, end = self._contents[name]
        return self._bytes[start:end]


class IndexWriter:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._contents: _Contents = {}

    def value(self, name: str, value: object) -> None:
        self._part(name, [msgspec.msgpack.encode(value)])

    def records(self, name: str, values: Iterable[object]) -> None:
        offsets = self._part(name, map(msgspec.msgpack.encode, values))
        self._part(f"{name}.offsets", [offsets.tobytes()])

    def array(self, name: str, values: "NDArray[Any]") -> None:
        self._part(name, [values.tobytes()])
        self.value(f"{name}.layout", (values.dtype.str, values.shape))

    def finish(self) -> None:
        contents_at = self._stream.tell()
        self._stream.write(msgspec.msgpack.encode(self._contents) + contents_at.to_bytes(8, "little"))

    def _part(self, name: str, pieces: Iterable[bytes]) -> _Offsets:
        self._stream.write(bytes(-self._stream.tell() % _ALIGNMENT))
        start, offsets = self._stream.tell(), array("Q", [0])
        for piece in pieces:
            offsets.append(offsets[-1] + self._stream.write(piece))
        self._contents[name] = (start, start + offsets[-1])
        return offsets


def open_index(
    title: str,
    identity: object,
    version: object,
    build: Callable[[IndexWriter], None],
    fetch: Callable[[], object] = lambda: None,
) -> Index:
    """The index of the thing that `identity` names, built first unless it exists for this `version` of that thing.

    `fetch` gets the sources ready, so that a build which cannot begin is not announced.
    """
    family = digest(title, identity)
    file = indexes_folder() / f"{family}-{digest(FORMAT, version)}.index"
    if index := _open_if_whole(file):
        return index
    from filelock import FileLock

    file.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(file.with_name(f"{family}.lock")):
        if index := _open_if_whole(file):
            return index
        fetch()
        _log.info("Indexing %s; this happens once", title)
        unfinished = file.with_name(f"{family}.part")
        try:
            _write(unfinished, build)
            for outdated in file.parent.glob(f"{family}-*.index"):
                outdated.unlink(missing_ok=True)
            return Index(unfinished.replace(file))
        finally:
            unfinished.unlink(missing_ok=True)


def remove_indexes() -> None:
    for file in indexes_folder().glob("*.index"):
        file.unlink(missing_ok=True)


def _write(file: Path, build: Callable[[IndexWriter], None]) -> None:
    with file.open("wb") as stream:
        writer = IndexWriter(stream)
        build(writer)
        writer.finish()
        # After a power cut, a file that has its final name must be whole.
        stream.flush()
        os.fsync(stream.fileno())


def _open_if_whole(file: Path) -> Index | None:
    try:
        return Index(file)
    except (FileNotFoundError, ValueError, msgspec.DecodeError):
        return None
