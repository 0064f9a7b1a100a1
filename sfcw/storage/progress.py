"""Progress bars, shown on standard error when that is a terminal."""

from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def progress(items: Iterable[T], title: str, total: int | None = None) -> Iterable[T]:
    from tqdm import tqdm

    return tqdm(items, desc=title, total=total, disable=None, delay=1, leave=False)
