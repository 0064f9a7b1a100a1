"""Takes a request's rows through the queue, the provider and the scorer."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from typing import Any, TypeVar

from fastapi import HTTPException, Request

from sfcw.errors import RowError, UsageError
from sfcw.fields import Query
from sfcw.lookup import Lookup
from sfcw.prediction import Prediction
from sfcw.predictor import Item
from sfcw.service.batcher import Batcher
from sfcw.service.messages import RequestRow
from sfcw.service.monitoring import Metrics
from sfcw.service.variants import Variant, Variants
from sfcw.text.asking import with_choices
from sfcw.text.words import TaggedWords

T = TypeVar("T")


class Engine:
    def __init__(self, variants: Variants, queue_depth: int, metrics: Metrics) -> None:
        self.variants, self.metrics, self._depth = variants, metrics, queue_depth
        self._batcher = Batcher(metrics)
        # Each request that the queue admits can have a thread, so none waits behind another's slow call.
        self._askers = ThreadPoolExecutor(queue_depth, "sfcw-provider")
        self._queued: Counter[str] = Counter()

    @contextmanager
    def place_in_queue(self, *, asks_provider: bool = False) -> Iterator[None]:
        queue = "provider" if asks_provider else "local"
        if self._queued[queue] >= self._depth:
            raise HTTPException(429, f"{self._depth} requests are in progress; try again soon", {"Retry-After": "1"})
        self._queued[queue] += 1
        try:
            with self.metrics.queued.labels(queue).track_inprogress():
                yield
        finally:
            self._queued[queue] -= 1

    async def predict_one(self, variant: Variant, row: RequestRow) -> Prediction:
        """Raises `RowError` for a bad row. One that is malformed is refused before it is queued."""
        Query.from_row(row)
        with self.place_in_queue(asks_provider=variant.asks_provider):
            (prediction,) = await self.predict(variant, [row])
        was_admitted = prediction.lang is not None
        if not was_admitted:
            raise RowError(prediction.error)
        return prediction

    async def predict(self, variant: Variant, rows: Sequence[Any]) -> list[Prediction]:
        """The caller must hold a place in the queue. The rows need not be valid, since the predictor checks them."""
        predictor, loop = variant.predictor, asyncio.get_running_loop()

        def score(items: list[Item]) -> list[Prediction]:
            return asyncio.run_coroutine_threadsafe(self._batcher.score(variant, items), loop).result()

        if predictor.may_wait(rows):
            whole = partial(predictor.predict_many, rows, explain=variant.explain, score=score)
            predictions = await loop.run_in_executor(self._askers, whole)
        else:
            predictions = await self._batcher.score(variant, rows)
        for prediction in predictions:
            self.metrics.rows.labels(prediction.status).inc()
        return predictions

    async def tag(self, text: str, lang: str | None, *, send_text: bool) -> TaggedWords:
        """The scorer's thread is free while an LLM is waited for."""
        tagger, llm = self.variants.tagger, self.variants.text_llm
        if not send_text:
            return await self.run(partial(tagger.tag, text, lang))
        if not llm:
            raise UsageError("this service sends no text to an LLM; start it with --send-text")
        with self.place_in_queue(asks_provider=True):
            readings = await self._batcher.run(partial(tagger.read_text, text, lang))
            readings = await asyncio.get_running_loop().run_in_executor(self._askers, with_choices, llm, readings)
            return await self._batcher.run(partial(tagger.words, readings))

    async def run(self, work: Callable[[], T]) -> T:
        """Takes a place in the queue, and runs the work on the scorer's thread."""
        with self.place_in_queue():
            return await self.take_turn(work)

    async def take_turn(self, work: Callable[[], T]) -> T:
        """Runs the work on the scorer's thread. The caller must hold a place in the queue."""
        return await self._batcher.run(work)

    async def ask(self, call: Callable[[], T]) -> T:
        """Waits for a provider, and leaves the scorer's thread free."""
        with self.place_in_queue(asks_provider=True):
            return await asyncio.get_running_loop().run_in_executor(self._askers, call)

    async def look_up(self, question: Callable[[Lookup], T]) -> T:
        return await self.run(lambda: question(self.variants.lookup))


def engine_of(request: Request) -> Engine:
    engine: Engine = request.app.state.engine
    return engine
