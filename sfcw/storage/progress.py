"""Progress bars, shown on standard error when that is a terminal."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TypeVar

T = TypeVar("T")
_log = logging.getLogger(__name__)


def progress(items: Iterable[T], title: str, total: int | None = None) -> Iterable[T]:
    from tqdm import tqdm

    return tqdm(items, desc=title, total=total, disable=None, delay=1, leave=False)


@contextmanager
def preparing(title: str) -> Iterator[None]:
    _log.info("Indexing %s; this happens once", title)
    yield
