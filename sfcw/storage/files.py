"""The one way in which sfcw writes a file: whole or not at all, and never over another unless told to."""

import os
import re
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

import msgspec

from sfcw.errors import InputError, UsageError

_CHANGE = re.compile(rb'\{"format": ?\d+, ?"id": ?"\w+", ?"time":')
"""How each line of a user's lexicon begins."""
_BYTES_SNIFFED = 256


def output_file(output: Path | str | None) -> Path | None:
    """The file that `-o` names, or None for standard output."""
    return None if output is None or output == "-" else Path(output).expanduser()


def output_format(file: Path, formats: Collection[str]) -> str:
    """The file's ending in lower case, which must be one of `formats`."""
    if (suffix := file.suffix.lower()) not in formats:
        choice = "one of " if len(formats) > 1 else ""
        raise UsageError(f"no format for {file.name!r}; end its name with {choice}{', '.join(formats)}")
    return suffix


def require_free(file: Path, *, force: bool) -> None:
    """Fails now if writing would, so that no work is wasted. An empty file holds nothing to lose."""
    if not file.parent.is_dir() or file.is_dir():
        raise InputError(f"cannot write {file}: name a file in a folder that exists")
    if _is_lexicon(file):
        raise InputError(f"{file} is a lexicon, which even --force does not replace; choose another name")
    if not force and file.is_file() and file.stat().st_size:
        raise InputError(f"{file} exists; choose another name, or replace it with --force")


def _is_lexicon(file: Path) -> bool:
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as stream:
                return bool(_CHANGE.search(stream.read(_BYTES_SNIFFED)))
    return False


@contextmanager
def writing(file: Path, *, force: bool, folder: Path | None = None) -> Iterator[BinaryIO]:
    """Like `replacing`, with `require_free` checked before and after. A pipe or a device is written directly."""
    require_free(file, force=force)
    if file.exists() and not file.is_file():
        with file.open("wb") as pipe:
            yield pipe
        return
    with replacing(file, folder) as stream:
        yield stream
        require_free(file, force=force)


@contextmanager
def replacing(file: Path, folder: Path | None = None) -> Iterator[BinaryIO]:
    """A stream whose bytes become the file only if the block ends without an error.

    Until then they are in `folder`, or else beside the file. A link to the file, and its permissions, are kept.
    """
    target = file.resolve()
    unfinished = (folder or target.parent) / f"{target.name}.{os.urandom(4).hex()}.part"
    try:
        with unfinished.open("xb") as stream:
            if target.exists():
                unfinished.chmod(target.stat().st_mode | 0o200)
            yield stream
            # After a power cut, a file that has its final name must be whole.
            stream.flush()
            os.fsync(stream.fileno())
        unfinished.replace(target)
    finally:
        unfinished.unlink(missing_ok=True)


class Versioned(msgspec.Struct):
    """Reads only the `format` of a stored record, so that one from a later release is not reported as damaged."""

    format: int
