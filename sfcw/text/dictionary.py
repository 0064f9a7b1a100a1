"""What the inventory and the user's lexicon tell of where a word begins and ends."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property, lru_cache

from msgspec.structs import replace

from sfcw.grouping import grouped
from sfcw.languages import Pos, language, word_key
from sfcw.lexicon.changes import UserSense
from sfcw.predictor import Predictor
from sfcw.senses.evidence.part_of_speech import can_be
from sfcw.senses.sense import Sense
from sfcw.senses.sources.written import function_words

_REMEMBERED = 1 << 16
_OPTIONAL_SPACE = re.compile(r" (?![a-z])|(?<![a-z]) ")


class Dictionary:
    """It opens nothing until it is asked. Make another when the predictor's knowledge changes."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor
        self._inventory = lru_cache(lambda lang: predictor.toolkit(lang).ranker.inventory)
        self.lists = lru_cache(_REMEMBERED)(self._lists)
        self.is_entry = lru_cache(_REMEMBERED)(self._is_entry)

    @cached_property
    def terms(self) -> "Terms":
        return Terms(self._predictor.knowledge.own_senses)

    def senses(self, word: str, lang: str, pos: Pos | None = None) -> tuple[Sense, ...]:
        return self._inventory(lang).senses(word, lang, pos).senses

    def _lists(self, key: str, lang: str) -> bool:
        return self._inventory(lang).lists(key, lang)

    def _is_entry(self, lemma: str, lang: str, pos: Pos | None) -> bool:
        senses = self.senses(lemma, lang, pos) if self._lists(word_key(lemma), lang) else ()
        return any(not sense.inflected_as and can_be(sense, pos) for sense in senses)


class Terms:
    """The user's own words. `XR-7`, `XR 7` and `xr7` are one term, but `not able` is not `notable`."""

    def __init__(self, senses: list[UserSense]) -> None:
        self._senses = grouped((_term_key(sense.word), sense) for sense in senses if sense.word)
        self._keys = sorted(self._senses)

    def __bool__(self) -> bool:
        return bool(self._keys)

    def senses(self, text: str) -> list[UserSense]:
        return [] if text[0] == "-" or text[-1] in "- " else self._senses.get(_term_key(text), [])

    def begin_with(self, text: str) -> bool:
        key = _term_key(text)
        place = bisect_left(self._keys, key)
        return place < len(self._keys) and self._keys[place].startswith(key)


def with_own_term_first(senses: Sequence[Sense], word: str) -> Sequence[Sense]:
    """The user's sense of a word wins. A sentence decides only if it is defined, and the word was ambiguous already.

    A correction merely takes the place of the sense that it corrects.
    """
    own = [sense for sense in senses if sense.is_addition and not sense.inflected_as]
    if own and any(word in sense.words for sense in senses if sense.source != "names"):
        own = [sense for sense in own if word in sense.words]  # A sense of `Apple` is none of `apple`.
    if not own:
        return senses
    rivals = sum(sense.source != "names" for sense in senses) - len(own)
    if rivals > 1 and all(sense.definition for sense in own):
        return senses
    total = sum(sense.chance for sense in own)
    first = [replace(sense, chance=sense.chance / total if total else 1 / len(own)) for sense in own]
    return first + [replace(sense, chance=0.0) for sense in senses if sense not in own]


def is_function_word(key: str, lang: str) -> bool:
    return key in language(lang).word_classes or key in function_words(lang)


def _term_key(text: str) -> str:
    return _OPTIONAL_SPACE.sub("", word_key(text))
