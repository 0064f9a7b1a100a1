"""Turns the rows of a knowledge base into senses."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, get_args

import msgspec
from msgspec.structs import replace

from sfcw.errors import InputError
from sfcw.languages import HOWNET, hownet_language_of, language, parse_language, parse_pos, word_key
from sfcw.lexicon.checking import Kind, Problem, check_tree, full_name
from sfcw.lexicon.halves import completed_names
from sfcw.lexicon.results import apart_from_synset, as_result, confidence_in, judged
from sfcw.lexicon.sense import MERGED_COLUMN, RANK_COLUMN, AnnotatedSense, RankedSense
from sfcw.lexicon.taxonomy import hownet_taxonomy
from sfcw.prediction import Origin
from sfcw.thesauri import Thesauri
from sfcw.thesauri.ids import looks_like_id, require_id

if TYPE_CHECKING:
    from sfcw.tables import Row

_FULL_NAME = re.compile(r'(?<=[{"])[^{}:,=;"|]+\|[^{}:,=;"|]+')
_NOT_IN_A_NAME = re.compile('[{}:,=;"]')
_PROBLEMS_SHOWN = 5
# With fewer, choosing between the two sememes of a half such as 光 would be a guess.
_SETS_TO_LEARN_FROM = 1000
_log = logging.getLogger(__name__)

_Unknown = tuple[tuple[Kind, str], ...]


class _Cells(msgspec.Struct, gc=False):
    """The columns that count. A spreadsheet may have made a number of a word."""

    word: str | int | float | None = None
    definition: str | int | float | None = None
    pos: str | None = None
    lang: str | None = None
    synset: str | None = None
    babelnet: str | None = None
    kdml: str | None = None
    sememes: tuple[str, ...] | None = None


def read_entries(file: Path, thesauri: Thesauri) -> list[RankedSense]:
    from sfcw.lexicon.formats import is_dictionary, rows_of

    return entries_of_rows(rows_of(file), thesauri, lenient=is_dictionary(file))


def entries_of_rows(rows: "Iterable[Row]", thesauri: Thesauri, *, lenient: bool) -> list[RankedSense]:
    """`lenient` is for HowNet's own records, which the user cannot mend: a bad one gets a warning, not an error."""
    reader = _Reader(thesauri)
    faults: dict[str, str] = {}
    for place, values, problem in rows:
        if lenient and "RMK=" in str(kdml := values.get("kdml")):
            values["kdml"] = str(kdml).partition("RMK=")[0].strip()
        try:
            if problem:
                raise InputError(problem)
            reader.read(values, place)
        except InputError as error:
            if not lenient:
                raise InputError(f"{place}: {error}") from None
            faults[place] = f"{place}: {error}"
            if (sememes := _FULL_NAME.findall(str(values.get("kdml")))) and "word" in values:
                reader.read({name: values.get(name) for name in ("word", "lang", "pos")} | {"sememes": sememes}, place)
    _warn(faults.values())
    if faults:
        _log.warning("Bad definitions: %d. Each is kept as a set of sememes, or left out if it names none", len(faults))
    _warn(reader.warnings())
    return _with_full_names(_without_variants(reader.entries))


def sense_of_row(row: Mapping[str, Any], thesauri: Thesauri) -> AnnotatedSense:
    return _Reader(thesauri).entry(row, "").sense


def sememes_of_row(row: Mapping[str, Any]) -> tuple[str, ...]:
    names = row["sememes"]
    return _check_set(tuple(map(str, names if isinstance(names, list | tuple) else [names])))[1]


class _Reader:
    def __init__(self, thesauri: Thesauri) -> None:
        self.entries: list[RankedSense] = []
        self._thesauri = thesauri
        self._synsets_of = cache(lambda word: thesauri.wordnet.concepts_of(word_key(word)))
        self._first_used: dict[tuple[Kind, str], str] = {}

    def read(self, row: Mapping[str, Any], place: str) -> None:
        if (cells := as_result(row)) is None:
            self.entries.append(self.entry(row, place))
            return
        result = apart_from_synset(judged(cells), self._thesauri)
        for values in filter(None, [result.values, *result.others]):
            if values.get("lang") not in (None, *HOWNET) and not values.get("synset"):
                continue
            sense, places = self.entry(values, place)
            origin, confidence = _origin_and_confidence(values)
            self.entries.append(RankedSense(replace(sense, origin=origin, confidence=confidence), places))

    def entry(self, row: Mapping[str, Any], place: str) -> RankedSense:
        """What the row leaves out comes from its synset, if it names one."""
        cells = _cells(row)
        kdml, sememes, unknown = check_tree(cells.kdml) if cells.kdml else _check_set(cells.sememes or ())
        for name in unknown:
            self._first_used.setdefault(name, place)
        word, wordnet, babelnet = _word_and_ids(cells)
        definition = _text(cells.definition) or None
        code = _language(cells.lang) if cells.lang else hownet_language_of(word)
        lang = language(code).hownet
        if code != lang:
            # HowNet has no such language, so the word is reached through its synset alone.
            if not (wordnet or babelnet):
                raise InputError(f"{word!r} is neither English nor Chinese, so it needs a synset")
            word = ""
        is_complete = bool(word) or (row.get("status") == "known" and code == lang)
        if not is_complete and babelnet and not wordnet:
            wordnet = self._thesauri.wordnet_ids.get(babelnet)
        if not wordnet or (is_complete and wordnet.startswith("wn:")):
            # An id ends with its part of speech.
            pos = parse_pos(named) if (named := cells.pos or (wordnet or babelnet or "")[-1:]) else None
            others = _other_columns(row)
            merged = not kdml and others.get(MERGED_COLUMN) in (True, "true", "True", "TRUE")
            spelt = (word,) if word else ()
            sense = AnnotatedSense(spelt, lang, sememes, kdml, pos, definition, wordnet, babelnet, merged=merged)
            return RankedSense(sense, _rank(others[RANK_COLUMN]) if word and RANK_COLUMN in others else ())
        synset = self._thesauri.wordnet.require(wordnet)
        words = (word,) if word else synset.words
        sense = AnnotatedSense(words, lang, sememes, kdml, synset.pos, definition or synset.gloss, synset.id, babelnet)
        return RankedSense(sense, () if word else self._places(words, wordnet))

    def warnings(self) -> Iterator[str]:
        in_trees = {sememe for sense, _ in self.entries if sense.kdml for sememe in sense.sememes}
        for (kind, name), place in self._first_used.items():
            if name not in in_trees and (renamed := _renamed(name)):
                yield f"{place}: {name!r} has since been renamed, and is read as {renamed!r}"
            else:
                yield f"{place}: {Problem.of(kind, name)}; it is kept as written"

    def _places(self, words: Iterable[str], synset: str) -> tuple[int, ...]:
        """For each word, the synset's place among the word's synsets, which WordNet lists commonest first."""
        number = self._thesauri.wordnet.number(synset)
        senses = map(self._synsets_of, words)
        return tuple([found.index(number) if number in found else len(found) for found in senses])


