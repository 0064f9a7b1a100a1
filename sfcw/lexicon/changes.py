"""The file of a user's own lexicon: JSON Lines of changes, which only grows. The senses follow from them."""

import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from io import FileIO
from pathlib import Path
from typing import ClassVar, Literal

import msgspec

from sfcw.errors import InputError
from sfcw.languages import Pos
from sfcw.storage.files import Versioned, replacing

FORMAT = 2
"""Format 2 only adds keys. They are part of a sense's id, so an older release must refuse them, not ignore them."""
HINTS = ("context", "translations", "synonyms", "hypernyms")

_LINE_START = b'{"format":'
# Both sides of a conflict in git are changes that someone made, so both count.
_CONFLICT_MARKS = (b"<<<<<<<", b"|||||||", b"=======", b">>>>>>>")
_BYTE_ORDER_MARK = b"\xef\xbb\xbf"


class UserSense(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    ID_LENGTH: ClassVar[int] = 10

    word: str
    kdml: str
    lang: str
    pos: Pos | None = None
    definition: str | None = None
    synset: str | None = None
    babelnet: str | None = None
    replaces: str | None = None
    """The id, the synset or the tree of the listed sense that this one corrects."""
    context: str | None = None
    translations: tuple[str, ...] | None = None
    synonyms: tuple[str, ...] | None = None
    hypernyms: tuple[str, ...] | None = None

    @property
    def id(self) -> str:
        """Follows from the content, so that a sense added twice, or on two branches, is one sense."""
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()[: self.ID_LENGTH]

    @property
    def name(self) -> str:
        return self.word or self.synset or self.babelnet or ""


class Change(msgspec.Struct, frozen=True, omit_defaults=True, gc=False):
    """One line of the file. Lines that were written together share an `id`, and are undone together."""

    format: int
    id: str
    time: str
    by: str
    action: Literal["add", "remove", "undo"]
    sense: UserSense | None = None
    predicted: str | None = None
    """The tree that sfcw had offered, with its `confidence`."""
    confidence: float | None = None
    target: str | None = None
    """The id of the change that is undone, or of the user's own sense that is removed or replaced."""
    table: str | None = None
    """The name of the result that it was imported from."""
    row: str | None = None
    """A digest of that row's input and of sfcw's answer, by which a second import recognises the row."""


def read_bytes(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except FileNotFoundError:
        return b""
    except OSError as error:
        raise InputError(f"cannot read the lexicon {file}: {error.strerror}") from None


def changes_in(text: bytes, name: str) -> Iterator[Change]:
    """Repeated lines are skipped: if an editor has changed the line endings, git's merge has the whole file twice."""
    decode = msgspec.json.Decoder(Change).decode
    seen: set[Change] = set()
    *lines, last = (line.lstrip(_BYTE_ORDER_MARK) for line in text.split(b"\n"))
    for number, line in enumerate(lines if is_torn(last) else [*lines, last], 1):
        if line.strip() and not line.startswith(_CONFLICT_MARKS):
            try:
                if (change := decode(line)).format > FORMAT:
                    raise ValueError
            except (ValueError, RecursionError) as error:
                raise InputError(f"{name}, line {number}: {_fault(line, error)}") from None
            if change not in seen:
                seen.add(change)
                yield change


def append(file: Path, changes: Sequence[Change]) -> None:
    """All of the lines or none, even if the disk fills or the process is killed. The caller holds the lock."""
    try:
        lines = msgspec.json.Encoder().encode_lines(changes)
    except UnicodeEncodeError:
        raise InputError("the text is not valid Unicode") from None
    with file.open("a+b", buffering=0) as stream:
        size = _end_last_line(stream)
        if len(changes) > 1:
            # A crash while appending could leave only some of the lines, so the whole file is replaced.
            stream.close()
            with replacing(file) as copy:
                copy.writelines([file.read_bytes(), lines])
            return
        try:
            while lines:
                lines = lines[stream.write(lines) :]
            os.fsync(stream.fileno())
        except OSError:
            stream.truncate(size)
            raise


def _end_last_line(stream: FileIO) -> int:
    """Drops what a killed writer left of a line, and ends one that an editor left open. Gives the file's size."""
    size = stream.seek(0, os.SEEK_END)
    stream.seek(max(size - 1, 0))
    if stream.read() not in (b"", b"\n"):
        stream.seek(0)
        last = stream.read().rpartition(b"\n")[2].lstrip(_BYTE_ORDER_MARK)
        if is_torn(last):
            stream.truncate(size - len(last))
        else:
            stream.write(b"\n")
    return stream.seek(0, os.SEEK_END)


def is_torn(last_line: bytes) -> bool:
    """Whether the line is still being written, or its writer was killed. Nobody was told that it was saved."""
    if not (last_line.startswith(_LINE_START) or _LINE_START.startswith(last_line)):
        return False
    try:
        msgspec.json.decode(last_line.rstrip(b".e-"))  # Half a number would count as malformed.
    except (ValueError, RecursionError) as error:
        return "truncated" in str(error)
    return False


def in_force(changes: Sequence[Change]) -> list[Change]:
    """Those that are not undone. An undo that is itself undone counts for nothing."""
    undone: set[str | None] = set()
    kept = []
    for change in reversed(changes):
        if change.id not in undone:
            kept.append(change)
            if change.action == "undo":
                undone.add(change.target)
    return kept[::-1]


def senses_after(changes: Iterable[Change]) -> dict[str, UserSense]:
    """The senses by id, the oldest first."""
    senses: dict[str, UserSense] = {}
    for change in in_force(list(changes)):
        apply(change, senses)
    return senses


def apply(change: Change, senses: dict[str, UserSense]) -> None:
    if change.target:
        senses.pop(change.target, None)
    if change.action == "add" and change.sense:
        senses[change.sense.id] = change.sense


def _fault(line: bytes, error: Exception) -> str:
    try:
        version = msgspec.json.decode(line, type=Versioned).format
    except (ValueError, RecursionError):
        version = FORMAT
    if version > FORMAT:
        return f"a later release of sfcw wrote this in format {version}; upgrade sfcw"
    return (
        f"not a change as `sfcw lexicon` writes it, in UTF-8 ({error}). Repair the line; "
        "or if this file is a table, give it to --kb or to `sfcw lexicon import`"
    )
