"""Chooses the rows of a table that go into the user's own lexicon."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec.structs import replace

from sfcw.errors import InputError
from sfcw.lexicon.changes import Change, UserSense, in_force, senses_after
from sfcw.lexicon.results import ResultRow, as_result, confidence_in, judged
from sfcw.tables import Row

if TYPE_CHECKING:
    from sfcw.lexicon.user import UserLexicon

_REASONS = {
    "unchecked": "neither edited nor accepted",
    "rejected": "marked as not accepted",
    "unanswered": "without a tree",
}


class ImportReport(msgspec.Struct, frozen=True):
    added: list[Change] = []
    left: dict[str, list[str]] = {}
    """For each reason, the places of the rows that were left for it."""
    problems: list[str] = []
    """The rows that could not be taken, each with its place and its fault."""


def plan_import(rows: Iterable[Row], lexicon: "UserLexicon") -> ImportReport:
    """The changes are not written yet."""
    report, log = ImportReport(), lexicon.log()
    senses = senses_after(log)
    # A row that is corrected again replaces its earlier correction, which sfcw's first answer identifies.
    earlier = {
        replace(change.sense, kdml=kdml, replaces=None): change.sense.id
        for change in in_force(log)
        if change.action == "add" and change.sense and change.sense.id in senses
        for kdml in (change.sense.kdml, change.predicted)
        if kdml
    }
    present = {replace(sense, replaces=None) for sense in senses.values()}
    for place, values, problem in rows:
        try:
            if problem:
                raise InputError(problem)
            result = as_result(values)
            row = judged(result, lexicon.thesauri) if result else _written(values)
            sense = lexicon.checked(row.values) if row.values.get("origin") == "checked" else None
            if sense is None or sense in present:
                report.left.setdefault("already there" if sense else _REASONS[row.judgement], []).append(place)
                continue
            replaces = str(values.get("replaces") or "").strip() or _corrected(sense, row.offered, earlier)
            report.added.append(lexicon.addition(sense, replaces, senses, row.offered, confidence_in(result or {})))
            present.add(sense)
        except InputError as error:
            report.problems.append(f"{place}: {error}")
    return report


def _written(values: Mapping[str, Any]) -> ResultRow:
    is_annotated = values.get("kdml") or values.get("sememes")
    return ResultRow("edited", {**values, "origin": "checked"}, []) if is_annotated else ResultRow("unanswered", {}, [])


def _corrected(sense: UserSense, offered: str | None, earlier: Mapping[UserSense, str]) -> str | None:
    return earlier.get(replace(sense, kdml=offered)) if offered else None
