"""Anki's export of notes as plain text: directives such as `#html:true`, and then a note on each line."""

import html
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice

from sfcw.tables.columns import SUBJECTS, Columns
from sfcw.tables.delimited import split_lines
from sfcw.tables.glosses import column_kind, is_pronunciation
from sfcw.tables.header import HEADER_WITHIN, Line, filled_lines, mostly
from sfcw.tables.shapes import other_than_word

DIRECTIVE = re.compile(r'"?#(separator|html|columns|tags|deck|notetype|if matches|\w+ column):(.*)', re.IGNORECASE)

_SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|", "colon": ":", "space": " "}
_BREAK = re.compile(r"</?(br|div|p|li|tr|td|hr)\b[^<>]*>", re.IGNORECASE)
_MARKUP = re.compile(r"</?[A-Za-z][^<>]*>")
_SOUND = re.compile(r"\[sound:[^\[\]]*\]")


def anki_lines(text: Iterator[str], columns: Columns) -> Iterator[Line]:
    """The notes without their markup, under a header that is made for them."""
    settings: dict[str, str] = {}
    above = 0
    for line in text:
        if directive := DIRECTIVE.match(line):
            settings[directive[1].lower()] = directive[2].strip('\t,;|" ') or directive[2][:1]
        elif line.strip():
            text = chain([line], text)
            break
        above += 1
    sample = list(islice(text, HEADER_WITHIN))
    separator = _separator(settings.get("separator", ""), sample)
    is_html = settings.get("html", "").lower() != "false"
    notes = filled_lines(
        Line(line.number + above, [_plain(cell, is_html=is_html) for cell in line.cells], line.problem)
        for line in split_lines(chain(sample, text), separator)
    )
    top = list(islice(notes, HEADER_WITHIN))
    if top and not columns.are_numbered:
        yield Line(above, _headings(settings, separator, top, columns))
    yield from chain(top, notes)


def _separator(named: str, sample: Sequence[str]) -> str:
    """The separator that the file names, unless a spreadsheet has since saved the notes with another."""
    candidates = [_SEPARATORS.get(named.lower(), named[:1] or "\t"), *"\t|,;"]
    return next((each for each in candidates if mostly(each in line for line in sample if line.strip())), candidates[0])


def _headings(settings: Mapping[str, str], separator: str, top: Sequence[Line], columns: Columns) -> list[str]:
    """Unless the fields' names say otherwise, the first is the word, and the next but a pronunciation its gloss."""
    own = settings["columns"].split(separator) if "columns" in settings else []
    width = max(len(own), *(len(line.cells) for line in top))
    special = {at: key.split()[0] for key, at in settings.items() if key.endswith(" column")}
    headings = [special.get(str(at + 1)) or "".join(own[at : at + 1]) or f"field {at + 1}" for at in range(width)]
    fields = [at for at in range(width) if str(at + 1) not in special]
    cells = {at: [line.cells[at] if at < len(line.cells) else "" for line in top] for at in fields}
    meanings = set(map(columns.meaning, own))
    if fields and meanings.isdisjoint(SUBJECTS) and not mostly(map(other_than_word, cells[fields[0]])):
        headings[fields[0]] = "word"
        back = next((at for at in fields[1:] if mostly(not is_pronunciation(cell) for cell in cells[at] if cell)), None)
        if back and not columns.meaning(headings[back]) and "definition" not in meanings:
            headings[back] = column_kind(zip(cells[fields[0]], cells[back], strict=True))
    return headings


def _plain(cell: str, *, is_html: bool) -> str:
    text = html.unescape(_MARKUP.sub("", _BREAK.sub(" ", cell))) if is_html else cell
    return " ".join(_SOUND.sub("", text).split())
