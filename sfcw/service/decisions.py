"""Decides the rows of a list, for any number of tabs. A decision follows its sense through later changes."""

import time
from collections.abc import Callable
from functools import partial
from typing import Final, Literal, NamedTuple

import msgspec
from msgspec.structs import asdict, replace

from sfcw.corrections.user import UserLexicon
from sfcw.errors import ConflictError, InputError
from sfcw.lexicon.changes import Change, UserSense
from sfcw.lexicon.checking import check_tree
from sfcw.lexicon.correcting import Edit, beside_twin, is_offered, own_sense, present, propose, typed_facts
from sfcw.lexicon.draft import Draft
from sfcw.prediction import Prediction
from sfcw.service.history import History, checked_line, decoded
from sfcw.service.lists import Decision, KeptList, Lists, Number

_HELD_SECONDS = 90
"""How long a silent tab holds its row. A browser runs a hidden tab's timers only once a minute."""


class Ruling(Edit, kw_only=True):
    """`accept` keeps the edit for the result's `sense`, counted from 0.

    `seen` is the `state` of the decision that the sender saw, and is empty for none. Any other is refused.
    """

    action: Literal["accept", "skip", "undo"]
    sense: Number = 0
    seen: str = ""


class Visit(msgspec.Struct, forbid_unknown_fields=True):
    """A `tab` opens row `number`, or with 0 leaves the list.

    Given rows to open `or_else`, it gets the first of them all that is undecided and that no other tab has open.
    `seen` has the `state` of each decision that it knows, by the row's number.
    """

    number: Number
    tab: str = ""
    or_else: list[Number] = []
    seen: dict[str, str] = {}


class News(msgspec.Struct):
    """The row that the tab has open, and the decisions that it had not seen. Null is one that was taken back."""

    number: int
    decisions: dict[int, Decision | None]


class _OpenRow(NamedTuple):
    list_id: int
    number: int
    last_heard: float


class Decisions:
    def __init__(self, lexicon: UserLexicon, lists: Lists) -> None:
        self._lexicon, self._lists = lexicon, lists
        self._open: dict[str, _OpenRow] = {}
        """The row that each tab has open."""

    def open_list(self, list_id: int) -> KeptList:
        kept = self._lists.get(list_id)
        return replace(kept, decisions=self._current(kept.decisions))

    def results(self, list_id: int) -> list[Prediction]:
        """The rows as they stand, each with its decision in a column."""
        kept = self.open_list(list_id)
        results = []
        for number, line in enumerate(kept.lines, 1):
            decision = kept.decisions.get(number)
            result = decoded((decision and decision.line) or line)
            heading = "sfcw decision" if "decision" in result.extra else "decision"
            results.append(replace(result, extra=result.extra | {heading: decision and decision.outcome}))
        return results

    def visit(self, list_id: int, visit: Visit) -> News:
        decisions = self._current(self._lists.decisions(list_id))
        number = self._open_row(list_id, visit, decisions)
        seen = {int(row): state for row, state in visit.seen.items() if row.isdecimal() and len(row) < 10}
        rows = [row for row in decisions.keys() | seen.keys() if _state(decisions.get(row)) != seen.get(row, "")]
        return News(number, {row: decisions.get(row) for row in rows})

    def _open_row(self, list_id: int, visit: Visit, decisions: dict[int, Decision]) -> int:
        """Chooses the row that the tab gets, and notes that it has it."""
        now, number = time.monotonic(), visit.number
        last = self._open.pop(visit.tab, None)
        self._open = {tab: row for tab, row in self._open.items() if now - row.last_heard < _HELD_SECONDS}
        if visit.or_else:
            taken = decisions.keys() | {row.number for row in self._open.values() if row.list_id == list_id}
            number = next((row for row in (number, *visit.or_else) if row not in taken), number)
        if number and (not last or (last.list_id, last.number) != (list_id, number)):
            self._lists.move(list_id, number)
        if number and visit.tab:
            self._open[visit.tab] = _OpenRow(list_id, number, now)
        return number

    def rule(self, list_id: int, number: int, ruling: Ruling) -> Decision | None:
        """Accepts, skips or undoes a row.

        The list is written before the lexicon, since a decision counts only while the lexicon has its change.
        """
        stored = None
        others = partial(self._lists.other_decisions, list_id, number)
        try:
            with self._lexicon.changing() as draft, self._lists.deciding(list_id, number) as (line, stored, decide):
                earlier = History(draft).current(stored)
                _refuse_conflict(earlier, ruling, number)
                if earlier and _repeats(ruling, earlier):
                    return earlier
                decision = self._decided(decoded(line), ruling, earlier, draft, others)
                if not decision and stored and draft.lines:
                    # It is marked and not deleted, so that it holds again if its removal is undone.
                    decide(replace(stored, withdrawn=draft.lines[0].id))
                    return None
                if decision and draft.lines and (last := earlier or stored) and last.change:
                    decision.earlier = [*last.earlier, last.change] if decision.change == draft.lines[0].id else []
                decide(decision)
                return History(draft).current(decision)
        except OSError:
            # The lexicon could not be written, so the row gets its old decision back.
            if stored:
                with self._lists.deciding(list_id, number) as (_, _, decide):
                    decide(stored)
            raise

    def _decided(
        self,
        result: Prediction,
        ruling: Ruling,
        earlier: Decision | None,
        draft: Draft,
        others: Callable[[], list[Decision]],
    ) -> Decision | None:
        """The decision that follows the ruling. The changes that it needs are written to the draft."""
        if ruling.action == "skip":
            return Decision("skipped")
        history = History(draft)
        # A sense that another row keeps too is not taken back.
        is_shared = bool(earlier and earlier.change and history.sharing(earlier.kept, others(), earlier))
        if ruling.action == "undo":
            return _undone(result, earlier, history, draft) if earlier and not is_shared else None
        if earlier and not is_shared:
            history.take_back(earlier)
        result = _in_sense(result, ruling.sense)
        shown = None
        if earlier and earlier.kept and earlier.sense == ruling.sense:
            # Going back to a tree on offer accepts the listed sense, as it would have at first.
            if not (ruling.replace or is_shared or (earlier.scope == "new" and is_offered(result, ruling.kdml))):
                ruling = replace(ruling, scope=ruling.scope or earlier.scope)
            shown = history.on_show(result, earlier, is_named=ruling.replace or ruling.scope is not None)
        decision = self._accept(result, ruling, draft, shown)
        if decision.kept and not decision.change and result.origin != "checked":
            # Another row made this sense. This one notes the same change, so that the last to drop it removes it.
            makers = (other.change for other in history.sharing(decision.kept, others()))
            decision.change = next(filter(None, makers), None)
        return decision

    def _accept(self, result: Prediction, ruling: Ruling, draft: Draft, shown: UserSense | None) -> Decision:
        is_same = self._lexicon.tree_of({"kdml": ruling.kdml}) == result.kdml and all(
            getattr(ruling, name) in (None, getattr(result, name) or "") for name in ("definition", "pos")
        )
        if is_same and ruling.scope != "new" and not shown:
            own = own_sense(result, draft)
            if own and own.id in draft.senses:
                return Decision("accepted", result.to_json(), ruling.sense, kept=own.id)
        proposal = propose(result, ruling, draft, self._lexicon.checked, shown)
        typed = None if ruling.definition == result.definition else ruling.definition
        proposal = beside_twin(proposal, typed or typed_facts(result).get("definition"), draft)
        sense, change = present(proposal, draft), None
        if not sense:
            sense, change = proposal.sense, draft.add(*proposal, predicted=result.kdml, confidence=result.confidence).id
        return Decision(
            "accepted" if is_same else "edited", checked_line(result, sense), ruling.sense, change, sense.id
        )

    def _current(self, stored: dict[int, Decision]) -> dict[int, Decision]:
        history = History(Draft(self._lexicon.log, self._lexicon.author))
        return {number: now for number, decision in stored.items() if (now := history.current(decision))}


