"""Decides the rows of a list, for any number of tabs. A decision follows its sense through later changes."""

import time
from functools import cached_property, partial
from typing import Final, Literal

import msgspec
from msgspec.structs import asdict, replace

from sfcw.corrections.user import UserLexicon
from sfcw.errors import ConflictError, InputError
from sfcw.lexicon.changes import Change, UserSense
from sfcw.lexicon.checking import check_tree
from sfcw.lexicon.correcting import Edit, Scope, beside_twin, own_sense, present, propose, typed_facts
from sfcw.lexicon.draft import Draft
from sfcw.lexicon.lineage import former_ids
from sfcw.prediction import Prediction
from sfcw.service.lists import Decision, KeptList, Lists, Number
from sfcw.storage.index import digest

_HELD_SECONDS = 90
"""A browser runs a hidden tab's timers only once a minute."""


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


class Decisions:
    def __init__(self, lexicon: UserLexicon, lists: Lists) -> None:
        self._lexicon, self._lists = lexicon, lists
        self._open: dict[str, tuple[int, int, float]] = {}
        """Each tab's list and row, and when it last said so."""

    def open_list(self, list_id: int) -> KeptList:
        kept = self._lists.get(list_id)
        return replace(kept, decisions=self._current(kept.decisions))

    def results(self, list_id: int) -> list[Prediction]:
        """The rows as they stand, each with its decision in a column."""
        kept, results = self.open_list(list_id), []
        for number, line in enumerate(kept.lines, 1):
            decision = kept.decisions.get(number)
            result = _decoded((decision and decision.line) or line)
            heading = "sfcw decision" if "decision" in result.extra else "decision"
            results.append(replace(result, extra=result.extra | {heading: decision and decision.outcome}))
        return results

    def visit(self, list_id: int, visit: Visit) -> News:
        decisions, now, number = self._current(self._lists.decisions(list_id)), time.monotonic(), visit.number
        last = self._open.pop(visit.tab, None)
        self._open = {tab: place for tab, place in self._open.items() if now - place[2] < _HELD_SECONDS}
        if visit.or_else:
            taken = decisions.keys() | {row for held, row, _ in self._open.values() if held == list_id}
            number = next((row for row in (number, *visit.or_else) if row not in taken), number)
        if number and (not last or last[:2] != (list_id, number)):
            self._lists.move(list_id, number)
        if number and visit.tab:
            self._open[visit.tab] = list_id, number, now
        seen = {int(row): state for row, state in visit.seen.items() if row.isdecimal() and len(row) < 10}
        rows = [row for row in decisions.keys() | seen.keys() if _state(decisions.get(row)) != seen.get(row, "")]
        return News(number, {row: decisions.get(row) for row in rows})

    def rule(self, list_id: int, number: int, ruling: Ruling) -> Decision | None:
        """The lexicon is written inside the list's transaction, so a refusal or a full disk changes neither."""
        with self._lists.deciding(list_id, number) as (line, stored, decide), self._lexicon.changing() as draft:
            history = _History(draft)
            earlier = history.current(stored)
            _expect(earlier, ruling.seen, number)
            if earlier and _repeats(ruling, earlier):
                return earlier
            others = partial(self._lists.other_decisions, list_id, number)
            is_shared = bool(earlier and earlier.change and history.sharing(earlier.kept, others(), earlier))
            former = history.before_refining(earlier) if earlier and not is_shared else None
            displaced = history.take_back(earlier) if earlier and not is_shared else None
            decision = Decision("skipped") if ruling.action == "skip" else None
            if ruling.action == "accept":
                result, shown = _in_sense(_decoded(line), ruling.sense), None
                if earlier and earlier.kept and earlier.sense == ruling.sense:
                    if not (ruling.replace or is_shared):
                        ruling = replace(ruling, scope=ruling.scope or earlier.scope)
                    shown = history.on_show(result, earlier, is_named=ruling.replace or ruling.scope is not None)
                decision = self._accept(result, ruling, draft, shown)
                if decision.kept and not decision.change and result.origin != "checked":
                    # Whichever row is the last to let go of the sense takes it back.
                    makers = (other.change for other in history.sharing(decision.kept, others()))
                    decision.change = next(filter(None, makers), None)
            elif ruling.action == "undo" and earlier and former:
                decision = _restored(_decoded(line), earlier, draft.write("add", sense=former, target=displaced))
            elif ruling.action == "undo" and stored and draft.lines:
                decide(replace(stored, withdrawn=draft.lines[0].id))
                return None
            if decision and draft.lines and (last := earlier or stored) and last.change:
                decision.earlier = [*last.earlier, last.change] if decision.change == draft.lines[0].id else []
            decide(decision)
            return _History(draft).current(decision)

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
        return Decision("accepted" if is_same else "edited", _checked(result, sense), ruling.sense, change, sense.id)

    def _current(self, stored: dict[int, Decision]) -> dict[int, Decision]:
        history = _History(Draft(self._lexicon.log, self._lexicon.author))
        return {number: now for number, decision in stored.items() if (now := history.current(decision))}


