"""Compiled indexes: single files of named parts, mapped into memory and decoded only when asked for.

A file is its parts, then a table of contents, then a trailer. It holds MessagePack and raw numbers, never code. Since
it is mapped once, a process can go on using an index that another has since replaced.
"""

import hashlib
import mmap
import os
import struct
import time
import zlib
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from io import BytesIO
from itertools import accumulate, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Generic, TypeAlias, TypeVar

import msgspec

if TYPE_CHECKING:
    from numpy.typing import NDArray

T = TypeVar("T")
_Contents = dict[str, tuple[int, int]]
_Offsets: TypeAlias = "array[int]"
_ALIGNMENT = 64
_PIECES_AT_ONCE = 4096
_BYTES_STAMPED = 1 << 18
# Where the contents begin, the checksum of all before the trailer, and the time that the file was stamped with.
_TRAILER = struct.Struct("<QQQ")


def digest(*values: object) -> str:
    return hashlib.sha256(msgspec.json.encode(values, order="sorted")).hexdigest()[:20]


def file_digest(file: Path) -> str:
    with file.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def file_stamp(file: Path) -> str:
    """Changes when the file is written. It is for files that run to gigabytes, too much to hash on every start.

    Their beginning is hashed, since vectors trained again have the same size, and an archive may give both one time.
    """
    with file.open("rb") as stream:
        status = os.fstat(stream.fileno())
        return digest(status.st_size, status.st_mtime_ns, zlib.crc32(stream.read(_BYTES_STAMPED)))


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
    def __init__(self, data: memoryview) -> None:
        self._bytes = data
        contents_at = _TRAILER.unpack(data[-_TRAILER.size :])[0]
        self._contents = msgspec.msgpack.decode(data[contents_at : -_TRAILER.size], type=_Contents)

    @classmethod
    def in_memory(cls, build: Callable[["IndexWriter"], None]) -> "Index":
        writer = IndexWriter(stream := BytesIO())
        build(writer)
        writer.finish()
        return cls(memoryview(stream.getvalue()))

    @classmethod
    def open(cls, file: Path) -> "Index":
        """Raises `ValueError` if the file is damaged.

        The checksum is slow to verify, so a file that has passed is given the trailer's stamp as its time of
        modification. It is verified again only if that time has changed.
        """
        with file.open("rb") as stream:
            data = memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ))
            modified = os.fstat(stream.fileno()).st_mtime
        if len(data) < _TRAILER.size:
            raise ValueError("no trailer")
        _, checksum, stamp = _TRAILER.unpack(data[-_TRAILER.size :])
        if modified != stamp:
            if zlib.crc32(data[: -_TRAILER.size]) != checksum:
                raise ValueError("wrong checksum")
            with suppress(OSError, OverflowError):
                os.utime(file, (stamp, stamp))
        return cls(data)

    def value(self, name: str, shape: type[T]) -> T:
        return msgspec.msgpack.decode(self._part(name), type=shape)

    def records(self, name: str, shape: type[T]) -> Records[T]:
        return Records(self._part(name), self._part(f"{name}.offsets").cast("Q"), shape)

    def array(self, name: str) -> "NDArray[Any]":
        import numpy as np

        dtype, shape = self.value(f"{name}.layout", tuple[str, list[int]])
        return np.frombuffer(self._part(name), dtype).reshape(shape)

    def int32s(self, name: str) -> memoryview:
        """Reads an array of 32-bit integers without importing numpy."""
        return self._part(name).cast("i")

    def _part(self, name: str) -> memoryview:
        start, end = self._contents[name]
        return self._bytes[start:end]


class IndexWriter:
    def __init__(self, stream: BinaryIO) -> None:
        self._stream = stream
        self._contents: _Contents = {}
        self._checksum = 0

    def value(self, name: str, value: object) -> None:
        self._part(name, [msgspec.msgpack.encode(value)])

    def records(self, name: str, values: Iterable[object]) -> None:
        offsets = self._part(name, map(msgspec.msgpack.encode, values))
        self._part(f"{name}.offsets", [offsets.tobytes()])

    def array(self, name: str, values: "NDArray[Any]") -> None:
        self._part(name, [values.tobytes()])
        self.value(f"{name}.layout", (values.dtype.str, values.shape))

    def finish(self) -> None:
        self._part("contents", [msgspec.msgpack.encode(self._contents)])
        # In the past, so that any later write changes the file's time. Even, since FAT keeps times to two seconds.
        stamp = int(time.time()) // 2 * 2 - 2
        self._stream.write(_TRAILER.pack(self._contents["contents"][0], self._checksum, stamp))

    def _part(self, name: str, pieces: Iterable[bytes]) -> _Offsets:
        self._write(bytes(-self._stream.tell() % _ALIGNMENT))
        start = self._stream.tell()
        offsets = array("Q", [0])
        unwritten = iter(pieces)
        while chunk := list(islice(unwritten, _PIECES_AT_ONCE)):
            offsets.extend(accumulate(map(len, chunk), initial=offsets.pop()))
            self._write(b"".join(chunk))
        self._contents[name] = (start, start + offsets[-1])
        return offsets

    def _write(self, piece: bytes) -> None:
        self._checksum = zlib.crc32(piece, self._checksum)
        self._stream.write(piece)