def _state(decision: Decision | None) -> str:
    return decision.state if decision else ""


def _refuse_conflict(decision: Decision | None, ruling: Ruling, number: int) -> None:
    if _state(decision) != ruling.seen:
        tree = f": {decoded(decision.line).kdml}" if decision and decision.line else ""
        raise ConflictError(
            f"row {number} has since been {decision.outcome if decision else 'reopened'} elsewhere{tree}"
        )
    if ruling.action == "skip" and decision and decision.kept:
        raise ConflictError(f"row {number} keeps a sense; undo that before skipping it")


def _undone(result: Prediction, decision: Decision, history: History, draft: Draft) -> Decision | None:
    """Takes the row's sense back. If that was an edit of an earlier one, the row keeps the earlier one again."""
    former = history.before_refining(decision)
    displaced = history.take_back(decision)
    return _restored(result, decision, draft.write("add", sense=former, target=displaced)) if former else None


def _restored(result: Prediction, refined: Decision, change: Change) -> Decision:
    """The row's decision as it was before its last refinement."""
    assert change.sense
    sense = change.sense
    named = (place for place, each in enumerate(result.senses) if each.sense and each.sense == sense.replaces)
    place = next(named, refined.sense)
    result = _in_sense(result, place)
    outcome: Final = "accepted" if sense.kdml == result.kdml else "edited"
    return Decision(outcome, checked_line(result, sense), place, change.id, sense.id)


def _repeats(ruling: Ruling, earlier: Decision) -> bool:
    """Whether it only accepts what was already decided."""
    is_plain = (ruling.definition, ruling.pos, ruling.scope, ruling.replace) == (None, None, None, False)
    if not (ruling.action == "accept" and is_plain and earlier.line and ruling.sense == earlier.sense):
        return False
    return check_tree(ruling.kdml).kdml == decoded(earlier.line).kdml


def _in_sense(result: Prediction, sense: int) -> Prediction:
    """The result with its sense at this place on show. A definition that the user typed is kept."""
    if not sense:
        return result
    if sense >= len(result.senses):
        raise InputError(f"the row has no sense {sense}")
    facts = {name: value for name, value in asdict(result.senses[sense]).items() if name != "chance"}
    typed = typed_facts(result).get("definition")
    facts |= {"definition": typed or facts["definition"], "definition_source": "input" if typed else "sense"}
    return replace(result, babelnet=None, alternatives=[], **facts)
