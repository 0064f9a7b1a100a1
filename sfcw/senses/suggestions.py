"""What a user may have meant by a word that nothing lists: another spelling, or another language."""

from array import array
from bisect import bisect_left
from collections.abc import Iterator
from functools import cache
from string import ascii_lowercase
from sys import byteorder
from zlib import crc32

from sfcw.languages import LANGUAGES, language, word_key
from sfcw.query import Query
from sfcw.senses.inventory import Inventory
from sfcw.senses.sense import PACKAGED

FINGERPRINTS = PACKAGED / "languages.bin"
"""A sorted, little-endian `fingerprint` for each word of the other wordnets, so that none has to be fetched."""
_SUGGESTED = 3
_SHORTEST, _LONGEST = 4, 24
"""The lengths of word for which other spellings are suggested. A shorter one is a letter away from dozens."""


def suggestion(row: Query, inventory: Inventory) -> str | None:
    key = word_key(row.word)
    if not inventory.looks_words_up:
        return None
    advice = []
    if spellings := nearest_spellings(key, row.lang, inventory):
        advice.append(f"did you mean {' or '.join(spellings)}?")
    if others := [f"--lang {code}" for code in LANGUAGES if code != row.lang and _is_listed(fingerprint(key, code))]:
        advice.append(f"it is listed under {' and '.join(others)}")
    return f"no source in use lists this word; {' Or '.join(advice)}" if advice else None


def fingerprint(key: str, lang: str) -> int:
    return crc32(f"{lang}:{key}".encode(errors="replace"))


def _is_listed(wanted: int) -> bool:
    place = bisect_left(listed := _fingerprints(), wanted)
    return place < len(listed) and listed[place] == wanted


@cache
def _fingerprints() -> "array[int]":
    listed = array("I", FINGERPRINTS.read_bytes())
    if byteorder == "big":
        listed.byteswap()
    return listed


def nearest_spellings(key: str, lang: str, inventory: Inventory) -> list[str]:
    """Listed words that are one slip away, the commonest first."""
    if not (key.isascii() and key.isalpha() and _SHORTEST <= len(key) <= _LONGEST) or language(lang).uses_han:
        return []
    wordnet = inventory.wordnet(lang, inventory.resources())
    lexicon = inventory.lexicon
    if not wordnet:
        return [other for other in dict.fromkeys(_slips(key)) if lexicon.lang == lang and other in lexicon][:_SUGGESTED]
    found = [other for other in dict.fromkeys(_slips(key)) if wordnet.concepts_of(other)]
    found.sort(key=lambda other: -sum(usage.get("frequency", 1) for usage in wordnet.usage(other)))
    return found[:_SUGGESTED]


def _slips(key: str) -> Iterator[str]:
    for start, rest in ((key[:cut], key[cut:]) for cut in range(len(key) + 1)):
        yield from (start + rest[1:2] + rest[:1] + rest[2:], start + rest[1:])
        yield from (start + letter + end for letter in ascii_lowercase for end in (rest, rest[1:]))
