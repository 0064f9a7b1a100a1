"""Languages, parts of speech, and the spellings of a word that count as the same word."""

import re
import unicodedata
from collections.abc import Callable, Iterator
from functools import cache
from typing import Literal

from sfcw.errors import RowError

Lang = Literal["en", "zh"]
Pos = Literal["n", "v", "a", "r"]

HAN = re.compile("[\u3007\u3400-\u9fff\uf900-\ufaff\U00020000-\U000323af]")

_LANGUAGE_NAMES: dict[Lang, str] = {"en": "en eng english 英文 英语", "zh": "zh zho chi cmn cn chinese 中文 汉语"}
_POS_NAMES: dict[Pos, str] = {
    "n": "n noun nouns nn nns nnp nnps propn propernoun nr ns nt nz 名 名词 名詞",
    "v": "v verb verbs vb vbd vbg vbn vbp vbz vt vi vv 动 动词 動詞",
    "a": "a s adj adjective adjectives jj jjr jjs va 形 形容词 形容詞",
    "r": "r adv adverb adverbs rb rbr rbs d 副 副词 副詞",
}
# HowNet annotates these classes too, but no field is filtered by them.
_OTHER_POS_NAMES = (
    "prep preposition pron pronoun conj conjunction interj interjection intj det determiner article art num numeral "
    "aux auxiliary part particle classifier adp cconj sconj phrase idiom expr pp prefix suffix abbr abbreviation x "
    "介词 代词 连词 叹词 数词 量词 助词 拟声词 成语 短语"
)
_LANGUAGES = {name: lang for lang, names in _LANGUAGE_NAMES.items() for name in names.split()}
_PARTS_OF_SPEECH: dict[str, Pos | None] = dict.fromkeys(_OTHER_POS_NAMES.split()) | {
    name: pos for pos, names in _POS_NAMES.items() for name in names.split()
}
_ENDINGS = (
    *(("s", ""), ("es", ""), ("ies", "y"), ("ves", "f"), ("men", "man")),
    *(("ed", "e"), ("ed", ""), ("ied", "y"), ("ing", "e"), ("ing", "")),
    *(("er", "e"), ("er", ""), ("ier", "y"), ("est", "e"), ("est", ""), ("iest", "y")),
)

_ACCENTS = "".join(map(chr, range(0x300, 0x370)))
_INVISIBLE = "\0\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"
_PLAIN = str.maketrans("‘’‐–—", "''---", _ACCENTS + _INVISIBLE)

_STOP_WORDS = """
    a about an and another any are as at be been being but by can certain do e eg either especially esp etc for from g
    had has have he her his how i if in into is it its itself may more most of often on one one's oneself onto or other
    s several she so some someone somebody something sometimes such than that the their them there these they this those
    to typically upon used usually various very was were what when where whereby which who whom whose with you your
"""
STOP_WORDS = frozenset(_STOP_WORDS.split())
_ENGLISH_WORD = re.compile(r"[^\W_]+")


def language_of(word: str) -> Lang:
    return "zh" if HAN.search(word) else "en"


def parse_language(text: str) -> Lang:
    """A language as people write it: `en`, `English`, `zh-CN`."""
    try:
        return _LANGUAGES[re.split("[-_]", text.strip().lower())[0]]
    except KeyError:
        raise RowError(f"unknown language {text!r}; use en or zh") from None


def parse_pos(text: str) -> Pos | None:
    """A part of speech as people write it: `Noun`, `adj.`, `NN`, `名词`. A closed class gives None."""
    try:
        return _PARTS_OF_SPEECH[re.sub(r"[\s.]|[\[(].*", "", text.lower())]
    except KeyError:
        raise RowError(f"unknown part of speech {text!r}; use n, v, a or r") from None


def word_key(word: str) -> str:
    """What a word's spellings share: no case, width, accents, traditional characters, or choice of separator."""
    if not word.isascii():
        word = unicodedata.normalize("NFKD", word).translate(_PLAIN) or word
        if HAN.search(word):
            word = _simplifier()(word)
    return " ".join(word.lower().replace("_", " ").replace("-", " ").split()) or word


def base_forms(key: str) -> Iterator[str]:
    """What an English word might be a regular inflection of, likeliest first. Only a dictionary can tell which."""
    for ending, replacement in _ENDINGS:
        if key.endswith(ending) and len(stem := key[: -len(ending)]) + len(replacement) > 1:
            yield stem + replacement
            if not replacement and ending not in ("s", "es") and stem[-1] == stem[-2]:
                yield stem[:-1]


def content_stems(text: str) -> list[str]:
    """The stems of the English words in `text` that carry meaning."""
    return _stemmer()([word for word in _ENGLISH_WORD.findall(text.lower()) if word not in STOP_WORDS])


@cache
def _stemmer() -> Callable[[list[str]], list[str]]:
    from Stemmer import Stemmer

    stem: Callable[[list[str]], list[str]] = Stemmer("english").stemWords
    return stem


@cache
def _simplifier() -> Callable[[str], str]:
    from opencc import OpenCC

    simplify: Callable[[str], str] = OpenCC("t2s").convert
    return simplify
