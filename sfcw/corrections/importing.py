"""Chooses the rows of a table that go into the user's own lexicon, and what each of them replaces."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from sfcw.corrections.answers import Answers
from sfcw.corrections.naming import is_number
from sfcw.corrections.recovery import is_reworded, with_filled, with_offers
from sfcw.corrections.rows import answer_in, as_results, replaced_in, written_facts
from sfcw.errors import InputError
from sfcw.grouping import grouped
from sfcw.lexicon.changes import HINTS, Change, UserSense
from sfcw.lexicon.checking import check_tree
from sfcw.lexicon.correcting import Edit, Proposal, beside_twin, present, propose, says_no_more, typed_facts
from sfcw.lexicon.draft import Draft
from sfcw.lexicon.results import ResultRow, decoded_senses, judged
from sfcw.prediction import KnownSense, Prediction
from sfcw.storage.index import digest
from sfcw.tables import Row

if TYPE_CHECKING:
    from sfcw.corrections.user import UserLexicon

_REASONS = {
    "unchecked": "whose tree was neither edited nor accepted",
    "rejected": "marked as not accepted",
    "unanswered": "without a tree",
    "outdated": "whose mark may be about the earlier tree in `kdml (2)`; delete that column if it is not",
}
_AS_ANSWERED = "just as sfcw answers; to keep one, put x in a column `accept`"
_LIKE_A_RESULT = "with cells like sfcw's, such as `confidence` or `sememes`; to keep one, put x in a column `accept`"
_SAME_TREE = "with only the definition or part of speech changed; to keep one, put x in a column `accept`"
_PRESENT = "already there"
_SUPERSEDED = "since replaced or removed in the lexicon"


class ImportReport(msgspec.Struct, frozen=True):
    added: list[Change] = []
    left: dict[str, list[str]] = {}
    """For each reason, the places of the rows that were left for it."""
    problems: list[str] = []
    """The rows that could not be taken, each with its place and its fault."""


class _Wanted(NamedTuple):
    proposal: Proposal
    row: str | None = None
    """A digest of the row's input and sfcw's answer. It identifies the row, however that is corrected later."""
    predicted: str | None = None
    confidence: float | None = None
    definition: str | None = None
    """The one that the user typed."""
    is_copy: bool = False
    """Whether it only repeats a sense that a lexicon had when the table was written."""


class Import:
    def __init__(self, lexicon: "UserLexicon", draft: Draft, table: str, answers: Answers) -> None:
        self._lexicon, self._draft, self._table = lexicon, draft, table
        self._answers = answers
        self._naming = lexicon.naming(draft)
        self._report = ImportReport(draft.lines)

    def take(self, rows: Sequence[Row]) -> ImportReport:
        """All rows are read before any is added, so that no row replaces a sense which another row still shows."""
        due = []
        claimed: set[str] = set()
        was_result = any(change.table == self._table and change.predicted for change in self._draft.standing)
        results = with_offers(rows, as_results(rows), self._answers, was_result=was_result)
        for (place, values, problem), result in zip(rows, results, strict=True):
            with self._noting_problems(place):
                if problem:
                    raise InputError(problem)
                if isinstance(wanted := self._read(values, result), str):
                    self._leave(place, wanted)
                elif found := self._present(wanted):
                    claimed.add(found.id)
                    self._leave(place, _PRESENT)
                else:
                    due.append((place, wanted))
        for place, wanted in due:
            with self._noting_problems(place):
                self._take(place, wanted, claimed)
        return self._report

    def _read(self, values: Mapping[str, Any], result: dict[str, Any] | None) -> _Wanted | str:
        """What the row asks for, or the reason to leave it."""
        if result is None:
            return self._written(values) if values.get("kdml") or values.get("sememes") else _REASONS["unanswered"]
        row = judged(result)
        if row.judgement in ("edited", "accepted"):
            result = with_filled(result, self._answers)
            return self._corrected(result, row, *answer_in(result, row.offered))
        if row.judgement != "unchecked":
            return _REASONS[row.judgement]
        if result.get("origin") == "checked":
            # A row of a lexicon's export is copied. An answer from a lexicon is not: sfcw chose that sense for the row.
            is_answer = decoded_senses(result.get("senses")) or result.get("sense")
            return _REASONS["unchecked"] if is_answer else self._copied(result)
        if result.get("senses") and answer_in(result, row.offered)[1] != Edit():
            return _SAME_TREE
        if "original_kdml" in result and "original_kdml" not in values:
            return _AS_ANSWERED
        if not (row.offered or result.get("status") or result.get("origin")):
            return _LIKE_A_RESULT
        return _REASONS["unchecked"]

    def _written(self, values: Mapping[str, Any]) -> _Wanted:
        """For a row that the user wrote from scratch."""
        sense = self._lexicon.checked(written_facts(values))
        if not (name := replaced_in(values)):
            return _Wanted(Proposal(sense))
        row = digest([sense.name, sense.lang, name])[:10]
        return _Wanted(self._replacing(sense, name, values, row), row, definition=sense.definition)

    def _copied(self, values: Mapping[str, Any]) -> _Wanted:
        """For a row that was exported from a lexicon."""
        sense = self._lexicon.checked(written_facts(values))
        name = replaced_in(values)
        if is_number(name):
            return self._written(values)
        return _Wanted(self._naming.unverified(sense, name) if name else Proposal(sense), is_copy=True)

    def _corrected(self, values: Mapping[str, Any], row: ResultRow, answer: Prediction, edit: Edit) -> _Wanted:
        """For a row of a result whose tree was edited or accepted."""
        tree = self._lexicon.tree_of(row.values)
        named = replaced_in(values)
        edit = replace(edit, kdml=tree, scope="new" if named or is_reworded(answer, self._answers) else None)
        if row.judgement == "accepted":
            answer = replace(answer, kdml=tree)
        said = typed_facts(answer)
        proposal = propose(answer, edit, self._draft, self._lexicon.checked)
        number = [named] if is_number(named) else []
        asked = digest([said, str(values.get("id") or ""), row.offered, *number])[:10]
        if named and answer.origin == "checked" and not is_number(named):
            proposal = self._naming.unverified(proposal.sense, named)
        elif named:
            proposal = self._replacing(proposal.sense, named, values, asked if is_number(named) else None)
        if named:
            proposal = self._of_shown_rival(proposal, answer, edit, values.get("sememes"))
        is_copy = answer.origin == "checked" and row.judgement == "accepted"
        definition = edit.definition or said.get("definition")
        return _Wanted(proposal, asked, row.offered, answer.confidence, definition, is_copy)

    def _of_shown_rival(self, proposal: Proposal, answer: Prediction, edit: Edit, sememes: object) -> Proposal:
        """If the sense in `replaces` is already replaced, and the row shows the replacement, the edit is to that."""
        sense, draft = proposal.sense, self._draft
        shown = [
            rival
            for rival in draft.rivals_ever(sense)
            # An export in JSON Lines has no copy of the original tree, so its sememes are compared instead.
            if (rival.kdml == answer.kdml if answer.kdml else list(check_tree(rival.kdml).sememes) == sememes)
        ]
        if proposal.target or answer.origin != "checked" or not shown:
            return proposal
        own = max(shown, key=lambda rival: rival.id in draft.senses)
        # In an export, these cells describe the sense. In an answer they may be the input, so only an edit counts.
        names = [name for name in ("definition", "pos") if getattr(edit, name) or not answer.senses]
        facts = {name: getattr(sense, name) or getattr(own, name) for name in names}
        return Proposal(replace(own, kdml=sense.kdml, **facts), own.id)

    def _replacing(self, sense: UserSense, name: str, values: Mapping[str, Any], row: str | None) -> Proposal:
        """A row that is imported again replaces the same sense as before, even if the senses' numbers have changed."""
        for change in self._by_row.get(row, ()):
            if change.table == self._table and change.sense:
                return Proposal(replace(sense, replaces=change.sense.replaces))
        word = str(values.get("word") or sense.name)
        return self._naming.replacing(sense, name, word, _shown(values))

    def _present(self, wanted: _Wanted) -> UserSense | None:
        sense, draft = wanted.proposal.sense, self._draft
        if found := present(wanted.proposal, draft):
            return found
        if wanted.row:
            alike = [change.sense for change in self._earlier(wanted) if change.sense]
            return next((old for old in alike if old.id in self._of_format_1 and old.kdml == sense.kdml), None)
        if wanted.proposal.target:
            return None
        return next((old for old in draft.of_word(sense.name) if _repeats(sense, old)), None)

    def _take(self, place: str, wanted: _Wanted, claimed: set[str]) -> None:
        proposal = wanted.proposal
        if wanted.row:
            proposal = beside_twin(proposal, wanted.definition, self._draft)
        if present(proposal, self._draft):
            self._leave(place, _PRESENT)
        elif self._is_superseded(proposal.sense, wanted):
            self._leave(place, _SUPERSEDED)
        elif wanted.row:
            self._add_correction(proposal, wanted, claimed)
        else:
            self._add_plain(proposal, is_copy=wanted.is_copy)

    def _is_superseded(self, sense: UserSense, wanted: _Wanted) -> bool:
        """An old copy of the table must not bring back what a newer one, or the user, has replaced or removed."""
        earlier = self._earlier(wanted) if wanted.row else []
        if any(change.sense and change.sense.id == sense.id for change in earlier):
            return True
        return wanted.is_copy and self._was_put_aside(sense)

    def _add_plain(self, proposal: Proposal, *, is_copy: bool) -> None:
        sense, target = proposal
        # After a git merge, an export may have two senses in the place of one. `add` would refuse the second.
        if is_copy and not target and all(rival.id not in self._added for rival in self._draft.rivals(sense)):
            self._draft.write("add", sense=sense)
        else:
            self._draft.add(sense, target)

    def _add_correction(self, proposal: Proposal, wanted: _Wanted, claimed: set[str]) -> None:
        """It replaces the sense that the same row added in an earlier import, if there is one."""
        draft = self._draft
        sense, target = proposal
        earlier = [(change, change.sense) for change in self._earlier(wanted) if change.sense]
        # Format 1 did not name the table.
        own = [old for change, old in earlier if change.table in (self._table, None) and old.id in draft.senses]
        if target not in draft.senses:
            target = next((old.id for old in own if old.id not in claimed and not _is_another(sense, old)), target)
        details = {"predicted": wanted.predicted, "confidence": wanted.confidence}
        draft.add(sense, target, table=self._table, row=wanted.row, **details)

    def _was_put_aside(self, sense: UserSense) -> bool:
        gone = (old for key, old in self._draft.ever(sense.name).items() if key not in self._draft.senses)
        return any(old.id in self._added and _repeats(sense, old) for old in gone)

    def _earlier(self, wanted: _Wanted) -> list[Change]:
        """The changes that this same row has made. Format 1 kept no digest, so its changes go by word and tree."""
        sense = wanted.proposal.sense
        is_plain = not any(getattr(sense, name) for name in HINTS)
        old = [
            change
            for change in self._by_row.get((sense.word, wanted.predicted), ())
            if (own := change.sense)
            and (own.kdml == sense.kdml or (is_plain and sense.definition in (None, own.definition)))
        ]
        return self._by_row.get(wanted.row, []) + old

    @cached_property
    def _by_row(self) -> dict[object, list[Change]]:
        return grouped(
            (change.row or (change.sense.word, change.predicted), change)
            for change in self._draft.standing
            if change.action == "add" and change.sense and (change.row or (change.format == 1 and change.predicted))
        )

    @cached_property
    def _added(self) -> set[str]:
        """The senses that came in before this import, by changes that stand."""
        return {change.sense.id for change in self._draft.standing if change.action == "add" and change.sense}

    @cached_property
    def _of_format_1(self) -> set[str]:
        """The senses that were added in format 1. The same row would now give a sense with another id."""
        added = {change.sense.id for change in self._draft.standing if change.format == 1 and change.sense}
        return added & self._draft.senses.keys()

    def _leave(self, place: str, reason: str) -> None:
        self._report.left.setdefault(reason, []).append(place)

    @contextmanager
    def _noting_problems(self, place: str) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self._report.problems.append(f"{place}: {error}")


def _shown(values: Mapping[str, Any]) -> list[KnownSense]:
    try:
        return msgspec.convert(decoded_senses(values.get("senses")), list[KnownSense])
    except msgspec.ValidationError:
        return []


def _is_another(sense: UserSense, old: UserSense) -> bool:
    """Whether both the definition and the tree differ, as when two people have filled in copies of one table."""
    is_redefined = bool(sense.definition and old.definition and sense.definition != old.definition)
    return is_redefined and sense.kdml != old.kdml and not (sense.replaces and sense.replaces == old.replaces)


def _repeats(sense: UserSense, old: UserSense) -> bool:
    is_alike = (sense.kdml, sense.lang, sense.synset) == (old.kdml, old.lang, old.synset)
    fits = all(getattr(sense, name) in (None, getattr(old, name)) for name in ("pos", "replaces", "babelnet"))
    return is_alike and fits and says_no_more(asdict(sense), old)
