"""Checks what a table's headings say against its first rows, and says how the table was read."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from sfcw.errors import RowError
from sfcw.grouping import grouped
from sfcw.languages import parse_language
from sfcw.tables.columns import RECOGNISED, SUBJECTS, Columns, is_language_name, names_a_gloss, unused_name
from sfcw.tables.glosses import column_kind
from sfcw.tables.header import mostly
from sfcw.tables.results import is_result
from sfcw.tables.rows import Note, Row, named_values
from sfcw.tables.shapes import is_wordy

_SAMPLE_ROWS = 100
"""Enough rows to show what a column holds, and few enough to hold back while that is decided."""
_NOT_IN_LATIN_LETTERS = ("zh", "ja", "ko", "ru", "ar")
"""All of `LANGUAGES` that have a script of their own."""
_DEAD_LANGUAGE = re.compile(r"(old|middle|ancient|proto)\b|(\w+ )?latin$|sanskrit|拉丁|梵|古", re.IGNORECASE)
"""The names of earlier stages of languages, and of the classical ones, which have no wordnet here."""
_MOST_NAMED = 12
"""So many headings fill about two lines of a terminal."""
_ASKING_KEYS = {*SUBJECTS, "sense", "status"}


def surveyed(rows: Iterator[Row], columns: Columns, name: str, note: Note) -> Iterator[Row]:
    """The rows, with the columns renamed whose first cells show that their headings misled.

    A `Language` that gives the words' origins is only copied, and a column such as `中文释义` is read as a gloss.
    """
    sample = list(islice(rows, _SAMPLE_ROWS))
    # A format without headings, such as WN-LMF, has ignored `--column pos=`, so that is applied here.
    renamed = {} if columns.found else {key: f"{key} (2)" for key in columns.off}
    heading = columns.found.get("lang", "lang")
    if heading != "lang" and "lang" not in columns.chosen and (odd := _sign_of_origins(sample)):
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
    lacks_subject = columns.found and _ASKING_KEYS.isdisjoint(columns.found)
    if lacks_subject and not any(row.problem or "word" in row.values for row in sample):
        columns.checked_names(list(columns.found.values()), name)
    if (heading := _unread_definitions(sample, columns)) is not None:
        note(f"{name}: {heading!r} is not read, but looks like definitions; if so, choose it as their column")
    yield from chain(sample, rows)


def described(found: Mapping[str, str]) -> str:
    """Which column was read as what."""
    labels = {key: f"column {heading}" if heading.isdecimal() else repr(heading) for key, heading in found.items()}
    read = [key if found[key] == key else f"{label} as {key}" for key, label in labels.items() if key in RECOGNISED]
    unread = [label for key, label in labels.items() if key not in RECOGNISED]
    text = f"Columns read: {', '.join(read)}"
    if unread:
        text += f". Only copied: {', '.join(unread[:_MOST_NAMED])}"
    if len(unread) > _MOST_NAMED:
        text += f" and {len(unread) - _MOST_NAMED:,} more"
    return text


def _unread_definitions(sample: Sequence[Row], columns: Columns) -> str | None:
    """The heading of an unrecognised column of long texts, in a table that has no definitions."""
    if "definition" in columns.off or any("definition" in row.values or is_result(row.values) for row in sample):
        return None
    for key, heading in columns.found.items():
        cells = (row.values.get(key) for row in sample)
        if key not in RECOGNISED and mostly(isinstance(cell, str) and is_wordy(cell) for cell in cells):
            return heading
    return None


def _gloss_columns(sample: Sequence[Row], columns: Columns) -> dict[str, str]:
    """Whether each column such as `中文释义` is to be read as `definition` or as `translations`.

    A name that another column has is not given again, and a bare language, such as `Chinese`, is never a definition.
    """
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


def _sign_of_origins(sample: Sequence[Row]) -> str | None:
    """A cell which shows that the column of languages says where the words come from, not what they are in.

    That is a dead language, or one such as Japanese beside words in Latin letters. A name that sfcw does not know may
    be a typing error, so it takes several, in a third of the rows that are not English: more than anyone mistypes.
    """
    values = (row.values for row in sample if "lang" in row.values)
    words = grouped((str(each["lang"]), str(each.get("word", ""))) for each in values)
    unknown: list[str] = []
    foreign = 0
    for lang, own in words.items():
        try:
            code = parse_language(lang)
        except RowError:
            code = None
            unknown += [f"{lang!r} beside {word!r}" for word in own]
        is_transcribed = code in _NOT_IN_LATIN_LETTERS and all(word.isascii() and word.islower() for word in own)
        if is_transcribed or _DEAD_LANGUAGE.match(lang):
            return f"{lang!r} beside {own[0]!r}"
        if code != "en":
            foreign += len(own)
    return unknown[0] if len(unknown) > 1 and 3 * len(unknown) >= foreign else None


def _renamed(row: Row, names: Mapping[str, str]) -> Row:
    """The row with these values under other names, each read anew as it was typed."""
    typed = dict(row.values.get("typed", {}))
    cells = [(names.get(key, key), typed.pop(key, cell) if key in names else cell) for key, cell in row.values.items()]
    cells += [(name, typed.pop(key)) for key, name in names.items() if key in typed]
    return row._replace(values=named_values([*(cell for cell in cells if cell[0] != "typed"), ("typed", typed)]))
