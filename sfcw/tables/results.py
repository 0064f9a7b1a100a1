"""sfcw's own results, given back as input."""

from contextlib import suppress
from typing import Any

import msgspec

from sfcw.prediction import nonempty
from sfcw.tables.cells import WORD_LISTS
from sfcw.tables.rows import Row, named_values

FILLABLE = ("word", "definition", "pos", "lang", "synset", "babelnet", "sense")
"""What sfcw may add to a row that came without it."""
EVIDENCE = ("context", *WORD_LISTS)
"""What only the user says of a row."""
_OF_A_SENSE = ("definition", "pos", "synset", "sense")


def typed_heading(name: str) -> str:
    return f"{name} (typed)"


def as_first_asked(row: Row) -> Row:
    """The row without what sfcw took from its first sense, which would now pin that sense. A user's edits stay."""
    values = row.values
    if "status" not in values or "format" not in values or row.problem:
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
