"""What has become of the senses that the rows of a list made, as the lexicon was changed since."""

from functools import cached_property

import msgspec
from msgspec.structs import replace

from sfcw.lexicon.changes import Change, UserSense
from sfcw.lexicon.checking import check_tree
from sfcw.lexicon.correcting import Scope, own_sense
from sfcw.lexicon.draft import Draft
from sfcw.lexicon.lineage import former_ids
from sfcw.prediction import Prediction
from sfcw.service.lists import Decision
from sfcw.storage.index import digest


class History:
    def __init__(self, draft: Draft) -> None:
        self._draft = draft

    def current(self, decision: Decision | None) -> Decision | None:
        """The decision as it holds now: with any later edit of its sense, or None if that sense was removed."""
        if decision and decision.withdrawn in self._in_force:
            return None
        if decision and (decision.kept or decision.change):
            decision = self._with_present_sense(decision)
        return decision and replace(decision, state=digest(decision))

    def _with_present_sense(self, stored: Decision) -> Decision | None:
        decision = self._standing(stored)
        first = self._first_kept(decision)
        if not (sense := self._heir(first)):
            return None
        decision = replace(decision, kept=sense.id, scope=self._scope(decision, sense, is_refined=sense.id != first))
        if sense.id != (stored.kept or first) and decision.line:
            return replace(decision, outcome="edited", line=checked_line(decoded(decision.line), sense))
        return decision

    def _scope(self, decision: Decision, sense: UserSense, *, is_refined: bool) -> Scope:
        if sense.synset and sense.replaces:
            return "synset"
        made = self._made.get(decision.change)
        took_a_place = sense.replaces or sense.synset or (made and made.target) or (is_refined and not decision.change)
        return "word" if took_a_place else "new"

    def sharing(self, sense_id: str | None, others: list[Decision], maker: Decision | None = None) -> list[Decision]:
        """The decisions that keep this sense, except those that kept the older sense which `maker` replaced."""
        made = self._made.get(maker.change) if maker else None
        holding = (self._standing(other) for other in others if other.withdrawn not in self._in_force)
        firsts = ((other, self._first_kept(other)) for other in holding)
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
        """Removes the decision's sense. If that replaced one of the user's own, restores that and returns its id."""
        if not ((made := self._made.get(decision.change)) and decision.kept):
            return None
        self._draft.remove(self._draft.senses[decision.kept])
        if displaced := self._ever(made.target):
            self._draft.write("add", sense=displaced)
        return made.target

    def _ever(self, sense_id: str | None) -> UserSense | None:
        """The sense with this id, even if it has been removed."""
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

    def _first_kept(self, decision: Decision) -> str | None:
        """The id of the sense that the decision kept when it was made."""
        made = self._made.get(decision.change)
        return decision.kept or (made.sense.id if made and made.sense else None)

    def _heir(self, sense_id: str | None) -> UserSense | None:
        """The sense itself if it still stands, or else the one that has taken its place."""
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


def decoded(line: str) -> Prediction:
    return msgspec.json.decode(line, type=Prediction)


def checked_line(result: Prediction, sense: UserSense) -> str:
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
