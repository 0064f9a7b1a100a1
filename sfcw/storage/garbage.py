"""Holds back Python's garbage collector, which would double a run's time by scanning large caches for cycles."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_garbage_rarely() -> None:
    """It changes the whole process, so only sfcw's own commands and workers call it."""
    gc.set_threshold(3_000_000)  # More objects than the caches hold. A run leaves only a few thousand in cycles.
    atexit.register(gc.freeze)  # Skips the last collection, which takes a second.


@contextmanager
def collection_paused() -> Iterator[None]:
    was_collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_collecting:
            gc.enable()
