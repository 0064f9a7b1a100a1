"""Indexes and caches are large and hold no cycles. Walking them as often as Python likes doubles a run's time."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_garbage_rarely() -> None:
    """For a process that is sfcw's own."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # nor need they be taken apart at exit, which costs a second


@contextmanager
def collection_paused() -> Iterator[None]:
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()
