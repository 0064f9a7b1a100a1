"""Turns what a user decides on the page into changes to their lexicon."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, TypeVar

import msgspec
from fastapi import HTTPException, Request
from msgspec.structs import asdict, replace

from sfcw.errors import InputError
from sfcw.lexicon.changes import Change, in_force, senses_after
from sfcw.lexicon.checking import check_tree
from sfcw.lexicon.user import UserLexicon, replaced_name
from sfcw.prediction import Prediction
from sfcw.service.engine import engine_of
from sfcw.service.lists import Decision, KeptList, Lists, Number

T = TypeVar("T")


class Edit(msgspec.Struct, kw_only=True, forbid_unknown_fields=True):
    """A tree to keep, with another `definition` if one is given. `replace` puts it in an annotation's place."""

    kdml: str = ""
    definition: str | None = None
    replace: bool = False

    def applied_to(self, result: Prediction) -> Prediction:
        tree = check_tree(self.kdml)
        if tree.unknown:
            raise InputError("; ".join(map(str, tree.problems)))
        if self.definition is not None and self.definition.strip() != (result.definition or ""):
            result = replace(result, definition=self.definition.strip() or None, definition_source="input")
            if not self.replace:  # It is another meaning now.
                result = replace(result, synset=None, babelnet=None)
        return replace(result, kdml=tree.kdml, sememes=list(tree.sememes), status="known", error=None)


class Ruling(Edit, kw_only=True):
    """`accept` keeps the edit for the result's `sense`, counted from 0."""

    action: Literal["accept", "skip", "undo"]
    sense: Number = 0


class Corrections:
    def __init__(self, lexicon: UserLexicon) -> None:
        self.lexicon, self.lists = lexicon, Lists(lexicon.file.with_name(f"{lexicon.file.name}.lists"))
        # One thread, so that two decisions on a row cannot cross.
        self.thread = ThreadPoolExecutor(1, "sfcw-corrections")

    def keep(self, result: Prediction, edit: Edit) -> Change:
        """Saves the sense that a result describes, as edited. One of the user's own senses is always replaced."""
        edited = edit.applied_to(result)
        replaced = None
        if result.origin == "checked":
            own = self.lexicon.senses(result.word)
            replaced = next((s.id for s in own if (s.kdml, s.definition) == (result.kdml, result.definition)), None)
        elif edit.replace:
            replaced = replaced_name(result) if result.synset or result.kdml else None
        return self.lexicon.add(
            result.word or "",
            edit.kdml,
            edited.definition,
            pos=result.pos,
            lang=result.lang,
            synset=edited.synset,
            replaces=replaced,
            predicted=result.kdml,
            confidence=result.confidence,
        )

    def open_list(self, list_id: int) -> KeptList:
        """A row whose sense has since been taken out of the lexicon is undecided again."""
        kept, standing = self.lists.get(list_id), self._standing()
        return replace(kept, decisions={n: each for n, each in kept.decisions.items() if each.change in standing})

    def rule(self, list_id: int, number: int, ruling: Ruling) -> Decision | None:
        line, earlier = self.lists.row(list_id, number)
        result = _in_sense(msgspec.json.decode(line, type=Prediction), ruling.sense)
        # A tree that is refused must not cost the earlier one.
        edited = ruling.applied_to(result) if ruling.action == "accept" else None
        if earlier and earlier.change and earlier.change in self._standing():
            self.lexicon.undo(earlier.change)
        decision = Decision("skipped") if ruling.action == "skip" else None
        if edited:
            decision = self._accept(result, edited, ruling)
        self.lists.decide(list_id, number, decision)
        return decision

    def _accept(self, result: Prediction, edited: Prediction, ruling: Ruling) -> Decision:
        is_same = (edited.kdml, edited.definition) == (result.kdml, result.definition)
        if is_same and result.origin in ("annotated", "checked"):
            return Decision("accepted", edited.to_json(), ruling.sense)
        change = self.keep(result, ruling)
        checked = replace(
            edited, origin="checked", confidence=1.0, ranking=[], alternatives=[], senses=[], central=None
        )
        return Decision("accepted" if is_same else "edited", checked.to_json(), ruling.sense, change.id)

    def _standing(self) -> set[str | None]:
        """The changes whose senses the lexicon still has, and None for a decision that made no change."""
        log = self.lexicon.log()
        senses = senses_after(log)
        return {None, *(change.id for change in in_force(log) if change.sense and change.sense.id in senses)}


def _in_sense(result: Prediction, sense: int) -> Prediction:
    if not sense:
        return result
    if sense >= len(result.senses):
        raise InputError(f"the row has no sense {sense}")
    facts = {name: value for name, value in asdict(result.senses[sense]).items() if name != "chance"}
    return replace(result, babelnet=None, **facts)


async def with_corrections(request: Request, work: Callable[[Corrections], T]) -> T:
    corrections: Corrections | None = request.app.state.corrections
    if corrections is None:
        raise HTTPException(409, "this service keeps no lexicon; start it with --lexicon FILE")
    with engine_of(request).place_in_queue():
        return await asyncio.get_running_loop().run_in_executor(corrections.thread, work, corrections)
