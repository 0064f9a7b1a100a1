"""Keeps a workbook from filling the memory, since each sheet is read as a full rectangle of cells."""

import io
import re
import zipfile
from pathlib import Path
from typing import BinaryIO

from sfcw.errors import InputError
from sfcw.tables.binary import refuse_other_zip

_MAX_UNPACKED = 100 << 20
_MAX_PACKING = 100
_MAX_EMPTY_CELLS = 5_000_000
_LONGEST_GAP = 1000
_ROW = re.compile(rb'(<(?:row|\w++:row) [^>]*?\br=")(\d+)')
_CELL = re.compile(rb'(<(?:\w+:)?c [^>]*?\br="[A-Z]+)(\d+)')
_FILLED_COLUMN = re.compile(rb' r="([A-Z]+)\d[^>]*(?<!/)>')


def compact(path: Path, name: str) -> BinaryIO:
    """The workbook without its long runs of empty rows. One that would still be too large is refused."""
    if not zipfile.is_zipfile(path):
        return path.open("rb")
    with zipfile.ZipFile(path) as archive:
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > max(_MAX_UNPACKED, _MAX_PACKING * path.stat().st_size):
            raise InputError(f"{name} unpacks to over {_MAX_PACKING} times its size; save it as CSV")
        refuse_other_zip(parts := archive.namelist(), name)
        closed = {part: xml for part in parts if "sheets/" in part and (xml := _close_gaps(archive.read(part), name))}
        if not closed:
            return path.open("rb")
        with zipfile.ZipFile(stream := io.BytesIO(), "w") as copy:
            for part in parts:
                copy.writestr(part, closed.get(part) or archive.read(part))
    stream.seek(0)
    return stream


def _close_gaps(xml: bytes, name: str) -> bytes | None:
    """The sheet with its rows numbered anew, or None if it has no long gap."""
    moved: dict[int, int] = {}
    previous = height = 0
    for row in sorted(int(number) for _, number in _ROW.findall(xml)):
        height += row - previous if row - previous <= _LONGEST_GAP else 1
        moved[row], previous = height, row
    filled = _FILLED_COLUMN.findall(xml)
    last = max(set(filled), key=lambda letters: (len(letters), letters), default=b"")
    width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(last)))
    if height * width > _MAX_EMPTY_CELLS + 10 * len(filled):
        raise InputError(f"{name} has a cell far from its table, in column {last.decode()}; delete it, or save as CSV")
    if height == previous:
        return None
    for pattern in (_ROW, _CELL):
        xml = pattern.sub(lambda found: b"%s%d" % (found[1], moved.get(int(found[2]), height)), xml)
    return xml
