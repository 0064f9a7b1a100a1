"""Turns what a user decides on the page into changes to their lexicon."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, TypeVar

import msgspec
from fastapi import HTTPException, Request
from msgspec.structs import asdict, replace

from sfcw.errors import InputError
from sfcw.lexicon.changes import Change
from sfcw.lexicon.checking import check_tree
from sfcw.lexicon.user import UserLexicon
from sfcw.prediction import Prediction
from sfcw.service.engine import engine_of
from sfcw.service.lists import Decision, KeptList, Lists, Number

T = TypeVar("T")


class Ruling(msgspec.Struct, forbid_unknown_fields=True):
    """`accept` keeps `kdml` for the result's `sense`, counted from 0. `replace` puts it in an annotation's place."""

    action: Literal["accept", "skip", "undo"]
    kdml: str = ""
    sense: Number = 0
    replace: bool = False


class Desk:
    def __init__(self, lexicon: UserLexicon) -> None:
        self.lexicon, self.lists = lexicon, Lists(lexicon.file.with_name(f"{lexicon.file.name}.lists"))
        # One thread, so that two decisions on a row cannot cross.
        self.thread = ThreadPoolExecutor(1, "sfcw-desk")

    def keep(self, result: Prediction, kdml: str, *, in_place: bool) -> Change:
        """Saves a tree for the sense that a result describes. One of the user's own senses is always replaced."""
        replaced = None
        if result.origin == "checked":
            own = self.lexicon.senses(result.word)
            replaced = next((s.id for s in own if (s.kdml, s.definition) == (result.kdml, result.definition)), None)
        elif in_place:
            replaced = result.synset or result.kdml
        return self.lexicon.add(
            result.word or "",
            kdml,
            result.definition,
            pos=result.pos,
            lang=result.lang,
            synset=result.synset,
            replaces=replaced,
            predicted=result.kdml,
            confidence=result.confidence,
        )

    def open_list(self, list_id: int) -> KeptList:
        """A row whose sense has since been taken out of the lexicon is undecided again."""
        kept, standing = self.lists.get(list_id), self._standing()
        return replace(kept, decisions={n: each for n, each in kept.decisions.items() if each.saved in standing})

    def rule(self, list_id: int, number: int, ruling: Ruling) -> Decision | None:
        line, earlier = self.lists.row(list_id, number)
        decision = Decision("skipped") if ruling.action == "skip" else None
        if ruling.action == "accept" and (problems := check_tree(ruling.kdml).problems):
            raise InputError("; ".join(map(str, problems)))
        if earlier and earlier.change and earlier.saved in self._standing():
            self.lexicon.undo(earlier.change)
        if ruling.action == "accept":
            decision = self._accept(msgspec.json.decode(line, type=Prediction), ruling)
        self.lists.decide(list_id, number, decision)
        return decision

    def _accept(self, result: Prediction, ruling: Ruling) -> Decision:
        if ruling.sense:
            if ruling.sense >= len(result.senses):
                raise InputError(f"the row has no sense {ruling.sense}")
            result = replace(result, babelnet=None, **asdict(result.senses[ruling.sense]))
        tree = check_tree(ruling.kdml)
        decision = Decision("accepted" if tree.kdml == result.kdml else "edited", sense=ruling.sense)
        if decision.outcome == "edited" or result.origin not in ("annotated", "checked"):
            change = self.keep(result, tree.kdml, in_place=ruling.replace)
            decision.change, decision.saved = change.id, change.sense.id if change.sense else None
            result = replace(result, origin="checked", kdml=tree.kdml, sememes=list(tree.sememes), confidence=1.0)
            result = replace(result, ranking=[], alternatives=[], senses=[], central=None)
        decision.line = replace(result, status="known", error=None).to_json()
        return decision

    def _standing(self) -> set[str | None]:
        return {None, *(sense.id for sense in self.lexicon.senses())}


async def at_desk(request: Request, work: Callable[[Desk], T]) -> T:
    desk: Desk | None = request.app.state.desk
    if desk is None:
        raise HTTPException(409, "this service keeps no lexicon; start it with --lexicon FILE")
    with engine_of(request).place_in_queue():
        return await asyncio.get_running_loop().run_in_executor(desk.thread, work, desk)
