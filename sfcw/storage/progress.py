"""Progress bars, shown on standard error when that is a terminal."""

import logging
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from operator import length_hint
from pathlib import Path
from typing import TypeVar

from sfcw.storage.folders import indexes_folder

T = TypeVar("T")

# Each index is begun by whoever needs it, so nobody knows ahead how many a run will build. These are a language's
# first new word's, with the default settings; the time of a step gives way to what this machine shows.
_USUAL_STEPS = 17
_USUAL_STEP_SECONDS = 0.8
_USUAL_WEIGHT = 8
"""The usual time counts as so many steps, since the first few are the longest and would mislead."""
_FEW_STEPS = 3
_TICK_SECONDS = 0.25
_log = logging.getLogger(__name__)


def is_terminal() -> bool:
    return sys.stderr is not None and sys.stderr.isatty()


@dataclass
class Step:
    """A download or a build. One that knows its size counts its way through it, as pooch expects of a bar."""

    title: str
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
    """One bar for all the steps of a run. It leaves the screen between them, so that output never meets it."""

    def __init__(self, folder: Path) -> None:
        self.steps: list[Step] = []
        self.is_announced = False
        self._built_before = len(list(folder.glob("*.index")))
        self._finished, self._seconds = 0, 0.0

    @contextmanager
    def taking(self, step: Step, *, is_build: bool) -> Iterator[None]:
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
            self._finished += is_build
            self.steps.remove(step)

    def _steps_to_come(self) -> int:
        """Once one language is ready, only several steps in a row show that another is being prepared."""
        begun = self._finished + 1
        is_another = self._built_before >= _USUAL_STEPS and begun >= _FEW_STEPS
        return max(_USUAL_STEPS - begun - (0 if is_another else self._built_before), 0)

    def _paint(self, first: Step, ended: threading.Event) -> None:
        from tqdm import tqdm

        if not self._seconds and ended.wait(_TICK_SECONDS):
            return
        with tqdm(total=1, leave=False, delay=1e-9, mininterval=0, bar_format="Preparing |{bar:20}| {desc}") as bar:
            while not ended.is_set():
                step, spent = [first, *self.steps][-1], self._seconds + time.monotonic() - first.began
                usual = (self._seconds + _USUAL_WEIGHT * _USUAL_STEP_SECONDS) / (self._finished + _USUAL_WEIGHT)
                left = step.seconds_left(usual) + usual * self._steps_to_come()
                bar.set_description_str(f"about {tqdm.format_interval(left + 1)} left: {step.title}", refresh=False)
                bar.miniters = 0
                bar.update(max(spent / (spent + left) - bar.n, 0))
                ended.wait(_TICK_SECONDS)


_preparation = cache(_Preparation)


@contextmanager
def preparing(title: str, *, announce: bool = True) -> Iterator[Step]:
    """Work that is done once and kept. However many steps a run takes, it says so once and shows one bar."""
    preparation = _preparation(indexes_folder())
    if announce and not preparation.is_announced:
        preparation.is_announced = True
        _log.info("Indexing %s, and whatever else this run needs; this happens once", title)
    with preparation.taking(step := Step(title), is_build=announce):
        yield step


def progress(items: Iterable[T], title: str, total: int | None = None) -> Iterable[T]:
    """A bar of its own, unless it is part of preparing."""
    if _preparation(indexes_folder()).steps:
        return _counted(items, Step(title, total or length_hint(items)))
    from tqdm import tqdm

    return tqdm(items, desc=title, total=total, disable=None, delay=1, leave=False)


def _counted(items: Iterable[T], step: Step) -> Iterator[T]:
    steps = _preparation(indexes_folder()).steps
    steps.append(step)
    try:
        for item in items:
            yield item
            step.update(1)
    finally:
        steps.remove(step)
