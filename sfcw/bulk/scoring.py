"""The work on one chunk of rows, which is the same in this process, in a pool and on a cluster."""

import os
import time
from collections.abc import Sequence
from concurrent.futures import Future
from typing import NamedTuple, Protocol

import msgspec

from sfcw.prediction import Prediction
from sfcw.predictor import Item, Predictor
from sfcw.settings.options import Options
from sfcw.storage.garbage import collect_garbage_rarely


class Scored(NamedTuple):
    results: bytes | list[Prediction]
    """As JSON Lines, unless a stage is still to come."""
    seconds: float


class Pending(Protocol):
    def done(self) -> bool: ...

    def result(self) -> Scored: ...


class Workers(Protocol):
    @property
    def capacity(self) -> int:
        """How many chunks to have under way."""

    def submit(self, items: Sequence[Item], is_last_stage: bool) -> Pending: ...


def become_worker() -> None:
    """Keeps this process to one core. It must come before numpy or ONNX is loaded."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    collect_garbage_rarely()


def worker_predictor(options: Options) -> Predictor:
    predictor = Predictor(options)
    predictor.knowledge.follows_changes = False
    return predictor


def score(predictor: Predictor, items: Sequence[Item], is_last_stage: bool) -> Scored:
    started = time.perf_counter()
    results = predictor.score(items)
    return Scored(as_lines(results) if is_last_stage else results, time.perf_counter() - started)


def as_lines(results: bytes | list[Prediction]) -> bytes:
    return results if isinstance(results, bytes) else msgspec.json.Encoder().encode_lines(results)


class InProcess:
    capacity = 1

    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor

    def submit(self, items: Sequence[Item], is_last_stage: bool) -> Pending:
        return finished(score(self._predictor, items, is_last_stage))


def finished(scored: Scored) -> Pending:
    future: Future[Scored] = Future()
    future.set_result(scored)
    return future
