"""sfcw's own results, given back as input."""

import re
from collections.abc import Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any, get_args

import msgspec

from sfcw.prediction import Origin, Status, nonempty
from sfcw.tables.cells import WORD_LISTS
from sfcw.tables.rows import Row, named_values

FILLABLE = ("word", "definition", "pos", "lang", "synset", "babelnet", "sense")
"""What sfcw may add to a row that came without it."""
EVIDENCE = ("context", *WORD_LISTS)
"""What only the user says of a row."""
_OF_A_SENSE = ("definition", "pos", "synset", "sense")
_STANDINGS = {"status": get_args(Status), "origin": get_args(Origin)}
_SCORER = re.compile(r"[a-z0-9_.-]*")
_IN_EVERY_RELEASE = {"status", "ranking", "alternatives", "senses", "scorer", "reviewed"}
_RESULT_HEADINGS = {
    **{
        name.replace("_", ""): name
        for name in (*_IN_EVERY_RELEASE, "kdml", "sememes", "origin", "original_kdml", "confidence")
    },
    **dict.fromkeys(("accept", "accepted", "接受"), "accept"),
}


def is_result(values: Mapping[str, Any]) -> bool:
    """Whether sfcw wrote this row, in any release, even if its headings were restyled or its table was cut down.

    A user's table may have its own `status`, `origin` or `scorer`, so these count only beside `kdml` or `sememes`.
    """
    headings = result_headings(tuple(values))
    if "original_kdml" in headings or headings.keys() >= _IN_EVERY_RELEASE:
        return True
    if "kdml" not in headings and "sememes" not in headings:
        return False
    said = ((values[headings[name]], words) for name, words in _STANDINGS.items() if name in headings)
    # A name with a capital is a person's, not a scorer of sfcw's. The cell is empty for a known word.
    has_scorer = "scorer" in headings and _SCORER.fullmatch(str(values[headings["scorer"]] or ""))
    return bool(has_scorer) or any(str(cell).strip().lower() in words for cell, words in said)


@lru_cache(256)
def result_headings(headings: tuple[str, ...]) -> dict[str, str]:
    """The heading under which each column of a result stands, such as `Original KDML` for `original_kdml`."""
    found = ((_RESULT_HEADINGS.get(re.sub(r"[\W_]", "", heading.lower())), heading) for heading in headings)
    # Where a user's own `Status` stands beside sfcw's `status`, the exact spelling counts.
    return {name: name if name in headings else heading for name, heading in found if name}


def typed_heading(name: str) -> str:
    return f"{name} (typed)"


def as_first_asked(row: Row) -> Row:
    """A result's row without what sfcw filled in from its first sense, which would now force that sense.

    The user's edits stay, and so does all of a table that has lost the columns which say what was filled in.
    """
    if "format" not in row.values or "status" not in row.values or row.problem or not is_result(row.values):
        return row
    values = dict(row.values)
    typed, filled = _pop_typed_and_filled(values)
    restored = typed.keys() & ((*EVIDENCE, *FILLABLE) if values["status"] == "error" else EVIDENCE)
    values = named_values((name, typed[name]) for name in sorted(restored)) | values
    # A row that was typed as an id keeps its synset, which is all that says what was asked.
    if "word" not in filled and str(typed.get("word", values.get("word"))).strip() == values.get("word"):
        for name in _from_first_sense(values, filled):
            values.pop(name, None)
    return row._replace(values=values | {"typed": typed})


def _pop_typed_and_filled(values: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The cells as the user typed them, and the names that sfcw filled in. A table has columns for both."""
    typed = values.get("typed", {})
    if "filled" not in values or "error" not in values:
        return typed, [name for name in FILLABLE if name not in nonempty(typed) and typed.keys() & FILLABLE]
    filled = str(values.pop("filled")).split("; ")
    beside = {name: values.pop(heading) for heading in list(values) if (name := _typed_name(heading))}
    return typed | {name: cell for name, cell in beside.items() if cell not in ("", None)}, filled


def _from_first_sense(values: dict[str, Any], filled: list[str]) -> list[str]:
    """Those of the `filled` names whose values are still the first sense's."""
    # HowNet's records list no senses.
    first = _first_sense(values["senses"]) if "senses" in values else values
    names = [name for name in filled if name in _OF_A_SENSE and values.get(name) == first.get(name)]
    return [*names, "babelnet"] if "synset" in names and "babelnet" in filled else names


def _typed_name(heading: str) -> str | None:
    name = heading.removesuffix(typed_heading(""))
    return name if name != heading else None


def _first_sense(senses: Any) -> dict[str, Any]:
    with suppress(msgspec.DecodeError, IndexError, RecursionError):
        decoded = msgspec.json.decode(senses) if isinstance(senses, str) else senses
        return msgspec.convert(decoded, list[dict[str, Any]])[0]
    return {}
