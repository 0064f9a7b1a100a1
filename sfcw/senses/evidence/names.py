"""Whether the word is used as a name, and of what."""

import re

from sfcw.languages import language, word_key
from sfcw.query import Query
from sfcw.senses.senselist import Features, SenseList
from sfcw.senses.sources.annotations import MARKS_OF_A_NAME
from sfcw.senses.sources.names import kind_of_name

_SURNAME = "surname|姓"


def as_written(row: Query) -> tuple[str, bool]:
    """The word in the case that tells most, and whether it has a capital that no sentence's start explains."""
    word, text = row.word, row.context or ""
    start = text.lower().find(word.lower()) if language(row.lang).has_case and len(text) == len(text.lower()) else -1
    if start < 0 or text[start - 1 : start].isalnum():
        return word, False
    written = text[start : start + len(word)]
    # A headline capitalises every word.
    is_telling = bool(re.search(r"[\w,;] +$|Mrs?\. $|Ms\. $|Dr\. $", text[:start])) and bool(
        re.search(r"\b[a-z]{4}", text)
    )
    return (written, written != written.lower()) if is_telling else (word, False)


def may_be_name(row: Query) -> bool:
    if not row.context or row.pos not in (None, "n"):
        return False
    return not language(row.lang).has_case or as_written(row)[0] != row.word.lower()


def features(listed: SenseList, row: Query) -> Features:
    senses, (written, has_capital), key = listed.senses, as_written(row), word_key(row.word)
    others = [sense for sense in senses if sense.source != "names"]
    signs = {"always": 1, "with no other sense": not others, "with a capital": has_capital}
    if language(row.lang).has_case:
        signs["beside another capital"] = bool(
            re.search(rf"\w [A-Z]\w+ {re.escape(written)}|{re.escape(written)} [A-Z]", row.context or "")
        )
        signs["listed with a capital"] = any(written in sense.words for sense in others)
    else:
        first = listed.reader.annotations(key[0], row.lang, every=True)
        signs |= {
            "begins with a surname": any(_SURNAME in sememes for sememes in first),
            f"of {min(len(key), 4)} characters": 1,
        }
    found, is_name = Features(), [sense.source == "names" for sense in senses]
    kinds = [kind_of_name(sense) if sense.source == "names" else "" for sense in senses]
    for sign in filter(signs.get, signs):
        found[f"name, {sign}"] = is_name
        found |= {f"{kind}, {sign}": [other == kind for other in kinds] for kind in dict.fromkeys(kinds) if kind}
    if has_capital:
        found["capitalised, as in the sentence"] = [s.source != "names" and written in s.words for s in senses]
    found["a listed name"] = [s.source != "names" and not MARKS_OF_A_NAME.isdisjoint(s.sememes) for s in senses]
    return found | {"only names": float(not others)}
