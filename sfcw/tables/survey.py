"""Checks what a table's headings say against its first rows, and says how the table was read."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from sfcw.errors import RowError
from sfcw.languages import parse_language
from sfcw.tables.columns import RECOGNISED, SUBJECTS, Columns, unused_name
from sfcw.tables.grid import Note
from sfcw.tables.header import mostly
from sfcw.tables.results import is_result
from sfcw.tables.rows import Row
from sfcw.tables.shapes import is_wordy

_SAMPLE_ROWS = 100
_NOT_IN_LATIN_LETTERS = ("zh", "ja", "ko", "ru", "ar")
_MOST_NAMED = 12
_ASKING = {*SUBJECTS, "sense", "status"}


def surveyed(rows: Iterator[Row], columns: Columns, name: str, note: Note) -> Iterator[Row]:
    """The rows, without what is switched off, and without a `Language` that is not that of the words."""
    sample = list(islice(rows, _SAMPLE_ROWS))
    # A dictionary's format has no headings by which its values could have been left out.
    aside = {} if columns.found else {key: f"{key} (2)" for key in columns.off}
    heading = columns.found.get("lang", "lang")
    if heading != "lang" and "lang" not in columns.chosen and (odd := _odd_language(sample)):
        note(f"{name}: {heading!r} is not read as the words' language, since it has {odd}")
        aside["lang"] = unused_name(heading, set(columns.found))
        columns.found = {aside.get(key, key): each for key, each in columns.found.items()}
    rows = chain(sample, rows)
    return (_set_aside(row, aside) for row in rows) if aside else rows


def checked_questions(rows: Iterator[Row], columns: Columns, name: str, note: Note) -> Iterator[Row]:
    """Refuses JSON whose keys name no words, and names an unread column that seems to hold the definitions."""
    sample = list(islice(rows, _SAMPLE_ROWS))
    values = [row.values for row in sample]
    if (
        columns.found
        and _ASKING.isdisjoint(columns.found)
        and not any(row.problem or "word" in row.values for row in sample)
    ):
        columns.checked_names(list(columns.found.values()), name)
    if "definition" not in columns.off and not any("definition" in each or is_result(each) for each in values):
        for key, heading in columns.found.items():
            cells = (each.get(key) for each in values)
            if key not in RECOGNISED and mostly(isinstance(cell, str) and is_wordy(cell) for cell in cells):
                note(f"{name}: {heading!r} is not read, but looks like definitions; if so, choose it as their column")
                break
    yield from chain(sample, rows)


def described(found: Mapping[str, str]) -> str:
    """Which column was read as what."""
    labels = {key: f"column {heading}" if heading.isdecimal() else repr(heading) for key, heading in found.items()}
    read = [key if found[key] == key else f"{label} as {key}" for key, label in labels.items() if key in RECOGNISED]
    unread = [label for key, label in labels.items() if key not in RECOGNISED]
    more = f" and {len(unread) - _MOST_NAMED:,} more" * (len(unread) > _MOST_NAMED)
    return f"Columns read: {', '.join(read)}" + f". Only copied: {', '.join(unread[:_MOST_NAMED])}{more}" * bool(unread)


def _odd_language(sample: Sequence[Row]) -> str | None:
    """An example, if a third of the cells, and at least two, cannot be their words' language, as origins cannot."""
    pairs = [(str(row.values.get("word", "")), str(row.values["lang"])) for row in sample if "lang" in row.values]
    odd = [f"{lang!r} beside {word!r}" for word, lang in pairs if not _may_be_in(word, lang)]
    return odd[0] if len(odd) > 1 and 3 * len(odd) >= len(pairs) else None


def _may_be_in(word: str, lang: str) -> bool:
    try:
        return parse_language(lang) not in _NOT_IN_LATIN_LETTERS or not (word.isascii() and word.islower())
    except RowError:
        return False


def _set_aside(row: Row, headings: Mapping[str, str]) -> Row:
    """The row with these values under headings that mean nothing, as they were typed."""
    typed = dict(row.values.get("typed", {}))
    values = {headings.get(key, key): value for key, value in row.values.items() if key != "typed"}
    values |= {heading: typed.pop(key) for key, heading in headings.items() if key in typed}
    return row._replace(values=values | {"typed": typed} if typed else values)
