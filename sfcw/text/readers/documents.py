"""A table with a text in each row: JSON Lines, CSV, a workbook and the like."""

import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

from sfcw.errors import InputError, UsageError
from sfcw.tables import ColumnError, Row, Table
from sfcw.tables.cells import as_text
from sfcw.tables.columns import Columns
from sfcw.tables.header import TITLE_LINES, Line, top_of
from sfcw.tables.rows import Note
from sfcw.text.passages import Passage, passages
from sfcw.text.readers.markup import html_pieces
from sfcw.text.readers.pieces import passages_of

_HEADINGS = {
    "text": "text texts content contents body sentence sentences review reviewtext comment comments tweet message "
    "article passage paragraph utterance 文本 正文 内容 句子 评论 评论内容 內容 評論",
    "id": "id docid documentid textid reviewid 编号 編號",
}
_MEANINGS = {heading: name for name, headings in _HEADINGS.items() for heading in headings.split()}
_HTML = re.compile(r"(?i)<br ?/?>|</(?:p|a|b|i|em|div|span|strong|li|h\d)>|&(?:amp|quot|nbsp|lt|gt|#\d+);")


class Document(NamedTuple):
    id: str
    text: str

    def passages(self, segmented: bool) -> Iterator[Passage]:
        """Any HTML is left out, since scraped texts often keep some."""
        if _HTML.search(self.text):
            return passages_of(html_pieces(self.text, is_mostly_text=True), self.id, segmented=segmented)
        return passages(io.StringIO(self.text), self.id, segmented=segmented)


class TextColumns(Columns):
    """Only `text` and `id` mean anything here, and no cell is tidied, so that offsets into it hold."""

    def __init__(self, wanted: Mapping[str, str], note: Note) -> None:
        super().__init__(need_subject=False)
        if unknown := sorted(wanted.keys() - _HEADINGS.keys()):
            raise UsageError(f"--column cannot set {unknown[0]!r} for a text; it sets text and id")
        if wanted.get("text") == "":
            raise UsageError("--column text= needs the heading or the number of the column to tag")
        self.wanted, self.note = wanted, note
        self._had_text = False

    def meaning(self, heading: object) -> str | None:
        plain = _plain(str(heading))
        chosen = next((name for name, own in self.wanted.items() if own and _plain(own) == plain), None)
        return chosen or (None if _MEANINGS.get(plain) in self.wanted else _MEANINGS.get(plain))

    def is_certain(self, heading: object) -> bool:
        return self.meaning(heading) == "text"

    def names(self, headings: Sequence[str], place: str) -> list[str]:
        names = [f"column {number}" for number in range(1, len(headings) + 1)]
        if (at := self._position("id", headings, place)) is not None:
            names[at] = "document"
        if (at := self._position("text", headings, place)) is None:
            if self._had_text:
                return names  # The fault is in one object, whose line `documents` will name.
            problem = f"{place}: no column of text among {_listed(headings)}"
            raise ColumnError(problem, "name it with --column text=NAME, or text=2 if there is no header", headings)
        names[at], self._had_text = "text", True
        return names

    def checked_names(self, headings: Sequence[str], place: str) -> list[str]:
        return self.names(headings, place)

    def _position(self, name: str, headings: Sequence[str], place: str) -> int | None:
        wanted = self.wanted.get(name, "")
        found = [at for at, heading in enumerate(headings) if self.meaning(heading) == name]
        if (number := wanted.removeprefix("#")).isdecimal() and 0 < int(number) <= len(headings):
            return int(number) - 1
        if wanted and not found:
            problem = f"{place}: no column {wanted!r} among {_listed(headings)}"
            raise ColumnError(problem, f"correct --column {name}", headings)
        found = [at for at in found if _plain(headings[at]) == name or headings[at] == wanted] or found
        if name == "text" and len(found) > 1:
            problem = f"{place}: any of {_listed([headings[at] for at in found])} could be the text"
            raise ColumnError(problem, "choose with --column text=NAME", headings)
        if found and not wanted and _plain(headings[found[0]]) != name:
            self.note(f"The column {headings[found[0]]!r} is read as the {name}; choose another with --column {name}=")
        return found[0] if found else None


def documents(rows: Iterable[Row]) -> Iterator[Document]:
    """A row with no id is named by its number, from 1. Where others have ids it is `row 3`, since an id may be 3."""
    has_ids = False
    for number, row in enumerate(rows, 1):
        with row.reading() as values:
            if "text" not in values or isinstance(text := values["text"], list | dict):
                raise InputError("the row has no text, or has a list or an object in its place")
            has_ids = has_ids or "document" in values
            if (own := values.get("document")) in (None, ""):
                name = f"row {number}" if has_ids else str(number)
            else:
                name = as_text(own)
            yield Document(name, "" if text is None else as_text(text))


def cell_rows(table: Table, columns: TextColumns) -> Iterator[Row]:
    """The rows of delimited text or of a workbook, below its header if it has one."""
    lines = table.lines()
    if not (top := top_of(lines)):
        return
    candidates = top[: TITLE_LINES + 1]
    at = next((at for at, line in enumerate(candidates) if _is_header(line, top, columns)), None)
    first = max(candidates, key=lambda line: len(line.cells)) if at is None else top[at]
    headings = [str(cell).strip() for cell in first.cells]
    if at is None and len(headings) == 1 and not columns.wanted:
        names = ["text"]
        columns.note(
            f"The first row, {_listed(headings)}, is read as a text; if it is a heading, give --column text=#1"
        )
    else:
        names = columns.names(headings, f"{table.name}, line {first.number}")
    for line in chain(top if at is None else top[at + 1 :], lines):
        problem = line.problem
        if any(cell != "" for cell in line.cells[len(names) :]):
            problem = "more cells than the table has columns; quote a text that holds the separator"
        values: dict[str, Any] = {"text": ""} | dict(zip(names, line.cells, strict=False))
        if line.cells != first.cells or at is None:
            yield Row(f"{table.name}, line {line.number}", values, problem)


def _is_header(line: Line, top: Sequence[Line], columns: TextColumns) -> bool:
    """`text=#2` says that there is a header. `text=2` says that there is none, but a usual heading is still one."""
    meanings = {columns.meaning(cell) for cell in line.cells if not str(cell).isdecimal()}
    is_placed = any(wanted.startswith("#") for wanted in columns.wanted.values())
    return "text" in meanings or (line is top[0] and (is_placed or any(map(is_usual_heading, line.cells))))


def is_usual_heading(cell: object) -> bool:
    return _plain(str(cell)) in _MEANINGS


def _listed(headings: Sequence[str]) -> str:
    return ", ".join(repr(heading if len(heading) <= 30 else f"{heading[:30]}…") for heading in headings[:12])


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold()) or heading
