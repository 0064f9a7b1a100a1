"""The sentences and words that were left untagged, and telling the user of them."""

import logging
from collections import Counter
from collections.abc import Iterable

from sfcw.languages import HOWNET
from sfcw.text.entries import language_of_word
from sfcw.text.words import Sentence, Untagged

_log = logging.getLogger(__name__)
_QUOTED = 40
_STRAY = "It is not in the script of its sentence"


def untagged(sentences: Iterable[Sentence]) -> list[Untagged]:
    """The sentences in a language that cannot be read, and in the other sentences, words in a foreign script."""
    left = []
    for each in sentences:
        if each.untagged:
            left.append(Untagged(each.document, each.text, each.lang, *each.place(), each.untagged))
        elif not each.text.isascii():
            for number, token in enumerate(each.tokens, 1):
                if (lang := language_of_word(token.text, each.lang)) != each.lang and lang not in HOWNET:
                    left.append(Untagged(each.document, token.text, lang, *each.place(number, number), _STRAY))
    return left


class Leftovers:
    """Counts what was left untagged by its reason, and keeps one example of each."""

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
            _log.warning("Left untagged: %s, such as %r at %s. %s", count, quoted, place, reason)
