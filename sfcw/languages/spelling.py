"""The spellings of a word that count as the same word."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache

HAN = re.compile("[\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]")

_ACCENTS = "".join(map(chr, range(0x300, 0x370)))
_INVISIBLE = "\0\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_ARABIC_VOWELS = "".join(map(chr, (0x640, *range(0x64B, 0x660), 0x670)))
_HIRAGANA = {katakana: katakana - 0x60 for katakana in range(0x30A1, 0x30F7)}
_PLAIN = str.maketrans("‘’‐–—", "''---", _ACCENTS + _ARABIC_VOWELS + _INVISIBLE) | _HIRAGANA
_LONGEST_REMEMBERED = 32


def word_key(word: str) -> str:
    """What a word's spellings share: no case, width, accents, traditional characters, or choice of separator."""
    if not word.isascii():
        word = _remembered(word) if len(word) <= _LONGEST_REMEMBERED else _folded(word)
    return " ".join(word.lower().replace("_", " ").replace("-", " ").split()) or word


def simplified_in_place(text: str) -> str:
    """The text in simplified characters, each in the place of the original, so that offsets stay valid."""
    simple = _simplifier()(text)
    if len(simple) != len(text):
        simple = "".join(_simplifier()(character)[:1] or character for character in text)
    # Taiwan writes 著 for 着 too. Only that is taken from OpenCC's Taiwanese rules, which spoil simplified text.
    if "著" in simple and simple != text and len(taiwanese := _simplifier("tw2s")(text)) == len(text):
        return "".join(other if own == "著" else own for own, other in zip(simple, taiwanese, strict=True))
    return simple


def _folded(text: str) -> str:
    text = unicodedata.normalize("NFKD", text).translate(_PLAIN) or text
    return _simplifier()(text) if HAN.search(text) else text


_remembered = lru_cache(1 << 16)(_folded)


@cache
def _simplifier(rules: str = "t2s") -> Callable[[str], str]:
    from opencc import OpenCC

    simplify: Callable[[str], str] = OpenCC(rules).convert
    return simplify
