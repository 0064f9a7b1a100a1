"""How common a word is, and whether a dictionary warns against it."""

import re
from functools import cache
from importlib.util import find_spec
from math import log10
from pathlib import Path

from sfcw.languages import word_key
from sfcw.resources import catalogue, open_index
from sfcw.storage.index import IndexWriter, file_stamp
from sfcw.storage.keyed import Keyed, write_keyed

_RAREST = 1.0
_PHRASE_DISCOUNT = 2.5
_WARNING = re.compile(
    r"\((?:[^()]*\b)?(?:derog|pejorative|offensive|vulgar|slur|obscene|disparaging|insult)[^()]*\)"
    r"|(?:offensive|derogatory|disparaging|obscene|vulgar|pejorative|insulting|contemptuous|negative)(?: and \w+)? "
    r"(?:term|name|word|slang|reference|way)|\bslur (?:for|against)|(?:ethnic|racial) slur|insult for|terms? of abuse"
    r"|considered (?:\w+ )?(?:offensive|discriminatory|derogatory)|蔑称|辱称|歧视性|侮辱性|詈|骂人的?话|粗话"
)


def commonness(word: str, lang: str) -> float:
    """On the Zipf scale, from 1 for a rare word to 7 for `the`. A phrase is rarer than its rarest word."""
    frequencies, parts = _frequencies(lang), word_key(word).split() or [""]
    least = min(frequencies.get(part) or 0 for part in parts)
    return max(log10(least * 1e9) - _PHRASE_DISCOUNT * (len(parts) > 1), _RAREST) if least else _RAREST


def is_offensive(gloss: str) -> bool:
    """Whether the gloss labels its word as a slur or an obscenity."""
    return bool(_WARNING.search(gloss))


@cache
def _frequencies(lang: str) -> Keyed[float]:
    """wordfreq's list as an index, since importing and reading it takes longer than a search."""

    def build(writer: IndexWriter) -> None:
        from wordfreq import get_frequency_dict

        write_keyed(writer, "frequencies", get_frequency_dict(lang))

    installed = find_spec("wordfreq")
    version = installed and installed.origin and file_stamp(Path(installed.origin))
    return Keyed(open_index(catalogue.FREQUENCIES, lang, version, build, announce=False), "frequencies", float)
