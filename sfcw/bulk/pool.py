"""Workers that are processes on this machine."""

import logging
import multiprocessing
import os
import signal
import sys
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import contextmanager

from sfcw.bulk.work import Pending, T, Work, Workers, become_worker, exit_with_parent, worker_predictor
from sfcw.errors import SfcwError
from sfcw.predictor import Predictor
from sfcw.settings.options import Options
from sfcw.storage.garbage import collect_garbage_rarely

_MOST_ON_WINDOWS = 61

_predictor: Predictor
"""A worker process's own."""


@contextmanager
def open_pool(options: Options, size: int) -> Iterator[Workers]:
    if sys.platform == "win32":
        size = min(size, _MOST_ON_WINDOWS)
    # Not forked: the threads of ONNX and OpenMP do not survive that.
    executor = ProcessPoolExecutor(size, multiprocessing.get_context("spawn"), _start_worker, (options.for_scoring(),))
    try:
        # A process starts with its first task, and can import while this one opens the indexes.
        with _ctrl_c_held():
            for _ in range(size):
                executor.submit(os.getpid)
        yield _Pool(executor, size)
    except BrokenExecutor:
        raise SfcwError("a worker died, perhaps for lack of memory; run this again with fewer --workers") from None
    finally:
        executor.shutdown(cancel_futures=True)


class _Pool:
    def __init__(self, executor: ProcessPoolExecutor, size: int) -> None:
        self._executor, self.capacity = executor, 2 * size

    def submit(self, work: Work[T]) -> Pending[T]:
        with _ctrl_c_held():  # any task may start a process
            return self._executor.submit(_do, work)


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A process that starts meanwhile inherits the mask, so Ctrl-C cannot break into its imports."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker(options: Options) -> None:
    global _predictor
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    become_worker()
    collect_garbage_rarely()
    if parent := multiprocessing.parent_process():
        exit_with_parent(parent.join)
    # The coordinating process opens the same things, and has given their warnings already.
    logging.getLogger("sfcw").setLevel(logging.ERROR)
    _predictor = worker_predictor(options)


def _do(work: Work[T]) -> T:
    return work(_predictor)
