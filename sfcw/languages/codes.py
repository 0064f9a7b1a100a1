"""Finds a language by its code, by its name, or by the script of a word."""

import re
import unicodedata
from functools import cache

from sfcw.errors import RowError
from sfcw.languages.base import HowNetLanguage, Lang, Language
from sfcw.languages.chinese import Chinese
from sfcw.languages.english import English
from sfcw.languages.spelling import HAN, word_key

HOWNET: dict[Lang, HowNetLanguage] = {
    "en": English("en", "English", "eng 英文 英语"),
    "zh": Chinese(
        "zh", "Chinese", "zho chi cmn cn mandarin 中文 汉语 华语 普通话 国语 简体中文 繁体中文", uses_han=True
    ),
}
_OTHERS = (
    Language("ar", "Arabic", "ara arb العربية"),
    Language("nl", "Dutch", "nld dut nederlands"),
    Language("fr", "French", "fra fre français 法语"),
    Language("de", "German", "deu ger deutsch 德语"),
    Language("id", "Indonesian", "ind indonesia bahasa"),
    Language("it", "Italian", "ita italiano"),
    Language("ja", "Japanese", "jpn jp 日本語 日语 日文", uses_han=True),
    Language("ko", "Korean", "kor 한국어 韩语"),
    Language("pl", "Polish", "pol polski"),
    Language("pt", "Portuguese", "por português"),
    Language("ru", "Russian", "rus русский 俄语"),
    Language("es", "Spanish", "spa español castellano 西班牙语"),
)
LANGUAGES: dict[str, Language] = {each.code: each for each in (*HOWNET.values(), *_OTHERS)}
"""Those whose data sfcw can fetch. Any other code needs a wordnet from the user."""

# By the first word of a letter's Unicode name. A script stands for the language that most often uses it.
_SCRIPTS = {"HIRAGANA": "ja", "KATAKANA": "ja", "HANGUL": "ko", "CYRILLIC": "ru", "ARABIC": "ar", "HEBREW": "he"}
_SCRIPTS |= {"THAI": "th", "DEVANAGARI": "hi", "GREEK": "el"}
_ONLY_HAN = re.compile(f"{HAN.pattern}+")


def language(code: str) -> Language:
    return LANGUAGES.get(code) or Language(code, code)


def hownet_language_of(word: str) -> Lang:
    return "zh" if HAN.search(word) else "en"


def script_language(text: str) -> Lang:
    """Whichever of HowNet's languages has more of the text's words. An English gloss may quote a Chinese one."""
    return "zh" if not text.isascii() and len(HAN.findall(text)) > 2 * len(re.findall("[a-z]{3,}", text)) else "en"


def language_of(word: str, stated: str | None = None) -> str:
    """The stated language, or else the script's. A word in Cyrillic or kana, say, is never English or Chinese."""
    if word.isascii() or (stated and stated not in HOWNET):
        return stated or "en"
    if _ONLY_HAN.fullmatch(word):
        return stated or "zh"
    letters = [letter for letter in unicodedata.normalize("NFKC", word) if letter.isalpha()]
    codes = [_SCRIPTS.get(unicodedata.name(letter, "").partition(" ")[0]) for letter in letters]
    # Every language borrows Greek letters, as in α粒子.
    found = [code for code in codes if code and (code != "el" or (len(codes) > 1 and all(codes)))]
    return found[0] if found else stated or hownet_language_of(word)


def parse_language(text: str) -> str:
    """The ISO 639-1 code of a language as people write it: `en`, `English`, `zh-CN`, `français`."""
    name = re.split(r"[\s(]", word_key(text))[0]
    if name in LANGUAGES:
        return name
    if code := _codes().get(name) or (re.fullmatch("[a-z]{2}", name) and name):
        return code
    raise RowError(f"unknown language {text!r}; use a two-letter code, such as en, zh or fr")


@cache
def _codes() -> dict[str, str]:
    return {word_key(name): code for code, each in LANGUAGES.items() for name in (each.name, *each.aliases)}