_language = cache(parse_language)


def _cells(row: Mapping[str, Any]) -> _Cells:
    try:
        return msgspec.convert(row, _Cells)
    except msgspec.ValidationError as error:
        raise InputError(str(error).replace("`$.", "`")) from None


def _other_columns(row: Mapping[str, Any]) -> Mapping[str, Any]:
    """JSON Lines keep them under `extra`."""
    return extra if isinstance(extra := row.get("extra"), dict) else row


def _word_and_ids(cells: _Cells) -> tuple[str, str | None, str | None]:
    """The word, the WordNet id and the BabelNet id. An id counts in any of the three columns."""
    word = _text(cells.word)
    ids = list(map(require_id, filter(None, (cells.synset, cells.babelnet))))
    if word and looks_like_id(word):
        word, ids = "", [*ids, require_id(word)]
    if not word and not ids:
        raise InputError("the row has neither a word nor a synset")
    wordnet = babelnet = None
    for found in ids:
        if found.startswith("bn:"):
            babelnet = babelnet or found
        else:
            wordnet = wordnet or found
    return word, wordnet, babelnet


@lru_cache(1 << 16)
def _check_set(names: tuple[str, ...]) -> tuple[None, tuple[str, ...], _Unknown]:
    written = [name for name in map(full_name, names) if name]
    if not written:
        raise InputError("the row has no annotation; a knowledge base needs a `kdml` or a `sememes` column")
    if _NOT_IN_A_NAME.search("".join(written)):
        raise InputError("`sememes` holds KDML; list only names there, or call the column `kdml`")
    unknown = [name for name in written if _is_unknown(name)]
    sememes = [_renamed(name) or name for name in written] if unknown else written
    return None, tuple(dict.fromkeys(sememes)), tuple(("sememe", name) for name in unknown)


@lru_cache(1 << 14)
def _is_unknown(name: str) -> bool:
    return not hownet_taxonomy().find(name)


def _renamed(name: str) -> str | None:
    """HowNet has changed many English halves, as `cure|医治` to `doctor|医治`, and few Chinese ones."""
    found = hownet_taxonomy().find(name.partition("|")[2]) if "|" in name and _is_unknown(name) else []
    return found[0] if len(found) == 1 else None


def _without_variants(entries: list[RankedSense]) -> list[RankedSense]:
    """Drops hownet.txt's entry for a traditional character, which says little, if the simplified one has an entry."""
    characters = {sense.words[0] for sense, _ in entries if sense.merged and len(sense.words[0]) == 1}
    variants = {each for each in characters if not each.isascii() and each != word_key(each) in characters}
    return [entry for entry in entries if not (entry.sense.merged and entry.sense.words[0] in variants)]


def _with_full_names(entries: list[RankedSense]) -> list[RankedSense]:
    numbers = [number for number, entry in enumerate(entries) if not entry.sense.kdml]
    if len(numbers) < _SETS_TO_LEARN_FROM:
        return entries
    sets = [("".join(entries[number].sense.words[:1]), entries[number].sense.sememes) for number in numbers]
    for number, sememes in zip(numbers, completed_names(sets, hownet_taxonomy()), strict=True):
        if sememes != (entry := entries[number]).sense.sememes:
            entries[number] = RankedSense(replace(entry.sense, sememes=sememes), entry.places)
    return entries


def _origin_and_confidence(row: Mapping[str, Any]) -> tuple[Origin, float | None]:
    origin: Origin = row.get("origin") or "annotated"
    if origin not in get_args(Origin):
        raise InputError(f"unknown origin {origin!r}; use {', '.join(get_args(Origin))}")
    return origin, 1.0 if origin in ("annotated", "checked") else confidence_in(row)


def _rank(rank: Any) -> tuple[int, ...]:
    if rank is None or rank == "":
        return ()
    try:
        return (int(rank),)
    except (ValueError, TypeError, OverflowError):
        raise InputError(f"{RANK_COLUMN} must be a whole number, not {rank!r}") from None


def _text(cell: str | float | None) -> str:
    return "" if cell is None else str(cell).strip()


def _warn(warnings: Iterable[str]) -> None:
    for warning in islice(warnings, _PROBLEMS_SHOWN):
        _log.warning("%s", warning)
