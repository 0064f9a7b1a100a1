"""Languages, parts of speech, and the spellings of a word that count as the same word."""

from sfcw.languages.base import HowNetLanguage, Lang, Language
from sfcw.languages.codes import (
    HOWNET,
    LANGUAGES,
    hownet_language_of,
    language,
    language_of,
    parse_language,
    script_language,
)
from sfcw.languages.english import STOP_WORDS, content_stems
from sfcw.languages.pos import Pos, parse_pos
from sfcw.languages.spelling import HAN, word_key

__all__ = [
    "HAN",
    "HOWNET",
    "LANGUAGES",
    "STOP_WORDS",
    "HowNetLanguage",
    "Lang",
    "Language",
    "Pos",
    "content_stems",
    "hownet_language_of",
    "language",
    "language_of",
    "parse_language",
    "parse_pos",
    "script_language",
    "word_key",
]
