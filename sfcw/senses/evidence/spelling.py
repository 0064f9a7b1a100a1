"""What the word's letters show: its case, its accents or script, and whether it is a form of another."""

from sfcw.languages import HAN
from sfcw.languages.spelling import simplified_in_place
from sfcw.senses.sense import Sense
from sfcw.senses.senselist import Features, SenseList


def features(listed: SenseList, typed: str) -> Features:
    found: dict[str, list[float]] = {}
    # Traditional characters tell nothing against senses that are all listed in simplified ones.
    if HAN.search(typed) and not any(typed in sense.words for sense in listed.senses if sense.source != "names"):
        typed = simplified_in_place(typed)
    for place, sense in enumerate(listed.senses):
        for name in filter(None, (_case(sense, typed), sense.inflected_as and f"a form, as {sense.inflected_as}")):
            found.setdefault(name, [0.0] * len(listed.senses))[place] = 1
    return dict(found)


def _case(sense: Sense, typed: str) -> str | None:
    """`China` is the country and `china` the porcelain; `Essen` is not `essen`, nor `marché` `marche`."""
    if not (spellings := sense.spellings) or sense.source == "names":
        return None
    stem = typed[: len(spellings[0])] if sense.inflected_as else typed
    if stem in spellings:
        if stem == stem.lower():
            return None
        return "in capitals, as typed" if stem.isupper() else "capitalised, as typed"
    if not sense.inflected_as and stem.lower() not in map(str.lower, spellings):
        return "spelt otherwise"
    if any(word == word.lower() for word in spellings):
        return "a word, typed in capitals" if len(stem) > 1 and stem.isupper() else None
    return "an acronym, typed otherwise" if all(map(str.isupper, spellings)) else "capitalised, and typed otherwise"
