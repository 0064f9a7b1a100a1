"""Senses that have a definition and no tree: those of the built-in dictionaries, and of the user's own."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from sfcw.errors import InputError, RowError
from sfcw.languages import word_key
from sfcw.lexicon.ids import text_tag
from sfcw.query import Query
from sfcw.resources import catalogue, open_index
from sfcw.senses.sense import Sense
from sfcw.storage.index import IndexWriter, file_stamp
from sfcw.storage.keyed import Keyed, write_keyed
from sfcw.thesauri import Thesaurus
from sfcw.thesauri.dictionaries import NAME, REFERENCE, SLANG

_PROPER_NAME = "ProperName|专"
_Entry = tuple[str | None, Query]
"""The language, if the row states it, and the row."""


def with_dictionaries(own: list[Sense], dictionaries: Sequence[Thesaurus], lang: str, key: str) -> list[Sense]:
    """A word's annotated senses, merged with those of the built-in dictionaries.

    If HowNet has one set for the word, the dictionaries' definitions become its glosses, and only those labelled as
    slang or as a name become further senses. If it has several sets, they stay as they are.
    """
    # The user's correction of a set stands for that set.
    sets = [sense for sense in own if sense.origin not in ("checked", "predicted") or sense.replaces]
    if len(sets) > 1 or any(sense.definition and not sense.replaces for sense in sets):
        return own
    entries = [list(_built_in_senses(dictionary, lang, key)) for dictionary in dictionaries]
    if not sets:
        return own + [sense for sense, _ in next(filter(None, entries), [])]
    labelled = [entry for each in entries for entry in each]
    apart = (SLANG,) if _PROPER_NAME in sets[0].sememes else (SLANG, NAME)
    if not (same := [sense for sense, label in labelled if label not in apart] or [s for s, _ in labelled[:1]]):
        return own
    glossed = _glossed(sets[0], same)
    others = [replace(sense, usage={"frequency": 1 / (2 + len(same))}) for sense, _ in labelled if sense not in same]
    return [glossed if sense is sets[0] else sense for sense in own] + others


def _glossed(sense: Sense, entries: Sequence[Sense]) -> Sense:
    """The sense, with the definitions and translations of the dictionary entries that mean the same."""
    defining, further = (sense, entries) if sense.definition else (entries[0], entries[1:])
    return replace(
        sense,
        definition=defining.definition,
        defined_by=defining.defined_by,
        glosses=tuple([entry.definition or "" for entry in further]),
        translations=tuple([word for entry in entries for word in entry.translations]),
        pos=sense.pos or entries[0].pos or entries[-1].pos,
        pos_is_guess=not sense.pos,
    )


def _built_in_senses(dictionary: Thesaurus, lang: str, key: str) -> Iterator[tuple[Sense, str]]:
    """Each with the dictionary's label. An entry that only points to another word is no sense."""
    entries = ((number, dictionary.concept(number)) for number in dictionary.concepts_of(key))
    for place, (number, entry) in enumerate((each for each in entries if each[1].category != REFERENCE), 1):
        sense = Sense(
            lang=lang,
            lemma=key,
            tag=text_tag(entry.gloss or ""),
            source="dictionary",
            words=entry.words,
            pos=entry.pos,
            pos_is_guess=True,
            definition=entry.gloss,
            defined_by=dictionary.name,
            translations=dictionary.english(number),
            usage={"frequency": 1 / place},
        )
        yield sense, entry.category


class UserDictionary:
    """A file that `--dictionary` names, in any format that `sfcw batch` reads."""

    def __init__(self, file: Path) -> None:
        self._name = file.name
        resource = catalogue.DICTIONARY.of(file.name)
        index = open_index(resource, str(file.resolve()), file_stamp(file), partial(_compile, file))
        self._entries = index.records("entries", tuple[str | None, Query])
        self._by_word = Keyed(index, "by_word", tuple[int, ...])

    def senses(self, lang: str, key: str) -> Iterator[Sense]:
        """A row that states no language serves whichever is asked for."""
        for place, (stated, entry) in enumerate(map(self._entries.__getitem__, self._by_word.get(key) or ())):
            if stated in (None, lang):
                yield Sense(
                    lang=lang,
                    lemma=key,
                    tag=text_tag(entry.definition or ""),
                    source="dictionary",
                    words=(entry.word, *(entry.synonyms or ())),
                    pos=entry.pos,
                    definition=entry.definition,
                    defined_by=self._name,
                    hypernyms=entry.hypernyms or (),
                    translations=entry.translations or (),
                    usage={"frequency": 1 / (2 + place)},
                )


def _compile(file: Path, writer: IndexWriter) -> None:
    from sfcw.tables import ColumnError

    by_word: dict[str, list[int]] = defaultdict(list)

    def entries() -> Iterator[_Entry]:
        for number, (stated, entry) in enumerate(_defined_rows(file)):
            by_word[word_key(entry.word)].append(number)
            yield stated, entry

    with suppress(ColumnError):  # Its advice is for `sfcw batch`, so the error below is raised instead.
        writer.records("entries", entries())
    if not by_word:
        raise InputError(
            f"{file.name} has no row with a word and a definition; head one column `word`, and one `definition`"
        )
    write_keyed(writer, "by_word", by_word)


def _defined_rows(file: Path) -> Iterator[_Entry]:
    """A dump has forms with no definition, and languages that have no two-letter code. Those rows are passed over."""
    from sfcw.resources.indexes import warn_on_every_opening
    from sfcw.tables import read_table

    wanted = ("word", "lang", "pos", "definition", "synonyms", "hypernyms", "translations")
    faults, first_fault = 0, ""
    for place, values, problem in read_table(file):
        if problem:
            raise InputError(f"{place}: {problem}")
        if values.get("word") and values.get("definition"):
            try:
                entry = Query.from_row({name: values[name] for name in wanted if name in values})
            except RowError as error:
                faults, first_fault = faults + 1, first_fault or f"{place}: {error}"
            else:
                yield entry.lang if "lang" in values else None, replace(entry, typed={})
    if faults:
        warn_on_every_opening(f"{faults:,} of {file.name}'s rows were left out; the first is {first_fault}")
