"""What the inventory and the user's lexicon tell of where a word begins and ends."""

import re
from bisect import bisect_left
from functools import cached_property, lru_cache

from sfcw.grouping import grouped
from sfcw.languages import Pos, language, word_key
from sfcw.lexicon.changes import UserSense
from sfcw.predictor import Predictor
from sfcw.query import Query
from sfcw.senses.evidence.part_of_speech import can_be
from sfcw.senses.ranker import chances_of
from sfcw.senses.sense import Sense
from sfcw.senses.senselist import SenseList
from sfcw.senses.sources.written import function_words
from sfcw.text.phrases import is_literal

_REMEMBERED = 1 << 16
_OPTIONAL_SPACE = re.compile(r" (?![a-z])|(?<![a-z]) ")


class Dictionary:
    """Remembers its answers, so it must be replaced when the predictor's knowledge changes."""

    def __init__(self, predictor: Predictor) -> None:
        self._predictor = predictor
        self._inventory = lru_cache(lambda lang: predictor.toolkit(lang).ranker.inventory)
        self.lists = lru_cache(_REMEMBERED)(self._lists)
        self.is_entry = lru_cache(_REMEMBERED)(self._is_entry)
        self.restated_by = lru_cache(_REMEMBERED)(self._restated_by)

    @cached_property
    def terms(self) -> "Terms":
        return Terms(self._predictor.knowledge.own_senses)

    def senses(self, word: str, lang: str, pos: Pos | None = None) -> tuple[Sense, ...]:
        return self._inventory(lang).senses(word, lang, pos).senses

    def is_literal(self, phrase: str, pos: Pos, sentence: str) -> bool:
        return is_literal(self._predictor.toolkit("en").ranker, phrase, pos, sentence)

    def _restated_by(self, word: str, lang: str, pos: Pos | None, definition: str) -> str | None:
        """The id of the sense, other than the user's own, that this definition most likely describes."""
        ranker = self._predictor.toolkit(lang).ranker
        row = Query(word=word, lang=lang, pos=pos, definition=definition)
        listed = ranker.senses_for(row)
        others = SenseList([sense for sense in listed.senses if not sense.own], (), lambda: ranker.reader)
        if not others.senses:
            return None
        chances = chances_of(ranker.scores(ranker.clues(row, others), others, lang))
        return next((sense.id for sense, chance in zip(others.senses, chances, strict=False) if chance > 0.5), None)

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
        """Whether any term begins with this text."""
        key = _term_key(text)
        place = bisect_left(self._keys, key)
        return place < len(self._keys) and self._keys[place].startswith(key)


def is_function_word(key: str, lang: str) -> bool:
    return key in language(lang).word_classes or key in function_words(lang)


def _term_key(text: str) -> str:
    return _OPTIONAL_SPACE.sub("", word_key(text))
