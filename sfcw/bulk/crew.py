"""Opens the workers that a run asked for, keeps them busy, and gives back their results in order."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import TypeVar

from sfcw.bulk.work import InProcess, Pending, T, Workers
from sfcw.errors import DataError, UsageError
from sfcw.predictor import Predictor

Chunk = TypeVar("Chunk")


@dataclass(frozen=True)
class Crew:
    """Who does a run's work: so many processes, or a cluster. With neither, the size of the job decides."""

    workers: int | None = None
    scheduler: str | None = None

    def __post_init__(self) -> None:
        if self.workers is not None and self.workers < 1:
            raise UsageError("--workers must be at least 1")
        if self.workers and self.scheduler:
            raise UsageError("give --workers or --scheduler, not both: a cluster has its own workers")

    @contextmanager
    def open(self, predictor: Predictor, worthwhile: int, prepare: Callable[[], object]) -> Iterator[Workers]:
        """`worthwhile` is how many processes the job is large enough for.

        `prepare` builds the indexes here, with every core and a progress bar, and not in one worker while others wait.
        """
        with fixed_lexicon(predictor):
            if self.scheduler:
                try:
                    from sfcw.bulk.cluster import open_cluster
                except ImportError as error:
                    raise UsageError(f"--scheduler needs Dask ({error}); install sfcw[cluster]") from None
                prepare()
                _fetch_sources(predictor)
                with open_cluster(predictor.options, self.scheduler) as cluster:
                    yield cluster
            elif (size := self.workers or min(worthwhile, cores())) > 1:
                from sfcw.bulk.pool import open_pool

                with open_pool(predictor.options, size) as pool:
                    prepare()
                    yield pool
            else:
                yield InProcess(predictor)


def _fetch_sources(predictor: Predictor) -> None:
    """A cluster is sent the downloads, which an index here may have outlived. Failing that, workers fetch their own."""
    for source in (*predictor.thesauri.opened, *predictor.knowledge.opened):
        with suppress(DataError):
            source.file(offline=predictor.options.offline)


def in_order(
    workers: Workers, chunks: Iterable[Chunk], start: Callable[[Chunk], Pending[T]]
) -> Iterator[tuple[Chunk, T]]:
    """Each chunk with its result. No more are read than the workers can have under way."""
    under_way: deque[tuple[Chunk, Pending[T]]] = deque()
    for chunk in chunks:
        under_way.append((chunk, start(chunk)))
        capacity = workers.capacity
        while under_way and (len(under_way) >= capacity or under_way[0][1].done()):
            oldest, pending = under_way.popleft()
            yield oldest, pending.result()
    for oldest, pending in under_way:
        yield oldest, pending.result()


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def fixed_lexicon(predictor: Predictor) -> Iterator[None]:
    """A run answers from the user's lexicon as it was at the start."""
    predictor.knowledge.refresh()
    before = predictor.knowledge.follows_changes
    predictor.knowledge.follows_changes = False
    try:
        yield
    finally:
        predictor.knowledge.follows_changes = before
