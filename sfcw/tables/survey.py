"""Checks what a table's headings say against its first rows, and says how the table was read."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from sfcw.errors import RowError
from sfcw.grouping import grouped
from sfcw.languages import parse_language
from sfcw.tables.columns import RECOGNISED, SUBJECTS, Columns, is_language_name, names_a_gloss, unused_name
from sfcw.tables.glosses import column_kind
from sfcw.tables.grid import Note
from sfcw.tables.header import mostly
from sfcw.tables.results import is_result
from sfcw.tables.rows import Row, named_values
from sfcw.tables.shapes import is_wordy

_SAMPLE_ROWS = 100
_NOT_IN_LATIN_LETTERS = ("zh", "ja", "ko", "ru", "ar")
_DEAD_LANGUAGE = re.compile(r"(old|middle|ancient|proto)\b|(\w+ )?latin$|sanskrit|拉丁|梵|古", re.IGNORECASE)
_MOST_NAMED = 12
_ASKING = {*SUBJECTS, "sense", "status"}


def surveyed(rows: Iterator[Row], columns: Columns, name: str, note: Note) -> Iterator[Row]:
    """The rows, without what is switched off or is no `Language` of the words, and with a column of glosses read."""
    sample = list(islice(rows, _SAMPLE_ROWS))
    # A dictionary's format has no headings by which its values could have been left out.
    renamed = {} if columns.found else {key: f"{key} (2)" for key in columns.off}
    heading = columns.found.get("lang", "lang")
    if heading != "lang" and "lang" not in columns.chosen and (odd := _odd_language(sample)):
        note(f"{name}: {heading!r} is not read as the words' language, since it has {odd}")
        renamed["lang"] = unused_name(heading, set(columns.found))
    if columns.need_subject and not any(is_result(row.values) for row in sample[:1]):
        renamed |= _gloss_columns(sample, columns)
    columns.found = {renamed.get(key, key): each for key, each in columns.found.items()}
    rows = chain(sample, rows)
    return (_renamed(row, renamed) for row in rows) if renamed else rows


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


def _gloss_columns(sample: Sequence[Row], columns: Columns) -> dict[str, str]:
    """What each column such as `中文释义` holds, unless another column has that. `Chinese` can only translate."""
    kinds: dict[str, str] = {}
    for key, heading in columns.found.items():
        if key not in RECOGNISED and ((is_gloss := names_a_gloss(heading)) or is_language_name(heading)):
            pairs = [(row.values.get("word"), row.values.get(key)) for row in sample]
            glossed = [(word, cell) for word, cell in pairs if word and cell and isinstance(cell, str)]
            kind = column_kind((str(word), cell) for word, cell in glossed)
            is_free = kind not in (*columns.found, *columns.off, *kinds.values())
            if glossed and is_free and (is_gloss or kind == "translations"):
                kinds[key] = kind
    return kinds


def _odd_language(sample: Sequence[Row]) -> str | None:
    """An example of what shows that a column has origins: a dead language, or one whose words are in another script.

    A language that sfcw merely lacks shows it only if there are several, and a third of those that are not English.
    """
    values = (row.values for row in sample if "lang" in row.values)
    words = grouped((str(each["lang"]), str(each.get("word", ""))) for each in values)
    unknown, foreign = [], 0
    for lang, own in words.items():
        try:
            code = parse_language(lang)
        except RowError:
            code = None
            unknown += [f"{lang!r} beside {word!r}" for word in own]
        is_transcribed = code in _NOT_IN_LATIN_LETTERS and all(word.isascii() and word.islower() for word in own)
        if is_transcribed or _DEAD_LANGUAGE.match(lang):
            return f"{lang!r} beside {own[0]!r}"
        foreign += len(own) * (code != "en")
    return unknown[0] if len(unknown) > 1 and 3 * len(unknown) >= foreign else None


def _renamed(row: Row, names: Mapping[str, str]) -> Row:
    """The row with these values under other names, each read anew as it was typed."""
    typed = dict(row.values.get("typed", {}))
    cells = [(names.get(key, key), typed.pop(key, cell) if key in names else cell) for key, cell in row.values.items()]
    cells += [(name, typed.pop(key)) for key, name in names.items() if key in typed]
    return row._replace(values=named_values([*(cell for cell in cells if cell[0] != "typed"), ("typed", typed)]))
