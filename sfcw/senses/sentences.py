"""An English sentence as words, and where a given word stands in it."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from sfcw.languages import Pos, content_stems, word_key
from sfcw.senses.function_words import function_words

Bases = Callable[[str], Iterable[tuple[str, Pos]]]

CLASSES = ("determiner", "subject", "object", "to", "of", "aux", "be", "have", "prep", "conj", "mark", "other")
"""What a neighbouring word can tell of a word's part of speech."""

_TOKEN = re.compile(r"\w+(?:'\w+)?|[^\w\s]")
_CLASS_WORDS = {
    "determiner": "a an the my your his her its our their no every",
    "subject": "i you he she we they who",
    "object": "me him us them it",
    "to": "to",
    "of": "of",
    "be": "be am is are was were been being",
    "have": "have has had having",
}
_CLASS_OF = {word: name for name, words in _CLASS_WORDS.items() for word in words.split()}


class Token(NamedTuple):
    key: str
    stem: str
    """Empty for a stop word or a mark."""
    kind: str
    """One of `CLASSES`."""
    bases: tuple[tuple[str, Pos], ...]


_EDGE = Token("", "", "mark", ())


class Use(NamedTuple):
    """A word in a sentence, which takes up `tokens[start:end]`."""

    start: int
    end: int
    before: Token
    first: Token
    after: Token
    is_inflected: bool


def _keys(text: str) -> list[str]:
    return [key.removesuffix("'s") for key in _TOKEN.findall(word_key(text))]


_word_keys = lru_cache(1 << 14)(_keys)


class Sentence:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self._places: dict[str, list[int]] = {}
        for place, token in enumerate(tokens):
            for key in {token.key, *(base for base, _ in token.bases)}:
                self._places.setdefault(key, []).append(place)

    def find(self, word: str) -> Use | None:
        """The first use of a word or a phrase, inflected or not."""
        keys = _word_keys(word)
        for start in self._places.get(keys[0], ()) if keys else ():
            if all(start + step in self._places.get(key, ()) for step, key in enumerate(keys[1:], 1)):
                end = start + len(keys)
                first, after = self.tokens[start], self.tokens[end] if end < len(self.tokens) else _EDGE
                return Use(start, end, self.tokens[start - 1] if start else _EDGE, first, after, first.key != keys[0])
        return None


class Reader:
    def __init__(self, bases: Bases) -> None:
        self._bases = bases
        self._token = lru_cache(1 << 16)(self._read_token)

    def read(self, text: str) -> Sentence:
        return Sentence(list(map(self._token, _keys(text))))

    def _read_token(self, key: str) -> Token:
        kind = _CLASS_OF.get(key) or function_words().get(key, ("other" if key[0].isalnum() else "mark",))[0]
        stem = "".join(content_stems(key)[:1]) if key not in function_words() else ""
        return Token(key, stem, kind if kind in CLASSES else "other", tuple(self._bases(key)))
