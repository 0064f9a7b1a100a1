"""Groups passages into sections, whose sentences are evidence for each other, and those into chunks of work."""

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import TypeVar

from sfcw.text.passages import Passage
from sfcw.text.words import Sentence

T = TypeVar("T")

Section = list[Passage | Sentence]
"""Passages that follow each other in one document. A corpus that is tagged already has sentences in their place."""

_SECTION = 6_000
"""A section ends once it has so many characters."""
_CHUNK = 20_000
"""Enough characters to be tagged at full speed, and few enough to be tagged in a second or two."""


def chunks(passages: Iterable[Passage | Sentence]) -> Iterator[list[Section]]:
    """Only the text decides where they end, so no answer depends on the workers or on where a run was resumed."""
    documents = groupby(passages, lambda passage: passage.document)
    sections = (section for _, own in documents for section in _filled(own, _length, _SECTION))
    return _filled(sections, lambda section: sum(map(_length, section)), _CHUNK)


def _length(passage: Passage | Sentence) -> int:
    return len(passage.text) + 1


def _filled(items: Iterable[T], size_of: Callable[[T], int], enough: int) -> Iterator[list[T]]:
    group, size = [], 0
    for item in items:
        group.append(item)
        if (size := size + size_of(item)) >= enough:
            yield group
            group, size = [], 0
    if group:
        yield group
