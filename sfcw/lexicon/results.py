"""sfcw's own results, read back after a person may have corrected them."""

import re
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, Literal, NamedTuple

import msgspec

from sfcw.errors import InputError
from sfcw.languages import HOWNET, language
from sfcw.lexicon.checking import check_tree, full_name
from sfcw.thesauri import Thesauri

_RESPELT = {"status", "origin", "original_kdml", "confidence", "senses", "scorer", "accept"}
_YES = {"x", "y", "yes", "true", "1", "1.0", "ok", "accept", "accepted", "checked", "✓", "✔", "√", "是", "对", "接受"}
_NO = {"n", "no", "false", "0", "0.0", "reject", "rejected", "✗", "否", "错"}

Judgement = Literal["edited", "accepted", "rejected", "unchecked", "unanswered", "outdated"]
_REPEATED_HEADING = re.compile(r"(.+) \((\d+)\)")


class ResultRow(NamedTuple):
    judgement: Judgement
    values: dict[str, Any]
    """The row's own sense, with the origin and the confidence that the judgement gives it."""
    others: list[dict[str, Any]]
    """The word's other senses."""
    offered: str | None = None
    """The tree as sfcw wrote it, where the row still shows that."""


def as_result(row: Mapping[str, Any]) -> dict[str, Any] | None:
    """The row with headings such as `Original KDML` spelt as sfcw spells them. None if it is no result of sfcw's."""
    extra = row.get("extra")
    cells = {**extra, **row} if isinstance(extra, dict) else row
    if isinstance(extra, dict) and "kdml" in extra and "original_kdml" not in row:
        cells = {name: value for name, value in cells.items() if name != "original_kdml"}
    if not (headings := _result_headings(tuple(cells))):
        return None
    from sfcw.tables.results import is_result  # A prediction starts without the readers of tables.

    result = {**row, **{name: cells[heading] for name, heading in headings.items()}}
    result |= {name: cell.strip().lower() for name in ("status", "origin") if isinstance(cell := result.get(name), str)}
    return result if "accept" in headings or is_result(cells) else None


def cell(row: Mapping[str, Any], name: str) -> Any:
    """The row's cell of this name, which JSON Lines may keep under `extra`."""
    return row.get(name) or (extra.get(name) if isinstance(extra := row.get("extra"), dict) else None)


def judged(row: Mapping[str, Any]) -> ResultRow:
    """What the person did with the row: edited its tree, accepted it, rejected it, or nothing."""
    senses = decoded_senses(row.get("senses"))
    mark = _mark(row)
    others = [{"word": row.get("word"), "lang": row.get("lang"), "status": "known"} | sense for sense in senses[1:]]
    offered = _offered(row)
    if mark is False or not (row.get("kdml") or row.get("sememes")):
        return ResultRow("rejected" if mark is False else "unanswered", {}, others)
    is_edited = _is_edited(row, offered)
    is_outdated = False
    if _has_other_sememes(row, offered, is_edited=is_edited):
        row, is_edited = {**row, "kdml": None}, True
    for earlier in () if is_edited else _earlier_answers(row):
        if not is_same_tree(earlier["kdml"], row.get("kdml")):
            is_outdated = True
            if is_same_tree(_offered(earlier), row.get("kdml")):
                # sfcw has again given the tree that the user corrected.
                row, is_edited = {**row, "kdml": earlier["kdml"]}, True
    if not (is_edited or (mark and not is_outdated)):
        was_predicted = row.get("status") == "predicted" or row.get("scorer")
        origin = row.get("origin") or ("predicted" if was_predicted else "annotated")
        return ResultRow("outdated" if mark else "unchecked", {**row, "origin": origin}, others, offered)
    values = {**row, "origin": "checked", "confidence": 1.0}
    return ResultRow("edited" if is_edited else "accepted", values, others, offered if is_edited else row.get("kdml"))


def apart_from_synset(row: ResultRow, thesauri: Thesauri) -> ResultRow:
    """Takes the synset off an edited row if sfcw may have chosen it wrongly, so that the edit changes only that word.

    Someone who corrects the tree of `EV` to that of a car does not mean to redefine WordNet's electron volt.
    """
    values = row.values
    senses = decoded_senses(values.get("senses")) if row.judgement == "edited" else []
    if not (senses and (synset := values.get("synset") and thesauri.wordnet.get(str(values["synset"])))):
        return row
    is_its_word = values.get("word") in synset.words or not language(values.get("lang") or "en").in_wordnet
    was_guessed = values.get("context") and values.get("lang") in HOWNET
    if not is_its_word or was_guessed or values.get("definition") != senses[0].get("definition"):
        definition = None if values.get("definition") == synset.gloss else values.get("definition")
        values = values | {"synset": None, "babelnet": None, "definition": definition}
    return row._replace(values=values, others=row.others if is_its_word else [])


