"""Files of notes on senses: sorted text that a person can correct, and what a note adds to a word's senses."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

from msgspec.structs import asdict, replace

from sfcw.errors import InputError
from sfcw.languages import language, language_of, parse_language, parse_pos, word_key
from sfcw.resources import catalogue, open_index
from sfcw.senses.note import ADDED, Note, split_terms
from sfcw.senses.sense import PACKAGED, Sense, SenseId, text_tag
from sfcw.storage.index import IndexWriter, file_digest, file_stamp
from sfcw.storage.keyed import Keyed, write_keyed

FORMAT = 1
PACKAGED_NOTES = "model-written notes"
_SHARE = re.compile(r"(100|\d\d?)(?:[.,]0*)?\s*%?")
_SENSE = re.compile(r"(?:[a-z]{2}:.+)?:\+?[0-9a-z]+")
_UNSEEN = 5
"""The share of a dictionary's sense that has no note, and that the writer may never have been shown."""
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
        """Those on the word as it is spelt, or else on its plainest spelling that has any: `Apple` has its own."""
        found = [note for note in self._by_word.get(word_key(word)) or () if note.lang == lang]
        spelt = max(
            {note.word for note in found}, key=lambda each: (each == word, each == word_key(each), each), default=""
        )
        return [note for note in found if note.word == spelt]


def packaged_notebooks(lang: str) -> list[Notebook]:
    file = PACKAGED / f"notes-{lang}.tsv"
    return [Notebook(file, is_packaged=True)] if file.exists() else []


def over(own: Sequence[Note], packaged: Sequence[Note]) -> list[Note]:
    """A user's notes on a word. They set all its shares, and whatever else they leave empty is as it was."""
    below = {note.sense: note for note in packaged}
    merged = []
    for note in own:
        given = {name: cell for name, cell in asdict(note).items() if cell or name == "share"}
        merged.append(replace(below.pop(note.sense, note), **given))
    left, total = max(100 - sum(note.share for note in own), 0), sum(note.share for note in below.values())
    return merged + [replace(note, share=left * note.share // (total or 1)) for note in below.values()]


def with_notes(senses: Sequence[Sense], notes: Sequence[Note], source: str) -> list[Sense]:
    """Notes that speak of other senses than these are on a knowledge base that is not in use, and count for nothing."""
    by_tag = {note.sense: note for note in notes}
    added = [note for note in notes if note.sense.startswith(ADDED) and note.gloss]
    own = [next(filter(None, map(by_tag.get, (sense.tag, *sense.replaces))), None) for sense in senses]
    if len(added) < len(notes) and not any(own):
        return list(senses)
    if source != PACKAGED_NOTES:  # The user's shares are obeyed, whatever a corpus says.
        senses = [replace(sense, usage={}) for sense in senses]
    left = max(100 - sum(note.share for note in notes), 0) / (own.count(None) or 1)
    noted = [_noted(s, note, source) if note else _unnoted(s, left) for s, note in zip(senses, own, strict=True)]
    taken = {name for sense in senses if sense.origin == "checked" for name in (sense.definition, *sense.replaces)}
    return noted + [_added(note, source) for note in added if taken.isdisjoint((note.sense, note.gloss))]


def _unnoted(sense: Sense, share: float) -> Sense:
    return replace(sense, share=max(share, _UNSEEN) if sense.source == "dictionary" else share)


def _noted(sense: Sense, note: Note, source: str) -> Sense:
    sense = replace(sense, note=note, share=note.share)
    if sense.synset or sense.origin == "checked":
        is_guess = sense.pos_is_guess or (not sense.pos and language(sense.lang).uses_han)
        definition = sense.definition or note.gloss or None
        return replace(sense, definition=definition, pos=sense.pos or note.pos, pos_is_guess=is_guess)
    # A note knows better than a bilingual dictionary which gloss is a set's, and how common it is.
    is_set = bool(sense.sememes) and not sense.kdml
    glosses = [note.gloss, sense.definition] if is_set else [sense.definition, note.gloss]
    definition, *others = [*filter(None, glosses), None]
    is_guess = sense.pos_is_guess or (is_set and not sense.pos)
    return replace(
        sense,
        pos=note.pos if is_guess else sense.pos,
        pos_is_guess=is_guess,
        definition=definition,
        defined_by=source if definition == note.gloss else sense.defined_by,
        glosses=(*filter(None, others), *sense.glosses),
        hypernyms=sense.hypernyms or (() if sense.sememes else split_terms(note.kind)),
        translations=(*note.translations, *sense.translations),
        usage={},
    )


def _added(note: Note, source: str) -> Sense:
    return Sense(
        lang=note.lang,
        lemma=note.word,
        tag=note.sense,
        source="notes",
        words=(note.word,),
        pos=note.pos,
        pos_is_guess=language(note.lang).uses_han,
        definition=note.gloss,
        defined_by=source,
        hypernyms=split_terms(note.kind),
        translations=note.translations,
        note=note,
        share=note.share,
    )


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
    write_keyed(writer, "by_word", by_word)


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
        raise InputError("a note needs the id of its `sense`, or else no id and the `gloss` of a sense to add")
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