class _History:
    """What has become of the senses that decisions made."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def current(self, decision: Decision | None) -> Decision | None:
        """A row whose sense was refined shows the refinement, and one whose sense was removed is undecided again."""
        if decision and decision.withdrawn in self._in_force:
            return None
        if decision and (decision.kept or decision.change):
            stored, decision = decision.kept, self._standing(decision)
            made, first = self._made.get(decision.change), self._first(decision)
            if not (sense := self._heir(first)):
                return None
            is_refined = sense.id != first and not decision.change
            scope: Scope = "word" if sense.replaces or sense.synset or (made and made.target) or is_refined else "new"
            decision = replace(decision, kept=sense.id, scope="synset" if sense.synset and sense.replaces else scope)
            if sense.id != (stored or first) and decision.line:
                decision = replace(decision, outcome="edited", line=_checked(_decoded(decision.line), sense))
        return decision and replace(decision, state=digest(decision))

    def sharing(self, sense_id: str | None, others: list[Decision], maker: Decision | None = None) -> list[Decision]:
        """Those that keep this sense. One that kept what the `maker` replaced loses nothing if that comes back."""
        made = self._made.get(maker.change) if maker else None
        holding = (self._standing(other) for other in others if other.withdrawn not in self._in_force)
        firsts = ((other, self._first(other)) for other in holding)
        return [
            other
            for other, first in firsts
            if (sense := self._heir(first)) and sense.id == sense_id and not (made and made.target == first)
        ]

    def on_show(self, result: Prediction, earlier: Decision, *, is_named: bool) -> UserSense | None:
        """The user's sense that an edit of a decided row may replace, where that is not the result's."""
        own, kept = own_sense(result, self._draft), self._draft.senses.get(earlier.kept or "")
        if own:
            return None if own.id in self._draft.senses else kept or self._heir(own.id)
        return kept if kept and is_named and kept.replaces else None

    def before_refining(self, decision: Decision) -> UserSense | None:
        """The sense that the row kept before this one, if it was edited again, on the row or anywhere else."""
        made = (self._made.get(change) for change in (*decision.earlier, decision.change))
        former = former_ids(self._draft.standing).get(decision.kept or "", ())
        if not any(change and change.sense and change.sense.id in former for change in made):
            return None
        return self._ever(former[-1])

    def take_back(self, decision: Decision) -> str | None:
        """Removes the sense that it made, and brings back any of the user's own that it replaced, whose id it gives."""
        if not ((made := self._made.get(decision.change)) and decision.kept):
            return None
        self._draft.remove(self._draft.senses[decision.kept])
        if displaced := self._ever(made.target):
            self._draft.write("add", sense=displaced)
        return made.target

    def _ever(self, sense_id: str | None) -> UserSense | None:
        senses = (change.sense for change in self._draft.log if sense_id)
        return next((sense for sense in senses if sense and sense.id == sense_id), None)

    def _standing(self, decision: Decision) -> Decision:
        """If its change was undone in the lexicon, the row's decision before it holds again."""
        changes = [*decision.earlier, decision.change]
        while len(changes) > 1 and changes[-1] not in self._made:
            changes.pop()
        if len(changes) > len(decision.earlier):
            return decision
        return replace(decision, change=changes[-1], kept=None, earlier=decision.earlier[: len(changes) - 1])

    def _first(self, decision: Decision) -> str | None:
        made = self._made.get(decision.change)
        return decision.kept or (made.sense.id if made and made.sense else None)

    def _heir(self, sense_id: str | None) -> UserSense | None:
        passed = set()
        while sense_id and sense_id not in self._draft.senses and sense_id not in passed:
            passed.add(sense_id)
            sense_id = self._successors.get(sense_id)
        return self._draft.senses.get(sense_id or "")

    @cached_property
    def _in_force(self) -> set[str]:
        return {change.id for change in self._draft.standing}

    @cached_property
    def _made(self) -> dict[str | None, Change]:
        return {change.id: change for change in self._draft.standing + self._draft.lines if change.action == "add"}

    @cached_property
    def _successors(self) -> dict[str | None, str | None]:
        changes = self._draft.standing
        return {
            change.target: change.sense.id if change.action == "add" else None for change in changes if change.sense
        }


