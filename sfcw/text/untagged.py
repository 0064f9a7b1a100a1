"""The sentences that were left untagged, and telling the user of them."""

import logging
from collections import Counter
from collections.abc import Iterable

from sfcw.text.words import Sentence, Untagged

_log = logging.getLogger(__name__)
_QUOTED = 40


def untagged(sentences: Iterable[Sentence]) -> list[Untagged]:
    return [
        Untagged(each.document, each.text, each.lang, *each.place(), each.untagged)
        for each in sentences
        if each.untagged
    ]


class Leftovers:
    """Counts them by reason, and keeps only the first of each."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._firsts: dict[str, Untagged] = {}

    def add(self, left: Iterable[Untagged]) -> None:
        for each in left:
            self._counts[each.reason] += 1
            self._firsts.setdefault(each.reason, each)

    def warn(self) -> None:
        for reason, first in self._firsts.items():
            count = f"{self._counts[reason]:,}"
            quoted = first.text if len(first.text) <= _QUOTED else f"{first.text[:_QUOTED]}…"
            place = f"character {first.start:,}" + (f" of document {first.document!r}" if first.document else "")
            _log.warning("Sentences left untagged: %s, from %r at %s. %s", count, quoted, place, reason)
