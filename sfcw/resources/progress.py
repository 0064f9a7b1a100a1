"""Progress bars, shown on standard error when that is a terminal."""

import logging
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from operator import length_hint
from typing import TypeVar

from sfcw.resources.catalogue import Resource
from sfcw.storage.folders import indexes_folder

T = TypeVar("T")

_TICK_SECONDS = 0.25
_log = logging.getLogger(__name__)


def is_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


@dataclass
class Step:
    """A download or a build. `total`, `update`, `reset` and `close` are what pooch expects of a progress bar."""

    title: str
    resource: str = ""
    total: int | None = None
    done: int = 0
    began: float = field(default_factory=time.monotonic)

    def update(self, amount: int) -> None:
        self.done += amount

    def reset(self) -> None:
        self.done = 0

    def close(self) -> None:
        self.total = None

    def seconds_left(self, usual: float) -> float:
        spent = time.monotonic() - self.began
        if self.total and self.done:
            return spent * max(self.total - self.done, 0) / self.done
        return max(usual - spent, spent / 4)


class _Preparation:
    """One bar for all the steps of a run. It is erased between them, so that it does not mix with output."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.expected: list[Resource] = []
        self.announced: set[object] = set()
        self._seconds = 0.0

    @contextmanager
    def taking(self, step: Step) -> Iterator[None]:
        self.steps.append(step)
        ended = threading.Event()
        painter = threading.Thread(target=self._paint, args=[step, ended], daemon=True)
        if is_shown := step is self.steps[0] and is_terminal():
            painter.start()
        try:
            yield
        finally:
            ended.set()
            if is_shown:
                painter.join()
                self._seconds += time.monotonic() - step.began
            self.steps.remove(step)

    def _seconds_left(self, step: Step) -> float:
        """For this step, and for each index that the resources being opened need and that is not yet built."""
        usual = {needed.name: needed.seconds for each in self.expected for needed in each.with_needs()}
        own = step.seconds_left(usual.pop(step.resource, 1))
        return own + sum(seconds for name, seconds in usual.items() if not was_built(name))

    def _paint(self, first: Step, ended: threading.Event) -> None:
        from tqdm import tqdm

        if not self._seconds and ended.wait(_TICK_SECONDS):
            return
        with tqdm(total=1, leave=False, delay=1e-9, mininterval=0, bar_format="Preparing |{bar:20}| {desc}") as bar:
            while not ended.is_set():
                step = [first, *self.steps][-1]
                spent = self._seconds + time.monotonic() - first.began
                left = self._seconds_left(step)
                bar.set_description_str(f"about {tqdm.format_interval(left + 1)} left: {step.title}", refresh=False)
                bar.miniters = 0
                bar.update(max(spent / (spent + left) - bar.n, 0))
                ended.wait(_TICK_SECONDS)


_preparation = _Preparation()


def was_built(resource: str) -> bool:
    """Whether there is an index of this kind, though perhaps of other sources."""
    return any(indexes_folder().glob(f"{resource}-*.index"))


@contextmanager
def expecting(resource: Resource) -> Iterator[None]:
    """Counts all that the resource needs towards the time left."""
    _preparation.expected.append(resource)
    try:
        yield
    finally:
        _preparation.expected.remove(resource)


@contextmanager
def preparing(title: str, resource: str = "", *, announce: bool = True) -> Iterator[Step]:
    """Work that is done once and kept. However many steps a run takes, it says so once and shows one bar."""
    if announce and indexes_folder() not in _preparation.announced:
        _preparation.announced.add(indexes_folder())
        _log.info("Indexing %s, and whatever else this run needs; this happens once", title)
    with _preparation.taking(step := Step(title, resource)):
        yield step


@contextmanager
def fetching(what: str) -> Iterator[Step]:
    """Says what is being waited for: in the bar, or where there is none, in the log."""
    if not is_terminal():
        _log.info("Fetching %s", what)
    with preparing(f"fetching {what}", announce=False) as step:
        yield step


def progress(items: Iterable[T], title: str, total: int | None = None) -> Iterable[T]:
    """A bar of its own, unless it is part of preparing."""
    if _preparation.steps:
        return _counted(items, Step(title, total=total or length_hint(items)))
    from tqdm import tqdm

    return tqdm(items, desc=title, total=total, disable=None, delay=1, leave=False)


def _counted(items: Iterable[T], step: Step) -> Iterator[T]:
    steps = _preparation.steps
    steps.append(step)
    try:
        for item in items:
            yield item
            step.update(1)
    finally:
        steps.remove(step)
