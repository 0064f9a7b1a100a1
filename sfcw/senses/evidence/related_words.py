"""How well the row's synonyms, hypernyms and translations fit each sense."""

from collections.abc import Sequence
from statistics import fmean

from sfcw.languages import HOWNET, script_language, word_key
from sfcw.query import Query
from sfcw.sememes.sets import f1
from sfcw.senses.reader import Reader
from sfcw.senses.senselist import Features, SenseList, with_best

KINDS = ("synonyms", "hypernyms", "translations")
_WORDS_READ = 8


def features(listed: SenseList, row: Query, kind: str) -> Features:
    """Empty if no source knows any of the words, which then say nothing either for a sense or against it."""
    words = dict.fromkeys(map(word_key, getattr(row, kind)[:_WORDS_READ]))
    keys = [key for key in words if key != word_key(row.word) or row.lang not in HOWNET]
    langs = [row.lang if row.lang not in HOWNET and kind != "translations" else script_language(key) for key in keys]
    each = [found for key, lang in zip(keys, langs, strict=True) if (found := _fits(listed, key, lang))]
    if not each:
        return {}
    places = range(len(listed.senses))
    fits: dict[str, Sequence[float]] = {}
    for name in each[0]:
        fits[name] = [fmean(word[name][place] for word in each) for place in places]
        fits[f"{name}, at best"] = [max(word[name][place] for word in each) for place in places]
    return with_best(kind, fits) | {kind: 1}


def _fits(listed: SenseList, key: str, lang: str) -> dict[str, list[float]]:
    reader, portraits = listed.reader, listed.portraits
    words = reader.content([key], lang)
    theirs = _annotations(reader, key, lang)
    forms = {stem for word in words for stem in (word.stem, *reader.english(word))}
    bag = reader.bag(words) if reader.topics else None

    fits = {
        "an equivalent": [float(key in portrait.equivalents(lang)) for portrait in portraits],
        "a broader word": [float(key in portrait.broader(lang)) for portrait in portraits],
        "in the gloss": [float(not forms.isdisjoint(portrait.stems)) for portrait in portraits],
        "in its neighbours": [float(not forms.isdisjoint(portrait.neighbours_stems)) for portrait in portraits],
        "sememes": [max((f1(each.sememes, other) for other in theirs), default=0) for each in portraits],
        "root": [float(any({*each.sememes[:1]} & {*other} for other in theirs)) for each in portraits],
        "vector": [0 if bag is None else float(bag @ portrait.vector) for portrait in portraits],
        "topic": [0 if bag is None else float(bag @ portrait.topic) for portrait in portraits],
    }
    return fits if theirs or any(map(any, fits.values())) else {}


def _annotations(reader: Reader, key: str, lang: str) -> list[tuple[str, ...]]:
    """A phrase that is not annotated takes the annotations of its last word."""
    last = [word.key for word in reader.content([key], lang)[-1:]]
    return next(filter(None, (reader.annotations(each, lang) for each in (key, *last))), [])
