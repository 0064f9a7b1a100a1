"""What a worker is asked to do, which is the same in this process, in a pool and on a cluster."""

import os
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import Future
from typing import NamedTuple, Protocol, TypeVar

import msgspec

from sfcw.prediction import Prediction
from sfcw.predictor import Item, Predictor
from sfcw.settings.options import Options

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

Work = Callable[[Predictor], T]
"""The work on one chunk, given the worker's own predictor. Both it and its result are pickled."""


class Pending(Protocol[T_co]):
    def done(self) -> bool: ...

    def result(self) -> T_co: ...


class Workers(Protocol):
    @property
    def capacity(self) -> int:
        """How many chunks to have under way."""

    def submit(self, work: Work[T]) -> Pending[T]: ...


class Scored(NamedTuple):
    results: bytes | list[Prediction]
    """As JSON Lines, unless a stage is still to come."""
    seconds: float


def score_chunk(items: Sequence[Item], predictor: Predictor, *, as_lines: bool) -> Scored:
    started = time.perf_counter()
    results = predictor.score(items)
    return Scored(json_lines(results) if as_lines else results, time.perf_counter() - started)


def json_lines(results: bytes | list[Prediction]) -> bytes:
    return results if isinstance(results, bytes) else msgspec.json.Encoder().encode_lines(results)


def become_worker() -> None:
    """Keeps this process to one core. It must come before numpy or ONNX is loaded."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


def exit_with_parent(wait_for_its_end: Callable[[], object]) -> None:
    """A parent that is killed cannot stop its children, so each watches it from a thread."""

    def watch() -> None:
        wait_for_its_end()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def worker_predictor(options: Options) -> Predictor:
    predictor = Predictor(options)
    predictor.knowledge.follows_changes = False
    return predictor


class InProcess:
    capacity = 1

    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor

    def submit(self, work: Work[T]) -> Pending[T]:
        return finished(work(self._predictor))


def finished(result: T) -> Pending[T]:
    future: Future[T] = Future()
    future.set_result(result)
    return future
