"""The one way in which sfcw writes a file: whole or not at all, and never over another unless told to."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from sfcw.errors import InputError


def require_free(file: Path, *, force: bool) -> None:
    """Fails now if writing would, so that no work is wasted. An empty file holds nothing to lose."""
    if not file.parent.is_dir() or file.is_dir():
        raise InputError(f"cannot write {file}: name a file in a folder that exists")
    if not force and file.exists() and file.stat().st_size:
        raise InputError(f"{file} exists; choose another name, or replace it with --force")


@contextmanager
def writing(file: Path, *, force: bool) -> Iterator[BinaryIO]:
    """A stream whose bytes become the file only if the block ends without an error."""
    require_free(file, force=force)
    unfinished = file.with_name(f"{file.name}.{uuid.uuid4().hex[:8]}.part")
    try:
        with unfinished.open("xb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        unfinished.replace(file)
    finally:
        unfinished.unlink(missing_ok=True)