def _state(decision: Decision | None) -> str:
    return decision.state if decision else ""


def _expect(decision: Decision | None, seen: str, number: int) -> None:
    if _state(decision) != seen:
        tree = f": {_decoded(decision.line).kdml}" if decision and decision.line else ""
        raise ConflictError(
            f"row {number} has since been {decision.outcome if decision else 'reopened'} elsewhere{tree}"
        )


def _restored(result: Prediction, refined: Decision, change: Change) -> Decision:
    """The row's decision as it was before its last refinement."""
    assert change.sense
    sense = change.sense
    named = (place for place, each in enumerate(result.senses) if each.sense and each.sense == sense.replaces)
    result = _in_sense(result, place := next(named, refined.sense))
    outcome: Final = "accepted" if sense.kdml == result.kdml else "edited"
    return Decision(outcome, _checked(result, sense), place, change.id, sense.id)


def _repeats(ruling: Ruling, earlier: Decision) -> bool:
    """Whether it only accepts what was already decided."""
    is_plain = (ruling.definition, ruling.pos, ruling.scope, ruling.replace) == (None, None, None, False)
    if not (ruling.action == "accept" and is_plain and earlier.line and ruling.sense == earlier.sense):
        return False
    return check_tree(ruling.kdml).kdml == _decoded(earlier.line).kdml


def _decoded(line: str) -> Prediction:
    return msgspec.json.decode(line, type=Prediction)


def _in_sense(result: Prediction, sense: int) -> Prediction:
    """The user's own definition outlasts their choice of another sense."""
    if not sense:
        return result
    if sense >= len(result.senses):
        raise InputError(f"the row has no sense {sense}")
    facts = {name: value for name, value in asdict(result.senses[sense]).items() if name != "chance"}
    typed = typed_facts(result).get("definition")
    facts |= {"definition": typed or facts["definition"], "definition_source": "input" if typed else "sense"}
    return replace(result, babelnet=None, alternatives=[], **facts)


def _checked(result: Prediction, sense: UserSense) -> str:
    """The row with the sense that was kept, in the form in which an import would give that sense again."""
    facts = {name: getattr(sense, name) for name in ("kdml", "definition", "pos", "synset", "babelnet")}
    return replace(
        result.unanswered("known"),
        **facts,
        word=result.word if sense.synset else sense.word,
        definition_source=sense.definition
        and ("input" if sense.definition != result.definition else result.definition_source),
        sense=None,
        extra=result.extra | ({"replaces": sense.replaces} if sense.replaces else {}),
        origin="checked",
        sememes=list(check_tree(sense.kdml).sememes),
        confidence=1.0,
        senses=[],
        error=None,
    ).to_json()
