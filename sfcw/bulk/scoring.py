"""The work on one chunk of rows, which is the same in this process, in a pool and on a cluster."""

import atexit
import gc
import os
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from typing import Any, NamedTuple, Protocol

import msgspec

from sfcw.fields import Backend, FieldKind, Query
from sfcw.predictor import Predictor, Prefetched
from sfcw.settings.options import THESAURI_OR_NONE, Options

Item = Mapping[str, Any] | Prefetched


class Scored(NamedTuple):
    lines: bytes
    seconds: float


class Pending(Protocol):
    def done(self) -> bool: ...

    def result(self) -> Scored: ...


class Workers(Protocol):
    @property
    def capacity(self) -> int:
        """How many chunks to have under way."""

    def submit(self, items: Sequence[Item]) -> Pending: ...


def collect_garbage_rarely() -> None:
    """Indexes and caches are large and hold no cycles. Walking them as often as Python likes doubles a run's time."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # nor need they be taken apart at exit, which costs a second


def become_worker() -> None:
    """Keeps this process to one core. It must come before numpy, ONNX or LightGBM is loaded."""
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
    collect_garbage_rarely()


def score(predictor: Predictor, items: Sequence[Item]) -> Scored:
    started = time.perf_counter()
    lines = msgspec.json.Encoder().encode_lines(predictor.predict_many(items, review=False))
    return Scored(lines, time.perf_counter() - started)


class InProcess:
    capacity = 1

    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor

    def submit(self, items: Sequence[Item]) -> Pending:
        future: Future[Scored] = Future()
        future.set_result(score(self._predictor, items))
        return future


class WorkersPredictor(Predictor):
    """Only the coordinating process asks a provider, so a worker needs no key, preset, recording or reply cache."""

    def __init__(self, options: Options) -> None:
        super().__init__(options, replay=None, prompt=None, prompts_out=None, review=False, max_calls=0)

    def _backend_named(self, name: str) -> Backend:
        return super()._backend_named(name) if name in THESAURI_OR_NONE else _AlreadyAsked()


class _AlreadyAsked:
    kinds: tuple[FieldKind, ...] = ()

    def fields(self, queries: Sequence[Query], kind: FieldKind) -> list[list[str]]:
        return [[] for _ in queries]
