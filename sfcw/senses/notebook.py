"""Reads and writes files of notes on senses: sorted text that a person can correct."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from sfcw.errors import InputError
from sfcw.languages import language_of, parse_language, parse_pos, word_key
from sfcw.lexicon.ids import SenseId, text_tag
from sfcw.resources import catalogue, open_index
from sfcw.senses.note import ADDED, Note, split_terms
from sfcw.senses.sense import PACKAGED
from sfcw.storage.index import IndexWriter, file_digest, file_stamp
from sfcw.storage.keyed import Keyed, write_keyed

FORMAT = 1
PACKAGED_NOTES = "model-written notes"
_SHARE = re.compile(r"(100|\d\d?)(?:[.,]0*)?\s*%?")
_SENSE = re.compile(r"(?:[a-z]{2}:.+|wn)?:\+?[0-9a-z]+")
_HEADINGS = ("format", *Note.__struct_fields__)


class Notebook:
    """One file of notes."""

    def __init__(self, file: Path, *, is_packaged: bool = False) -> None:
        self.name = PACKAGED_NOTES if is_packaged else file.name
        version = file_stamp(file) if is_packaged else file_digest(file)
        build = partial(_compile, file)
        index = open_index(catalogue.NOTES.of(file.name), str(file.resolve()), version, build, announce=False)
        self._by_word = Keyed(index, "by_word", tuple[Note, ...])

    def notes(self, word: str, lang: str) -> list[Note]:
        """The notes on one spelling, since `Apple` is not `apple`: the word's own, or else the plainest with any."""
        found = [note for note in self._by_word.get(word_key(word)) or () if note.lang == lang]
        if len(spellings := {note.word for note in found}) < 2:
            return found
        spelt = max(spellings, key=lambda each: (each == word, each == word_key(each), each))
        return [note for note in found if note.word == spelt]


def packaged_notebooks(lang: str) -> list[Notebook]:
    file = PACKAGED / f"notes-{lang}.tsv"
    return [Notebook(file, is_packaged=True)] if file.exists() else []


def added_tag(gloss: str) -> str:
    return f"{ADDED}{text_tag(gloss)}"


def write_notes(notes: Iterable[Note], stream: BinaryIO, suffix: str = ".tsv") -> None:
    from sfcw.tables import write_grid

    def cells(note: Note) -> list[object]:
        lists = ", ".join(note.translations), " ".join(note.cues), ", ".join(note.phrases)
        # The colon keeps a spreadsheet from taking a tag for a number.
        sense = "" if note.sense.startswith(ADDED) else f":{note.sense}"
        return [FORMAT, note.lang, note.word, sense, note.pos, note.kind, note.share, note.gloss, *lists]

    ordered = sorted(notes, key=lambda note: (note.lang, note.word, -note.share, note.sense))
    write_grid(suffix, _HEADINGS, map(cells, ordered), stream, [int, *[str] * 5, int, *[str] * 4])


def read_notes(file: Path) -> Iterator[Note]:
    from sfcw.tables import read_table

    for place, values, problem in read_table(file):
        try:
            if problem:
                raise InputError(problem)
            yield _read_note({name.strip().lower(): cell for name, cell in values.items()})
        except InputError as error:
            raise InputError(f"{place}: {error}") from None


def _compile(file: Path, writer: IndexWriter) -> None:
    by_word = defaultdict(list)
    for note in read_notes(file):
        by_word[word_key(note.word)].append(note)
    # A word's notes are slow to decode, so few words share a bucket.
    write_keyed(writer, "by_word", by_word, size=3 * len(by_word) + 1)


def _read_note(row: Mapping[str, Any]) -> Note:
    from sfcw.tables.cells import unguard

    def cell(name: str) -> str:
        return "" if row.get(name) is None else unguard(str(row[name]).strip())

    word, sense, share, gloss = map(cell, ("word", "sense", "share", "definition"))
    if cell("format").removesuffix(".0") not in ("", str(FORMAT)):
        raise InputError(f"these notes are in format {cell('format')}, not {FORMAT}; upgrade sfcw")
    if not (counted := _SHARE.fullmatch(share)) or not word:
        raise InputError("a note needs a `word`, and a whole `share` from 0 to 100, as `sfcw notes` writes them")
    if not (_SENSE.fullmatch(sense) if sense else gloss):
        raise InputError("a note needs its `sense`, such as :09213565n, or else only the `gloss` of a sense to add")
    return Note(
        lang=language_of(word, parse_language(cell("lang")) if cell("lang") else None),
        word=word,
        sense=SenseId.parse(sense).tag if sense else added_tag(gloss),
        pos=parse_pos(cell("pos")) if cell("pos") else None,
        kind=cell("kind"),
        share=int(counted[1]),
        gloss=gloss,
        translations=split_terms(cell("translations")),
        cues=tuple(cell("cues").split()),
        phrases=split_terms(cell("phrases")),
    )
