"""Finds the lines of a list or a table that are not its words: comments, headings of its parts, and a total."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice

from sfcw.tables.columns import Columns
from sfcw.tables.glosses import how_read, lone_entry
from sfcw.tables.header import HEADER_WITHIN, is_filled, mostly
from sfcw.tables.rows import Note, Row, named_values
from sfcw.tables.shapes import is_comment, is_section, other_than_word, shown

_TOTAL = re.compile(r"(?:grand )?totals?\W*|(?:[合总總共][计計]|总数|總數)\W*", re.IGNORECASE)
_NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?")
_PLAIN_PHRASE = re.compile(r"[A-Za-z]+(?:[ -][A-Za-z]+){1,3}")
_TOP_ROWS = 3
_MOST_NAMED = 3


def sifted(rows: Iterator[Row], columns: Columns, note: Note) -> Iterator[Row]:
    """The rows without such lines. A line that stays, but does not look like a word, gets a note."""
    rows = _without_total(rows, note)
    sample = list(islice(rows, HEADER_WITHIN))
    has_header = bool(columns.found)
    # `Chapter 11` may be a word. It is a heading if the other rows have more cells, or the list begins at chapter 1.
    has_cells = mostly(not _only_cell(row) for row in sample)
    has_parts = has_cells or any(is_section(_only_cell(row), first=True) for row in sample[:_TOP_ROWS])
    are_all_words = has_header and not has_cells
    said: Counter[str] = Counter()

    def say(kind: str, message: str, most: int = 1) -> None:
        said[kind] += 1
        if said[kind] <= most:
            note(message)

    for row in chain(sample, rows):
        text = _only_cell(row)
        if text and not are_all_words and (is_comment(text) or (has_parts and is_section(text))):
            say("heading", f"{row.place}: {shown(text)} is taken for a heading, as are lines like it")
        elif not text or text.isalpha() or _PLAIN_PHRASE.fullmatch(text) or "word" not in row.values:
            yield row
        elif not has_header and (entry := lone_entry(text)):
            say("gloss", how_read(row.place, entry))
            yield Row(row.place, named_values(entry.items()))
        else:
            if kind := other_than_word(text):
                say("odd", f"{row.place}: {shown(text)} looks like {kind}, but is read as a word", _MOST_NAMED)
            yield row


def _only_cell(row: Row) -> str:
    """The text of a row that has nothing else."""
    only = None
    for name, cell in row.values.items():
        if name != "typed" and cell is not None and is_filled(cell):
            if only is not None:
                return ""
            only = cell
    return only if isinstance(only, str) and not row.problem else ""


def _without_total(rows: Iterator[Row], note: Note) -> Iterator[Row]:
    """`total` is a word too, so it is dropped only as the last row, and if it has the sum or count of the others."""
    if (last := next(rows, None)) is None:
        return
    sums = {name: 0.0 for name, cell in last.values.items() if _number(cell) is not None}
    previous = last
    count = 0
    for row in rows:
        yield last
        for name in sums:
            sums[name] += _number(last.values.get(name)) or 0
        previous, last = last, row
        count += 1
    is_labelled = count > 1 and any(_TOTAL.fullmatch(str(cell).strip()) for cell in last.values.values())
    claims = {name: claim for name, cell in last.values.items() if (claim := _number(cell))}
    # A column that numbers the rows is no sum, though 1 and 2 make 3.
    claims = {name: claim for name, claim in claims.items() if _number(previous.values.get(name)) != claim - 1}
    if is_labelled and any(math.isclose(claim, sums.get(name, count), rel_tol=1e-3) for name, claim in claims.items()):
        note(f"{last.place} is taken for a total, and not for a word")
        return
    if is_labelled and claims:
        note(f"{last.place} looks like a total but adds nothing up, so it is read as a row")
    yield last


def _number(cell: object) -> float | None:
    text = str(cell).strip()
    return float(text.replace(",", "")) if text.isdecimal() or _NUMBER.fullmatch(text) else None
