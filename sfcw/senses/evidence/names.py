"""Whether the word is used as a name, and of what."""

import re

from sfcw.languages import language, word_key
from sfcw.query import Query
from sfcw.senses.senselist import Features, SenseList
from sfcw.senses.sources.annotations import MARKS_OF_A_NAME

_SURNAME = "surname|姓"
_TITLE = re.compile(r"\b(Mrs?|Ms|Dr|Prof)\.")


def plain_text(row: Query) -> str:
    """The row's sentence, in which a title's full stop no longer looks like an end."""
    return _TITLE.sub(r"\1", row.context or "")


def find_word(word: str, text: str) -> re.Match[str] | None:
    """Its first use as a whole word, or else as the start of a form."""
    patterns = (rf"(?<![a-z]){re.escape(word)}{end}" for end in ("(?![a-z])", ""))
    return next(filter(None, (re.search(pattern, text, re.IGNORECASE) for pattern in patterns)), None)


def as_written(row: Query) -> tuple[str, bool]:
    """The word in the case that tells most, and whether it has a capital that no sentence's start explains."""
    text = plain_text(row)
    found = find_word(row.word, text) if text and language(row.lang).has_case else None
    # A headline capitalises every word.
    if found and re.search(r"[\w,;] +$", text[: found.start()]) and re.search(r"\b[a-z]{3}", text):
        return found[0], found[0] != found[0].lower()
    return row.word, False


def may_be_name(row: Query) -> bool:
    if not row.context or row.pos not in (None, "n"):
        return False
    return not language(row.lang).has_case or as_written(row)[0] != row.word.lower()


def features(listed: SenseList, row: Query) -> Features:
    if listed.senses[-1].source != "names":
        return {}
    senses, (written, has_capital), key = listed.senses, as_written(row), word_key(row.word)
    others = [sense for sense in senses if sense.source != "names"]
    signs = {"always": 1, "with no other sense": not others, "with a capital": has_capital}
    if language(row.lang).has_case:
        signs["beside another capital"] = bool(
            re.search(rf"\w [A-Z]\w+ {re.escape(written)}|{re.escape(written)} [A-Z]", row.context or "")
        )
        spelt = [sense for sense in others if written in sense.words]
        signs["listed with a capital"] = bool(spelt)
        signs["a common noun with a capital"] = any(s.sememes and MARKS_OF_A_NAME.isdisjoint(s.sememes) for s in spelt)
    else:
        first = listed.reader.annotations(key[0], row.lang, every=True)
        signs |= {
            "begins with a surname": any(_SURNAME in sememes for sememes in first),
            f"of {min(len(key), 4)} characters": 1,
        }
    found, is_name = Features(), [sense.source == "names" for sense in senses]
    kinds = [sense.tag.partition("-")[0] if sense.source == "names" else "" for sense in senses]
    for sign in filter(signs.get, signs):
        found[f"name, {sign}"] = is_name
        found |= {f"{kind}, {sign}": [other == kind for other in kinds] for kind in dict.fromkeys(kinds) if kind}
    if has_capital:
        found["capitalised, as in the sentence"] = [s.source != "names" and written in s.words for s in senses]
    found["a listed name"] = [s.source != "names" and not MARKS_OF_A_NAME.isdisjoint(s.sememes) for s in senses]
    return found | {"only names": float(not others)}
