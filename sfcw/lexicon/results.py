"""sfcw's own results, read back after a person may have corrected them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple, get_args

import msgspec

from sfcw.errors import InputError
from sfcw.languages import language
from sfcw.lexicon.checking import check_tree
from sfcw.prediction import Origin, Status
from sfcw.thesauri import Thesauri

_STATUSES, _ORIGINS = get_args(Status), get_args(Origin)
_HEADINGS = {
    **{name.replace("_", ""): name for name in ("status", "origin", "original_kdml", "confidence", "senses", "scorer")},
    **dict.fromkeys(("accept", "accepted", "接受"), "accept"),
}
_YES = {"x", "y", "yes", "true", "1", "1.0", "ok", "accept", "accepted", "checked", "✓", "✔", "√", "是", "对", "接受"}
_NO = {"n", "no", "false", "0", "0.0", "reject", "rejected", "✗", "否", "错"}

Judgement = Literal["edited", "accepted", "rejected", "unchecked", "unanswered"]


class ResultRow(NamedTuple):
    judgement: Judgement
    values: dict[str, Any]
    """The row's own sense, with the origin and the confidence that the judgement gives it."""
    others: list[dict[str, Any]]
    """The word's other senses."""
    offered: str | None = None
    """The tree as sfcw wrote it, where the row still shows that."""


def as_result(row: Mapping[str, Any]) -> dict[str, Any] | None:
    """The row under a result's own headings, however they have been restyled. None if it is no result."""
    extra = row.get("extra")
    cells = {**extra, **row} if isinstance(extra, dict) else row
    if not (headings := _result_headings(tuple(cells))):
        return None
    result = {**row, **{name: cells[heading] for name, heading in headings.items()}}
    result |= {name: cell.strip().lower() for name in ("status", "origin") if isinstance(cell := result.get(name), str)}
    # A person's own table may have a `status` or an `origin` too, with other words in it.
    is_ours = result.get("status") in _STATUSES or result.get("origin") in _ORIGINS
    return result if is_ours or not {"original_kdml", "scorer", "accept"}.isdisjoint(headings) else None


def judged(row: Mapping[str, Any], thesauri: Thesauri) -> ResultRow:
    senses, mark = _decoded_senses(row.get("senses")), _mark(row)
    others = [{"word": row.get("word"), "lang": row.get("lang"), "status": "known"} | sense for sense in senses[1:]]
    offered = row.get("original_kdml") or (senses[0].get("kdml") if senses else None)
    if mark is False or not (row.get("kdml") or row.get("sememes")):
        return ResultRow("rejected" if mark is False else "unanswered", {}, others)
    is_edited = _is_edited(row, offered)
    if not (is_edited or mark):
        origin = row.get("origin") or (
            "predicted" if row.get("status") == "predicted" or row.get("scorer") else "annotated"
        )
        return ResultRow("unchecked", {**row, "origin": origin}, others, offered)
    values = {**row, "origin": "checked", "confidence": 1.0}
    if is_edited and senses and (synset := row.get("synset") and thesauri.wordnet.get(str(row["synset"]))):
        # The row may have been answered from a sense that it is not: a corrected `EV` is no longer the electron volt.
        is_its_word = row.get("word") in synset.words or not language(row.get("lang") or "en").in_wordnet
        if not is_its_word or row.get("definition") != senses[0].get("definition"):
            definition = None if row.get("definition") == synset.gloss else row.get("definition")
            values |= {"synset": None, "babelnet": None, "definition": definition}
        others = others if is_its_word else []
    return ResultRow("edited" if is_edited else "accepted", values, others, offered if is_edited else row.get("kdml"))


def confidence_in(row: Mapping[str, Any]) -> float | None:
    try:
        confidence = float(str(row.get("confidence")).replace(",", "."))
    except ValueError:
        return None
    return confidence if 0 <= confidence <= 1 else None


@lru_cache(256)
def _result_headings(headings: tuple[str, ...]) -> dict[str, str]:
    found = ((_HEADINGS.get(re.sub(r"[\W_]", "", heading.lower())), heading) for heading in headings)
    # Where a user's own `Status` stands beside sfcw's `status`, the exact spelling counts.
    return {name: name if name in headings else heading for name, heading in found if name}


def _mark(row: Mapping[str, Any]) -> bool | None:
    """What the column `accept` says, or a status that has been typed over."""
    accept = "" if row.get("accept") is None else str(row["accept"]).strip().lower()
    if accept and accept not in _YES | _NO:
        raise InputError(f"{row['accept']!r} under `accept` is neither yes nor no")
    word = accept or str(row.get("status"))
    return word in _YES if word in _YES | _NO else None


def _is_edited(row: Mapping[str, Any], offered: object) -> bool:
    if row.get("status") in ("abstained", "error"):
        return True
    if not isinstance(kdml := row.get("kdml"), str):
        return False
    if offered or "original_kdml" in row:
        return kdml != offered and not (offered and check_tree(kdml).kdml == check_tree(str(offered)).kdml)
    # With no copy of the tree, its sememes tell. Before results had an `origin`, the set was chosen apart from it.
    if not isinstance(listed := row.get("sememes"), list):
        return False
    sememes = set(check_tree(kdml).sememes)
    if row.get("origin"):
        return sememes != set(map(str, listed))
    ranking = row.get("ranking")
    ranked = ranking if isinstance(ranking, str) else msgspec.json.encode(ranking).decode()
    return any(sememe not in listed and sememe not in ranked for sememe in sememes)


def _decoded_senses(senses: object) -> list[dict[str, Any]]:
    try:
        listed = msgspec.json.decode(senses) if senses and isinstance(senses, str) else senses or []
        return msgspec.convert(listed, list[dict[str, Any]])
    except msgspec.DecodeError:
        raise InputError("`senses` is not the JSON that sfcw wrote; empty the cell to keep one sense only") from None
