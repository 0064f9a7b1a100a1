"""Whether the word is used as a name, and of what."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING

from sfcw.languages import language, word_key
from sfcw.query import Query
from sfcw.senses.sense import Sense
from sfcw.senses.senselist import Features, SenseList
from sfcw.senses.sources.annotations import MARKS_OF_A_NAME

if TYPE_CHECKING:
    from sfcw.senses.reader import Reader

_SURNAME = "surname|姓"
_LETTER = re.compile("[a-z]")
_MID_SENTENCE = re.compile(r"[\w,;] +$")
_SMALL_WORD = re.compile(r"\b[a-z]{3}")
_TITLE = re.compile(r"\b(Mrs?|Ms|Dr|Prof)\.")


def plain_text(row: Query) -> str:
    """The row's sentence, in which a title's full stop no longer looks like an end."""
    return _without_stops(row.context or "")


@lru_cache(1 << 8)
def _without_stops(text: str) -> str:
    return _TITLE.sub(r"\1", text)


def find_word(word: str, text: str) -> int | None:
    """The offset of its first use as a whole word or, failing that, as the start of a longer one."""
    lowered, word, starts = text.lower(), word.lower(), list[int]()
    while word and len(lowered) == len(text) and (start := lowered.find(word, starts[-1] + 1 if starts else 0)) >= 0:
        starts.append(start)
    begun = [start for start in starts if not _LETTER.match(lowered[start - 1 : start])]
    return min(begun, key=lambda start: bool(_LETTER.match(lowered, start + len(word))), default=None)


def as_written(row: Query) -> tuple[str, bool]:
    """The word as the sentence writes it, and whether that has a capital. Where case says nothing, the row's word."""
    text = plain_text(row)
    start = find_word(row.word, text) if text and language(row.lang).has_case else None
    # Case says nothing at a sentence's start, or in a headline, which has no word in lower case.
    if start and _MID_SENTENCE.search(text, max(start - 4, 0), start) and _SMALL_WORD.search(text):
        written = text[start : start + len(row.word)]
        return written, written != written.lower()
    return row.word, False


def may_be_name(row: Query) -> bool:
    if not row.context or row.pos not in (None, "n"):
        return False
    return not language(row.lang).has_case or as_written(row)[0] != row.word.lower()


def begins_with_a_surname(reader: "Reader", word: str, lang: str) -> bool:
    return reader.shared(_is_surname, word_key(word)[0], lang)


def _is_surname(reader: "Reader", character: str, lang: str) -> bool:
    return any(_SURNAME in sememes for sememes in reader.annotations(character, lang, every=True))


def kind_of_unlisted_name(sense: Sense) -> str:
    """Such as `person` or `firm`, for a sense whose source is `names`."""
    return sense.tag.partition("-")[0]


def features(listed: SenseList, row: Query) -> Features:
    senses = listed.senses
    if senses[-1].source != "names":
        return {}
    written, has_capital = as_written(row)
    others = [sense for sense in senses if sense.source != "names"]
    signs = {"always": True, "with no other sense": not others, "with a capital": has_capital}
    signs |= _signs_of_case(row, written, others) if language(row.lang).has_case else _signs_of_characters(listed, row)
    is_name = [sense.source == "names" for sense in senses]
    kinds = [kind_of_unlisted_name(sense) if sense.source == "names" else "" for sense in senses]
    found = Features()
    for sign in filter(signs.get, signs):
        found[f"name, {sign}"] = is_name
        found |= {f"{kind}, {sign}": [other == kind for other in kinds] for kind in dict.fromkeys(kinds) if kind}
    if has_capital:
        found["capitalised, as in the sentence"] = [s.source != "names" and written in s.words for s in senses]
    found["a listed name"] = [s.source != "names" and not MARKS_OF_A_NAME.isdisjoint(s.sememes) for s in senses]
    return found | {"only names": float(not others)}


def _signs_of_case(row: Query, written: str, others: list[Sense]) -> dict[str, bool]:
    beside_capital = rf"\w [A-Z]\w+ {re.escape(written)}|{re.escape(written)} [A-Z]"
    spelt = [sense for sense in others if written in sense.words]
    return {
        "beside another capital": bool(re.search(beside_capital, row.context or "")),
        "listed with a capital": bool(spelt),
        "a common noun with a capital": any(s.sememes and MARKS_OF_A_NAME.isdisjoint(s.sememes) for s in spelt),
    }


def _signs_of_characters(listed: SenseList, row: Query) -> dict[str, bool]:
    key = word_key(row.word)
    return {
        "begins with a surname": begins_with_a_surname(listed.reader, key, row.lang),
        f"of {min(len(key), 4)} characters": True,
    }
