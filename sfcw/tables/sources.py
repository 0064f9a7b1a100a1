"""Makes a file that can be read many times out of a path, a pipe or an upload, unpacking it if it is gzip."""

import gzip
import io
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import BinaryIO

from sfcw.errors import InputError
from sfcw.tables.binary import GZIP_MARK, begins_with

TableInput = Path | str | bytes
"""A file, `-` for standard input, or a file's content."""

_MOST_UNPACKED_UPLOAD = 100 << 20


@contextmanager
def as_file(source: TableInput) -> Iterator[tuple[Path, str]]:
    """The file, and what messages should call it."""
    with ExitStack() as stack:
        file, stream, name = _opened(source)
        with stream:
            if not (file and file.is_file()):
                with (file := _scratch_file(stack)).open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
        if begins_with(file, GZIP_MARK):
            file = _unpacked(file, _scratch_file(stack), name, is_upload=isinstance(source, bytes))
        yield file, name


def _opened(source: TableInput) -> tuple[Path | None, BinaryIO, str]:
    if isinstance(source, bytes):
        return None, io.BytesIO(source), "the file"
    if source == "-":
        return None, sys.stdin.buffer, "standard input"
    file = Path(source).expanduser()
    try:
        return file, file.open("rb"), file.name
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}") from None


def _scratch_file(stack: ExitStack) -> Path:
    # In a folder, because Windows cannot open a temporary file that is still open.
    return Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="sfcw-", ignore_cleanup_errors=True)), "table")


def _unpacked(packed: Path, file: Path, name: str, *, is_upload: bool) -> Path:
    try:
        with gzip.open(packed) as stream, file.open("wb") as copy:
            while block := stream.read(1 << 20):
                copy.write(block)
                if is_upload and copy.tell() > _MOST_UNPACKED_UPLOAD:
                    raise InputError(f"{name} unpacks to over {_MOST_UNPACKED_UPLOAD >> 20} MB; send it in parts")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InputError(f"{name} cannot be unpacked: {error}") from None
    return file
