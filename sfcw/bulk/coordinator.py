"""Hands rows to workers a chunk at a time, and gives back their results in order.

Every call to a provider is made here, so the reply cache, the keys and the limit on calls are in one place.
"""

import logging
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Sequence
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from functools import partial
from itertools import chain, islice, repeat
from typing import NamedTuple

from sfcw.bulk.crew import Crew, cores, fixed_lexicon, in_order
from sfcw.bulk.tally import OUTCOMES, Outcome
from sfcw.bulk.work import Pending, Scored, Workers, finished, json_lines, score_chunk
from sfcw.errors import RowError
from sfcw.prediction import Prediction
from sfcw.predictor import Item, Predictor
from sfcw.query import Query, failed_row
from sfcw.tables import Row

ROWS_PER_WORKER = 1000
"""A process is worth starting only for this many rows."""

# A crash loses the chunks under way, which are two for each worker.
_CHUNK_SECONDS = 1
_SMALLEST_CHUNK, _LARGEST_CHUNK = 8, 1024
_SCORED_AT_ONCE = 128
"""The default scorer is much less efficient on fewer rows, so a chunk may take some seconds to have so many."""
_CALLS_PER_SLOT = 8
_MOST_THREADS = 64
_ERRORS_SHOWN = 20
_log = logging.getLogger(__name__)

Task = tuple[Row, bytes | None]
"""A row, with the result that an earlier run left if that can be kept."""


class Written(NamedTuple):
    lines: bytes
    outcomes: list[Outcome]


