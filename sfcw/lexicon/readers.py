"""Turns the rows of a knowledge base into senses."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import msgspec

from sfcw.errors import InputError
from sfcw.languages import language_of, parse_language, parse_pos, word_key
from sfcw.lexicon.formats import is_dictionary, rows_of
from sfcw.lexicon.sense import RANK_COLUMN, Entry, Sense
from sfcw.lexicon.taxonomy import hownet_taxonomy
from sfcw.sememes import parse_kdml
from sfcw.sememes.kdml import sememe_name
from sfcw.tables import Row
from sfcw.thesauri import Thesauri
from sfcw.thesauri.ids import looks_like_id, require_id

_FULL_NAME = re.compile(r'(?<=[{"])[^{}:,=;"|]+\|[^{}:,=;"|]+')
_NOT_IN_A_NAME = re.compile('[{}:,=;"]')
_PROBLEMS_SHOWN = 5
_log = logging.getLogger(__name__)


class _Cells(msgspec.Struct, gc=False):
    """The columns that count. A spreadsheet may have made a number of a word."""

    word: str | int | float | None = None
    definition: str | int | float | None = None
    pos: str | None = None
    lang: str | None = None
    synset: str | None = None
    babelnet: str | None = None
    kdml: str | None = None
    sememes: list[str] | None = None


def read_entries(file: Path, thesauri: Thesauri) -> Iterator[Entry]:
    # sfcw's own results serve as a knowledge base, but not their rows without an answer.
    rows = (row for row in rows_of(file) if row.values.get("status") not in ("abstained", "error"))
    return dictionary_entries(rows, thesauri) if is_dictionary(file) else _table_entries(rows, thesauri)


def dictionary_entries(rows: Iterable[Row], thesauri: Thesauri) -> Iterator[Entry]:
    """From HowNet's own records. They are not the user's work, so a bad one is reported and the others go on."""
    problems: dict[str, InputError] = {}
    for place, values, _ in rows:
        kdml = str(values.get("kdml", "")).partition("RMK=")[0].strip()
        try:
            yield from entries_of_row(values | {"kdml": kdml}, thesauri)
        except InputError as error:
            problems[place] = error
            if (sememes := _FULL_NAME.findall(kdml)) and "word" in values:
                yield from entries_of_row(values | {"kdml": None, "sememes": sememes}, thesauri)
    for place, problem in list(problems.items())[:_PROBLEMS_SHOWN]:
        _log.warning("%s: %s", place, problem)
    if problems:
        _log.warning(
            "Bad definitions: %d. Each is kept as a set of sememes, or left out if it names none", len(problems)
        )


def entries_of_row(row: Mapping[str, Any], thesauri: Thesauri) -> Iterator[Entry]:
    """A row's sense, and then its other senses if it is sfcw's result for a known word."""
    yield _entry(row, thesauri)
    if row.get("status") == "known" and (senses := row.get("senses")):
        for other in _decoded_senses(senses)[1:]:
            yield _entry({name: row.get(name) for name in ("word", "lang", "status")} | other, thesauri)


def _table_entries(rows: Iterable[Row], thesauri: Thesauri) -> Iterator[Entry]:
    first_used: dict[str, str] = {}
    for place, values, problem in rows:
        try:
            if problem:
                raise InputError(problem)
            for entry in entries_of_row(values, thesauri):
                for sememe in entry.sense.sememes:
                    first_used.setdefault(sememe, place)
                yield entry
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
    unknown = [sememe for sememe in first_used if not hownet_taxonomy().find(sememe)]
    for sememe in unknown[:_PROBLEMS_SHOWN]:
        _log.warning("%s: %r is not among HowNet's sememes; it is kept as written", first_used[sememe], sememe)


def _entry(row: Mapping[str, Any], thesauri: Thesauri) -> Entry:
    """What the row leaves out comes from its synset, if it names one."""
    try:
        cells = msgspec.convert(row, _Cells)
    except msgspec.ValidationError as error:
        raise InputError(str(error).replace("`$.", "`")) from None
    kdml, sememes = _annotation(cells)
    word, definition = _text(cells.word), _text(cells.definition) or None
    ids = [require_id(text) for text in (cells.synset, cells.babelnet) if text]
    if looks_like_id(word):
        word, ids = "", [*ids, require_id(word)]
    if not word and not ids:
        raise InputError("the row has neither a word nor a synset")
    lang = parse_language(cells.lang) if cells.lang else language_of(word)
    babelnet = next((found for found in ids if found.startswith("bn:")), None)
    wordnet = next((found for found in ids if not found.startswith("bn:")), None)
    is_complete = bool(word) or row.get("status") == "known"
    if not is_complete and babelnet and not wordnet:
        wordnet = thesauri.wordnet_ids.get(babelnet)
    if not wordnet or (is_complete and wordnet.startswith("wn:")):
        # An id ends with its part of speech.
        pos = parse_pos(named) if (named := cells.pos or (wordnet or babelnet or "")[-1:]) else None
        sense = Sense((word,) if word else (), lang, sememes, kdml, pos, definition, wordnet, babelnet)
        return Entry(sense, _rank(row) if word else ())
    synset = thesauri.wordnet.require(wordnet)
    words = (word,) if word else synset.lemmas
    senses = ([sense.id for sense in thesauri.wordnet.senses(word_key(lemma))] for lemma in words)
    places = () if word else tuple(found.index(synset.id) if synset.id in found else len(found) for found in senses)
    return Entry(Sense(words, lang, sememes, kdml, synset.pos, definition or synset.gloss, synset.id, babelnet), places)


def _rank(row: Mapping[str, Any]) -> tuple[int, ...]:
    extra = row.get("extra")
    rank = (extra if isinstance(extra, dict) else row).get(RANK_COLUMN)
    if rank is None or rank == "":
        return ()
    try:
        return (int(rank),)
    except (ValueError, TypeError, OverflowError):
        raise InputError(f"{RANK_COLUMN} must be a whole number, not {rank!r}") from None


def _decoded_senses(senses: object) -> list[dict[str, Any]]:
    try:
        return msgspec.convert(msgspec.json.decode(senses) if isinstance(senses, str) else senses, list[dict[str, Any]])
    except msgspec.DecodeError:
        raise InputError("`senses` is not the JSON that sfcw wrote; empty the cell to keep one sense only") from None


def _text(cell: str | float | None) -> str:
    return "" if cell is None else str(cell).strip()


def _annotation(cells: _Cells) -> tuple[str | None, tuple[str, ...]]:
    if cells.kdml:
        return _normal_tree(cells.kdml)
    if not (sememes := tuple(dict.fromkeys(filter(None, map(_full_name, cells.sememes or ()))))):
        raise InputError("the row has no annotation; a knowledge base needs a `kdml` or a `sememes` column")
    if _NOT_IN_A_NAME.search("".join(sememes)):
        raise InputError("`sememes` holds KDML; list only names there, or call the column `kdml`")
    return None, sememes


@lru_cache(1 << 16)
def _normal_tree(kdml: str) -> tuple[str, tuple[str, ...]]:
    tree = parse_kdml(kdml).renamed(_full_name)
    if not tree.sememes:
        raise InputError(f"{kdml} has no sememe")
    return str(tree), tree.sememes


@cache
def _full_name(name: str) -> str:
    return hownet_taxonomy().full_name(sememe_name(name))
