"""Files that are not text: what each is, and what the user can do about it."""

from collections.abc import Collection
from pathlib import Path

from sfcw.errors import InputError

GZIP_MARK = b"\x1f\x8b\x08"

_COPY = "copy its words into a text file or a spreadsheet"
_EXPORT = "export its words as text or CSV"
_MARKS = {
    (b"%PDF-",): ("a PDF", _COPY),
    (b"{\\rtf",): ("a document in RTF", _COPY),
    (b"\x89PNG", b"\xff\xd8\xff", b"GIF87a", b"GIF89a"): ("a picture", "type its words into a text file"),
    (b"SQLite format 3\0",): ("an SQLite database", _EXPORT),
    (b"\x40\x15\0\0",): ("a Sogou cell dictionary", _EXPORT),
    (GZIP_MARK, b"BZh91AY", b"\xfd7zXZ", b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd"): (
        "an archive",
        "unpack it",
    ),
}
_PARTS = {
    "word/document.xml": ("a Word document", _COPY),
    "ppt/presentation.xml": ("a presentation", _COPY),
    "META-INF/container.xml": ("an e-book", _COPY),
    "Index/Document.iwa": ("a Numbers or Pages file", "export it for Excel, or as CSV"),
    "collection.anki2": ("an Anki package", "export the deck as Notes in Plain Text"),
}


def begins_with(file: Path, marks: bytes | tuple[bytes, ...]) -> bool:
    return _start(file).startswith(marks)


def refuse_binary(file: Path, name: str) -> None:
    start = _start(file)
    for marks, (kind, advice) in _MARKS.items():
        if start.startswith(marks):
            raise InputError(f"{name} is {kind}, not text; {advice}")


def refuse_other_zip(parts: Collection[str], name: str) -> None:
    """Refuses a zip file that is not a workbook, as a Word document is. `parts` are the names in it."""
    for part, (kind, advice) in _PARTS.items():
        if part in parts:
            raise InputError(f"{name} is {kind}, not a workbook; {advice}")
    if not any(part.lower().startswith(("xl/", "xl\\", "content.xml", "_rels")) for part in parts):
        raise InputError(f"{name} is a zip archive, not a workbook; unpack it")


def _start(file: Path) -> bytes:
    with file.open("rb") as stream:
        return stream.read(16)
