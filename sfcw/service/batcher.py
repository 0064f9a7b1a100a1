"""The scorer's one thread. Rows that arrive while it is busy are scored together next."""

import asyncio
import time
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple, TypeVar

from sfcw.prediction import Prediction
from sfcw.predictor import Item
from sfcw.service.monitoring import Metrics
from sfcw.service.variants import Variant

BATCH_ROWS = 64
"""Enough to share a batch's fixed cost, and few enough that nobody waits long behind it."""

_PAUSE_SHARE, _LONGEST_PAUSE = 0.06, 0.005
"""The wait for a batch to fill is this share of the last batch's time, and at most so many seconds."""

T = TypeVar("T")


class _Job(NamedTuple):
    variant: Variant
    rows: Sequence[Item]
    answer: asyncio.Future[list[Prediction]]


class Batcher:
    def __init__(self, metrics: Metrics) -> None:
        self._metrics = metrics
        self._thread = ThreadPoolExecutor(1, "sfcw-scorer")
        self._waiting: deque[_Job] = deque()
        self._worker: asyncio.Task[None] | None = None

    async def score(self, variant: Variant, rows: Sequence[Item]) -> list[Prediction]:
        """A long request joins the back of the queue again after each batch, so that short ones get their turn."""
        predictions = []
        for start in range(0, len(rows), BATCH_ROWS):
            job = _Job(variant, rows[start : start + BATCH_ROWS], asyncio.get_running_loop().create_future())
            self._waiting.append(job)
            if self._worker is None or self._worker.done():
                self._worker = asyncio.create_task(self._work())
            predictions += await job.answer
        return predictions

    async def run(self, work: Callable[[], T]) -> T:
        """For any work that uses a scorer, since scorers need not be safe for threads."""
        return await asyncio.get_running_loop().run_in_executor(self._thread, work)

    async def _work(self) -> None:
        while self._waiting:
            started = time.perf_counter()
            await self._answer(self._next_batch())
            if 0 < sum(len(job.rows) for job in self._waiting) < BATCH_ROWS:
                # Those just answered often ask again at once, and one large batch is cheaper than two small ones.
                await asyncio.sleep(min(_PAUSE_SHARE * (time.perf_counter() - started), _LONGEST_PAUSE))

    def _next_batch(self) -> list[_Job]:
        """The oldest job, and those of the same variant that fit beside it."""
        batch = [self._waiting.popleft()]
        room = BATCH_ROWS - len(batch[0].rows)
        others = deque[_Job]()
        for job in self._waiting:
            if job.variant == batch[0].variant and len(job.rows) <= room:
                batch.append(job)
                room -= len(job.rows)
            else:
                others.append(job)
        self._waiting = others
        return batch

    async def _answer(self, batch: Sequence[_Job]) -> None:
        predictor, explain = batch[0].variant
        rows = [row for job in batch for row in job.rows]
        self._metrics.batch_rows.observe(len(rows))
        try:
            predictions = iter(await self.run(lambda: predictor.score(rows, explain=explain)))
        except Exception as error:
            if len(batch) > 1:
                # One request's failure must not become its neighbours'.
                for job in batch:
                    await self._answer([job])
            elif not batch[0].answer.cancelled():
                batch[0].answer.set_exception(error)
            return
        for job in batch:
            own = [next(predictions) for _ in job.rows]
            if not job.answer.cancelled():
                job.answer.set_result(own)
