"""Tells what the user typed in a row of a table from what sfcw filled in."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from sfcw.languages import language_of, parse_language, parse_pos
from sfcw.lexicon.changes import HINTS
from sfcw.lexicon.correcting import Edit
from sfcw.lexicon.results import as_result, cell, confidence_in, decoded_senses
from sfcw.prediction import KnownSense, Prediction, nonempty
from sfcw.query import SENSE_ID
from sfcw.tables import Row
from sfcw.tables.results import FILLABLE, typed_heading
from sfcw.thesauri.ids import synset_id


def _looks_like_result(row: Mapping[str, Any]) -> bool:
    """Whether a row with neither `status` nor `origin` still has a cell that looks like a result's."""
    sememes = row.get("sememes")
    filled = str(row.get("filled")).split("; ")
    return bool(
        confidence_in(row) is not None
        or SENSE_ID.fullmatch(str(row.get("sense")))
        or (row.get("kdml") and sememes and isinstance(sememes, list) and all("|" in str(name) for name in sememes))
        or re.search(r"\|.*\d\.\d", f"{row.get('ranking')} {row.get('alternatives')}")
        or row.get("definition_source") in ("input", "sense")
        or set(filled) <= set(FILLABLE)
    )


def as_results(rows: Sequence[Row]) -> list[dict[str, Any] | None]:
    """Each row as a result, or None if it is all the user's own.

    If any row has a cell that looks like sfcw's, the whole table is taken for a result with some columns deleted.
    """
    results = [as_result(row.values) for row in rows]
    cut = [
        row.values for row, result in zip(rows, results, strict=True) if not result and _looks_like_result(row.values)
    ]
    if not cut:
        return results
    # Where sfcw gave no sememes, the tree is the user's.
    blank: dict[str, Any] = {"sememes": []} if any(row.get("sememes") for row in cut) else {}
    return [result or {**blank, **row.values} for row, result in zip(rows, results, strict=True)]


def written_facts(row: Mapping[str, Any]) -> dict[str, Any]:
    """The row's cells that are not empty, with the hints that a result in JSON keeps under `typed`."""
    return {name: typed for name in HINTS if (typed := _typed(row).get(name))} | _without_blanks(row)


def answer_in(row: Mapping[str, Any], offered: str | None) -> tuple[Prediction, Edit]:
    """The answer as sfcw gave it, and what the user has since typed over its definition and part of speech."""
    cells = written_facts(row)
    senses = decoded_senses(row.get("senses"))
    changed = _typed_over(cells, senses, _filled_by_sfcw(row))
    typed = _input_of(row, cells)
    first = senses[0] if senses else {}
    shown = cells | first
    # An id that the user gave, in the input or over sfcw's, says which of the row's senses is meant.
    for name in ("synset", "sense"):
        if name in cells and (name in changed or name in typed):
            typed[name] = named = synset_id(str(cells[name])) or cells[name]
            listed = (sense for sense in senses if sense.get(name) == named)
            shown = next(listed, {name: named} if name in changed else shown)
    word, lang = (str(cells.get(name, "")) for name in ("word", "lang"))
    answer = Prediction(
        word=word,
        lang=language_of(word, parse_language(lang) if lang else None),
        definition=shown.get("definition"),
        definition_source="sense",
        pos=shown.get("pos"),
        synset=shown.get("synset"),
        babelnet=cells.get("babelnet") if shown.get("synset") == cells.get("synset") else None,
        sense=sense if SENSE_ID.fullmatch(sense := str(shown.get("sense"))) else None,
        typed=typed,
        status="known",
        origin=shown.get("origin"),
        kdml=offered,
        sememes=first.get("sememes") or [],
        confidence=confidence_in(row),
        senses=[KnownSense(s.get("kdml"), [], s.get("pos"), s.get("definition"), s.get("synset")) for s in senses],
    )
    return answer, _edit(cells, changed)


def _typed_over(cells: Mapping[str, Any], senses: Sequence[Mapping[str, Any]], filled: set[str]) -> set[str]:
    """Of the cells that sfcw filled in, those that no longer agree with the row's first sense."""
    first = senses[0] if senses else {}
    changed = {name for name in filled if name in first and cells.get(name) != first[name]}
    if not (senses or cells.get("sense") or cells.get("synset")):
        # With no listed sense to compare it with, a definition may be the user's.
        changed |= filled & {"definition"}
    return changed


def _input_of(row: Mapping[str, Any], cells: Mapping[str, Any]) -> dict[str, Any]:
    """What the row said before sfcw answered it."""
    filled = _filled_by_sfcw(row)
    typed = {name: cells[name] for name in (*FILLABLE, *HINTS) if name in cells and name not in filled}
    if as_typed := row.get(typed_heading("word")) or _typed(row).get("word"):
        typed["word"] = as_typed
    return typed


def _edit(cells: Mapping[str, Any], changed: set[str]) -> Edit:
    edit = Edit()
    if "definition" in changed:
        edit.definition = str(cells.get("definition", ""))
    if "pos" in changed:
        pos = str(cells.get("pos", ""))
        edit.pos = (pos and parse_pos(pos)) or ""
    return edit


def replaced_in(row: Mapping[str, Any]) -> str:
    """What the column `replaces` names, in any letter case. A spreadsheet may have made 2.0 of 2."""
    cells = _without_blanks(extra if isinstance(extra := row.get("extra"), dict) else {}) | _without_blanks(row)
    names = (str(value) for heading, value in cells.items() if heading.strip().lower() == "replaces")
    return next(names, "").strip().removesuffix(".0")


def has_input(row: Mapping[str, Any]) -> bool:
    """Whether the row holds all that was typed, as a result in JSON does."""
    return not _typed(row).keys().isdisjoint({"word", "synset", "babelnet", "sense"})


def _filled_by_sfcw(row: Mapping[str, Any]) -> set[str]:
    """If the column `filled` has been deleted, an id beside a word is taken to be sfcw's."""
    if "filled" in row:
        # Earlier releases did not list a `sense` that the input had left empty.
        left_empty = {"sense"} if row.get(typed_heading("sense"), "-") in (None, "") else set()
        return set(str(row["filled"]).split("; ")) | left_empty
    if has_input(row):
        return set(FILLABLE) - _typed(row).keys()
    source = cell(row, "definition_source")
    is_listed = row.get("sense") or row.get("synset")
    filled = {"sense", "synset", "babelnet"} if row.get("word") else set[str]()
    return filled | ({"definition"} if source != "input" and (source or is_listed) else set())


def _typed(row: Mapping[str, Any]) -> dict[str, Any]:
    return nonempty(typed) if isinstance(typed := row.get("typed"), dict) else {}


def _without_blanks(row: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in row.items() if value not in (None, "")}
