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
        self.lexicon, self.lists = lexicon, Lists(lexicon.file.with_name(f"{lexicon.file.name}.lists"))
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
        key, standing = word_key(word), in_force(self.lexicon.log())
        senses = ((each, each.sense) for each in reversed(standing) if each.sense)
        last = next((each for each, sense in senses if word_key(sense.word) == key or sense.synset == synset), None)
        words = {word_key(each.sense.word) for each in standing if last and each.id == last.id and each.sense}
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
