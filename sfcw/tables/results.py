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


def is_result(values: Mapping[str, Any]) -> bool:
    """Whether sfcw wrote this row, in any release, even if its headings were restyled or its table was cut down.

    People have a `format`, a `status` or an `origin` of their own, so these count only beside an annotation.
    """
    headings = _plain_headings(tuple(values))
    if "originalkdml" in headings or headings.keys() >= _IN_EVERY_RELEASE:
        return True
    if "kdml" not in headings and "sememes" not in headings:
        return False
    said = ((values[headings[name]], words) for name, words in _STANDINGS.items() if name in headings)
    # A person who scores has a capital, and a known word has no scorer.
    has_scorer = "scorer" in headings and _SCORER.fullmatch(str(values[headings["scorer"]] or ""))
    return bool(has_scorer) or any(str(cell).strip().lower() in words for cell, words in said)


@lru_cache(256)
def _plain_headings(headings: tuple[str, ...]) -> dict[str, str]:
    """Where a user's own `Status` stands beside sfcw's `status`, the exact spelling counts."""
    plain = {re.sub(r"[\W_]", "", heading.lower()): heading for heading in headings}
    return {name: name if name in headings else heading for name, heading in plain.items()}


def typed_heading(name: str) -> str:
    return f"{name} (typed)"


def as_first_asked(row: Row) -> Row:
    """The row without what sfcw took from its first sense, which would now pin that sense. A user's edits stay."""
    values = row.values
    # A table that was cut down no longer says what sfcw filled in, so all of it stands.
    if "format" not in values or "status" not in values or row.problem or not is_result(values):
        return row
    values = dict(values)
    typed = values.get("typed", {})
    if "filled" in values and "error" in values:
        filled = str(values.pop("filled")).split("; ")
        beside = {name: values.pop(heading) for heading in row.values if (name := _typed_name(heading))}
        typed = typed | {name: cell for name, cell in beside.items() if cell not in ("", None)}
    else:
        filled = [name for name in FILLABLE if name not in nonempty(typed) and typed.keys() & FILLABLE]
    unshown = typed.keys() & (*EVIDENCE, *FILLABLE) if values["status"] == "error" else typed.keys() & EVIDENCE
    values = named_values((name, typed[name]) for name in sorted(unshown)) | values
    # HowNet's records list no senses.
    first = _first_sense(values["senses"]) if "senses" in values else values
    # A word that was typed as an id is known by its synset alone.
    if "word" not in filled and str(typed.get("word", values.get("word"))).strip() == values.get("word"):
        own = [name for name in filled if name in _OF_A_SENSE and values.get(name) == first.get(name)]
        for name in [*own, "babelnet"] if "synset" in own and "babelnet" in filled else own:
            values.pop(name, None)
    return row._replace(values=values | {"typed": typed})


def _typed_name(heading: str) -> str | None:
    name = heading.removesuffix(typed_heading(""))
    return name if name != heading else None


def _first_sense(senses: Any) -> dict[str, Any]:
    with suppress(msgspec.DecodeError, IndexError, RecursionError):
        decoded = msgspec.json.decode(senses) if isinstance(senses, str) else senses
        return msgspec.convert(decoded, list[dict[str, Any]])[0]
    return {}