class Coordinator:
    def __init__(self, predictor: Predictor, workers: int | None = None, scheduler: str | None = None) -> None:
        self._predictor, self._crew = predictor, Crew(workers, scheduler)
        self._chunk_size = _SMALLEST_CHUNK
        self._errors = 0

    def results(self, rows: Iterable[Row], earlier: Iterable[bytes | None] = ()) -> Generator[Written, None, None]:
        tasks: Iterator[Task] = zip(rows, chain(earlier, repeat(None)), strict=False)
        with fixed_lexicon(self._predictor):
            # No worker is started, and no model loaded, for as long as this machine has answered every row before.
            # The first chunk is small, because most runs that have a new row begin with one.
            size = _SMALLEST_CHUNK
            while chunk := list(islice(tasks, size)):
                if (answers := self._predictor.recall(_items(chunk))) is None:
                    yield from self._scored(chain(chunk, tasks))
                else:
                    yield self._collect(chunk, answers)
                size = _LARGEST_CHUNK

    def _scored(self, tasks: Iterator[Task]) -> Iterator[Written]:
        first = list(islice(tasks, ROWS_PER_WORKER * cores()))
        crew = self._crew.open(self._predictor, len(first) // ROWS_PER_WORKER, partial(self._prepare, first))
        with crew as workers, _threads() as threads:
            if workers.capacity > 1 and not self._crew.scheduler:
                self._chunk_size = _SCORED_AT_ONCE
            chunks = self._chunks(chain(first, tasks), workers.capacity)
            for chunk, scored in in_order(workers, chunks, lambda chunk: self._start(_items(chunk), workers, threads)):
                self._resize_chunks(sum(kept is None for _, kept in chunk), scored.seconds)
                yield self._collect(chunk, scored.results)

    def rehearse(self, rows: Iterable[Row]) -> None:
        """Does as much as a dry run needs to count its calls: only a review depends on the scores."""
        if self._predictor.options.review:
            deque(self.results(rows), maxlen=0)
        else:
            for chunk in self._chunks((row, None) for row in rows):
                self._predictor.prefetch(_items(chunk))

    def _start(self, items: list[Item], workers: Workers, threads: Executor) -> Pending[Scored]:
        """A chunk that may wait on a network goes through the stages here, and visits a worker to be scored."""
        if not self._predictor.may_wait(items):
            return workers.submit(partial(score_chunk, items, as_lines=True))
        seconds: list[float] = []

        def score(gathered: list[Item]) -> list[Prediction]:
            results, taken = workers.submit(partial(score_chunk, gathered, as_lines=False)).result()
            assert isinstance(results, list)
            seconds.append(taken)
            return results

        def predict() -> Scored:
            return Scored(self._predictor.predict_many(items, score=score), sum(seconds))

        # One chunk at a time needs no thread, and a dry run writes its prompts in the order of the rows.
        if workers.capacity == 1 or self._predictor.options.dry_run:
            return finished(predict())
        return threads.submit(predict)

    def _prepare(self, tasks: Sequence[Task]) -> None:
        contexts: dict[str, bool] = {}
        for row, _ in tasks:
            with suppress(RowError):
                query = Query.from_row(row.values, self._predictor.options.lang)
                contexts[query.lang] = contexts.get(query.lang) or bool(query.context)
        for lang, has_contexts in contexts.items():
            self._predictor.prepare(lang, contexts=has_contexts)

    def _chunks(self, tasks: Iterator[Task], capacity: int = 1) -> Iterator[list[Task]]:
        """`capacity` is how many chunks are under way at once."""
        ahead: deque[Task] = deque()
        while True:
            horizon = max(capacity * self._chunk_size, _LARGEST_CHUNK)
            ahead.extend(islice(tasks, max(horizon - len(ahead), 0)))
            if not ahead:
                return
            chunk: list[Task] = []
            wanted = self._rows_wanted(len(ahead) // capacity)
            while ahead and wanted and len(chunk) < _LARGEST_CHUNK:
                chunk.append(task := ahead.popleft())
                wanted -= task[1] is None
            yield chunk

    def _rows_wanted(self, share_of_rest: int) -> int:
        options = self._predictor.options
        if options.provider or options.review:
            # Replies are cached as they come, so a chunk that keeps the provider busy risks nothing by being slow.
            return _CALLS_PER_SLOT * options.concurrency
        # Chunks shrink towards the end of a run, so that no worker waits long for another's last one.
        return min(self._chunk_size, _in_whole_batches(share_of_rest))

    def _resize_chunks(self, scored: int, seconds: float) -> None:
        """Chunks grow by steps, since a stretch of known words says little of the rows that follow."""
        if scored:
            fitting = min(int(scored * _CHUNK_SECONDS / max(seconds, 1e-6)), 4 * self._chunk_size)
            if fitting >= _SCORED_AT_ONCE // 4:
                fitting = _in_whole_batches(fitting)
            self._chunk_size = max(_SMALLEST_CHUNK, min(fitting, _LARGEST_CHUNK))

    def _collect(self, chunk: Sequence[Task], results: bytes | list[Prediction]) -> Written:
        lines = json_lines(results)
        if any(kept for _, kept in chunk):
            new = iter(lines.splitlines(keepends=True))
            lines = b"".join(kept or next(new) for _, kept in chunk)
        outcomes = OUTCOMES.decode_lines(lines)
        for (row, _), outcome in zip(chunk, outcomes, strict=True):
            if outcome.error and not self._predictor.options.dry_run:
                self._report(row, outcome.error)
        return Written(lines, outcomes)

    def _report(self, row: Row, error: str) -> None:
        """The place goes to the log alone: it depends on how the file was saved, and a result must not."""
        self._errors += 1
        if self._errors <= _ERRORS_SHOWN:
            is_nameless = row.values and not row.problem and {"word", "synset", "babelnet"}.isdisjoint(row.values)
            hint = "; if its column has another name, use --column word=NAME" if is_nameless else ""
            _log.warning("%s: %s%s", row.place, error, hint)
        elif self._errors == _ERRORS_SHOWN + 1:
            _log.warning("Further errors are in the results only")


def _in_whole_batches(rows: int) -> int:
    return max(rows // _SCORED_AT_ONCE, 1) * _SCORED_AT_ONCE


def _items(chunk: Sequence[Task]) -> list[Item]:
    return [failed_row(row.values, row.problem) if row.problem else row.values for row, kept in chunk if kept is None]


@contextmanager
def _threads() -> Iterator[Executor]:
    """On Ctrl-C the threads are not waited for, since their calls are about to be dropped."""
    threads = ThreadPoolExecutor(_MOST_THREADS, "sfcw-chunk")
    try:
        yield threads
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
