"""Finds a word in its sentence, inflected or not, with the words on either side."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from sfcw.languages import language, word_key
from sfcw.query import Query
from sfcw.senses.evidence.names import find_word, plain_text
from sfcw.senses.reader import UNSPACED, Reader, Word

MOST_CHARACTERS = 500
"""The model reads little more than this."""
_REACH = 25
_EDGE = Word("", "", "", "mark")


class Use(NamedTuple):
    """A word in a sentence. If it is not there, all of the sentence comes after it."""

    before: Sequence[Word]
    own: Sequence[Word]
    after: Sequence[Word]

    @property
    def previous(self) -> Word:
        return self.before[-1] if self.before else _EDGE

    @property
    def following(self) -> Word:
        return self.after[0] if self.after else _EDGE

    def nearness(self) -> dict[Word, float]:
        """Each word that carries meaning, the nearer the higher."""
        weights: dict[Word, float] = {}
        for side in (self.before[::-1][:_REACH], self.after[:_REACH]):
            for distance, word in enumerate(side):
                if word.stem and word not in self.own:
                    weights[word] = max(weights.get(word, 0), 1 / (1.5 + (distance if self.own else _REACH)))
        return weights


def excerpt(row: Query) -> str:
    """Of a whole paragraph, the part that has the word."""
    if len(text := plain_text(row)) <= MOST_CHARACTERS:
        return text
    start = max((find_word(row.word, text) or find_word(row.word[:-1], text) or 0) - MOST_CHARACTERS // 2, 0)
    return text[start : start + MOST_CHARACTERS]


def find_use(reader: Reader, word: str, text: str, lang: str, earlier: int = 0) -> Use:
    """The use of a word or a phrase that comes after so many `earlier` uses. If there are too few, the last."""
    words = reader.read(text, lang)
    key = word_key(word)
    keys = [key] if UNSPACED.fullmatch(key) else [each.key for each in reader.read(word, lang)]
    is_form = partial(_is_form, reader)
    has_no_endings = not language(lang).is_annotated
    use = None
    for start, first in enumerate(words if keys else ()):
        if first.key == keys[0] or ((has_no_endings or reader.bases(first)) and is_form(first, keys[0])):
            own = words[start : start + len(keys)]
            if len(own) == len(keys) and all(map(is_form, own, keys)):
                use = Use(words[:start], own, words[start + len(keys) :])
                earlier -= 1
                if earlier < 0:
                    break
    if use:
        return use
    # Without spaces, the text may have been cut in another place.
    before, found, after = word_key(text).partition(key) if UNSPACED.search(key) else ("", "", "")
    if found:
        return Use(reader.read(before, lang), [reader.word(key, lang)], reader.read(after, lang))
    return Use((), (), words)


def _is_form(reader: Reader, word: Word, key: str) -> bool:
    """In a language whose endings sfcw does not know, any word that begins like the key is taken for a form of it."""
    if word.key == key or key in dict(reader.bases(word)):
        return True
    return not language(word.lang).is_annotated and len(key) > 3 and word.key.startswith(key[: max(len(key) - 2, 4)])
