"""The user's lexicon and lists as the service holds them, and changes to one word."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from fastapi import HTTPException, Request

from sfcw.corrections.user import UserLexicon
from sfcw.errors import ConflictError, SfcwError
from sfcw.languages import word_key
from sfcw.lexicon.changes import Change, in_force
from sfcw.lexicon.correcting import Edit, own_sense, propose
from sfcw.prediction import Prediction
from sfcw.service.decisions import Decisions
from sfcw.service.engine import engine_of
from sfcw.service.lists import Lists

T = TypeVar("T")


class Corrections:
    def __init__(self, lexicon: UserLexicon) -> None:
        self.lexicon = lexicon
        self.lists = Lists(lexicon.file.with_name(f"{lexicon.file.name}.lists"))
        self.decisions = Decisions(lexicon, self.lists)
        # One thread, so that two tabs cannot be given the same row.
        self.thread = ThreadPoolExecutor(1, "sfcw-corrections")

    def keep(self, result: Prediction, edit: Edit) -> Change:
        with self.lexicon.changing() as draft:
            proposal = propose(result, edit, draft, self.lexicon.checked)
            return draft.add(*proposal, predicted=result.kdml, confidence=result.confidence)

    def remove(self, result: Prediction) -> Change:
        with self.lexicon.changing() as draft:
            if not (own := own_sense(result, draft)):
                raise ConflictError(f"that sense of {result.word!r} is not in {self.lexicon.file.name}")
            return draft.remove(own)

    def latest(self, word: str, synset: str = "") -> Change | None:
        """The last change to a word or to its synset, unless undoing it would touch other words too."""
        key = word_key(word)
        changes = [(change, change.sense) for change in in_force(self.lexicon.log()) if change.sense]
        own = (change for change, sense in reversed(changes) if word_key(sense.word) == key or sense.synset == synset)
        if not (last := next(own, None)):
            return None
        words = {word_key(sense.word) for change, sense in changes if change.id == last.id}
        return last if len(words) == 1 else None


async def with_corrections(request: Request, work: Callable[[Corrections], T]) -> T:
    corrections: Corrections | None = request.app.state.corrections
    if corrections is None:
        raise HTTPException(409, "this service keeps no lexicon; start it with --lexicon FILE")
    with engine_of(request).place_in_queue():
        try:
            return await asyncio.get_running_loop().run_in_executor(corrections.thread, work, corrections)
        except OSError as error:
            raise SfcwError(f"cannot write {corrections.lexicon.file.name}: {error.strerror}") from None