def confidence_in(row: Mapping[str, Any]) -> float | None:
    try:
        confidence = float(str(row.get("confidence")).replace(",", "."))
    except ValueError:
        return None
    return confidence if 0 <= confidence <= 1 else None


@lru_cache(256)
def _result_headings(headings: tuple[str, ...]) -> dict[str, str]:
    from sfcw.tables.results import result_headings

    return {name: heading for name, heading in result_headings(headings).items() if name in _RESPELT}


def _mark(row: Mapping[str, Any]) -> bool | None:
    """What the column `accept` says, or a status that has been typed over."""
    accept = "" if row.get("accept") is None else str(row["accept"]).strip().lower()
    if accept and accept not in _YES | _NO:
        raise InputError(f"{row['accept']!r} under `accept` is neither yes nor no")
    word = accept or str(row.get("status"))
    return word in _YES if word in _YES | _NO else None


def _offered(row: Mapping[str, Any]) -> str | None:
    senses = [] if row.get("original_kdml") else decoded_senses(row.get("senses"))
    offered = row.get("original_kdml") or (senses[0].get("kdml") if senses else None)
    return str(offered) if offered else None


def _earlier_answers(row: Mapping[str, Any]) -> list[dict[str, Any]]:
    """The cells of earlier runs. A result that is predicted again keeps them under headings such as `kdml (2)`."""
    extra = row.get("extra")
    answers = {"": dict(extra) if isinstance(extra, dict) else {}}
    for heading, value in {**answers[""], **row}.items():
        if found := _REPEATED_HEADING.fullmatch(heading):
            answers.setdefault(found[2], {})[found[1]] = value
    return [answer for answer in answers.values() if answer.get("kdml")]


def is_same_tree(one: object, other: object) -> bool:
    try:
        return bool(one and other) and (one == other or check_tree(str(one)).kdml == check_tree(str(other)).kdml)
    except InputError:
        return False


def _has_other_sememes(row: Mapping[str, Any], offered: str | None, *, is_edited: bool) -> bool:
    """Whether the person edited `sememes` instead of the tree.

    An old result, which has no `origin`, cannot tell: its sememes could differ from its tree's as sfcw wrote them.
    """
    listed, kdml = row.get("sememes"), row.get("kdml")
    if not (offered and listed and isinstance(listed, list) and row.get("origin")):
        return False
    sememes = {full_name(str(name)) for name in listed}
    if sememes == set(check_tree(offered).sememes):
        return False
    if is_edited and kdml and sememes != set(check_tree(str(kdml)).sememes):
        raise InputError("`kdml` and `sememes` were both changed, and disagree; empty one of them")
    return not (is_edited and kdml)


def _is_edited(row: Mapping[str, Any], offered: object) -> bool:
    if row.get("status") in ("abstained", "error"):
        return True
    if not isinstance(kdml := row.get("kdml"), str):
        return False
    if offered or "original_kdml" in row:
        return not is_same_tree(kdml, offered)
    # With no copy of the original tree, it was edited if its sememes are not the row's.
    if not isinstance(listed := row.get("sememes"), list):
        return False
    sememes = set(check_tree(kdml).sememes)
    if row.get("origin"):
        return sememes != set(map(str, listed))
    # In an old result, which has no `origin`, sfcw's own tree may also use any sememe of the ranking.
    ranking = row.get("ranking")
    ranked = ranking if isinstance(ranking, str) else msgspec.json.encode(ranking).decode()
    return any(sememe not in listed and sememe not in ranked for sememe in sememes)


def decoded_senses(senses: object) -> list[dict[str, Any]]:
    try:
        listed = msgspec.json.decode(senses) if senses and isinstance(senses, str) else senses or []
        return msgspec.convert(listed, list[dict[str, Any]])
    except msgspec.DecodeError:
        raise InputError("`senses` is not the JSON that sfcw wrote; empty the cell to keep one sense only") from None
