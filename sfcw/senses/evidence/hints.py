"""Gathers the evidence of all that a row says beyond its word and its part of speech."""

from math import log
from typing import NamedTuple

from msgspec.structs import replace

from sfcw.languages import language, word_key
from sfcw.query import Query
from sfcw.senses.evidence import definition, names, part_of_speech, related_words, sentence
from sfcw.senses.note import split_terms
from sfcw.senses.reader import Reader
from sfcw.senses.senselist import Features, SenseList


class Hints(NamedTuple):
    features: Features
    used: tuple[str, ...]
    conditions: list[str]
    warnings: tuple[str, ...]


def read_hints(row: Query, listed: SenseList) -> Hints:
    reader, features = listed.reader, Features()
    used, warnings, own = [], list[str](), language(row.lang)
    conditions = [own.name if own.is_annotated else "another language"] + ["no look-ups"] * (not reader.looks_words_up)
    needs_topics = bool(row.context or row.synonyms or row.hypernyms or row.translations)
    if row.definition:
        lang = reader.language_of(row.definition, row.lang)
        features |= definition.features(listed, row, lang)
        used.append("definition")
        conditions += ["defined", *["in another language"] * (lang != row.lang)]
        needs_topics |= not definition.texts_for_model(reader, row, lang)
        if equivalents := _as_equivalents(reader, row, lang):
            features |= related_words.features(listed, *equivalents)
        warnings += reader.warnings("model") if language(lang).in_wordnet else []
    if row.context:
        use = sentence.find_use(reader, row.word, sentence.excerpt(row), row.lang)
        features |= sentence.features(listed, row, use)
        features |= names.features(listed, row) if listed.senses[-1].source == "names" else {}
        used.append("sentence")
        conditions.append("in a sentence")
        warnings += reader.warnings("model") if language(row.lang).in_wordnet else []
        warnings += [] if use.own or not language(row.lang).is_annotated else ["the sentence does not have this word"]
    for kind in related_words.KINDS:
        if getattr(row, kind) and (found := related_words.features(listed, row, kind)):
            features |= found
            used.append(kind)
        elif getattr(row, kind):
            warnings.append(f"the {kind} did not help to choose the sense, since no source in use has them")
    conditions += ["with related words"] * (not set(used).isdisjoint(related_words.KINDS))
    conditions += ["no model"] * (bool(row.definition or row.context) and not texts_for_model(reader, row))
    if needs_topics and not reader.topics:
        conditions.append("no topics")
        warnings += reader.warnings("topics")
    features["senses"] = log(len(listed.senses))
    features["no sense has the part of speech"] = float(
        not any(part_of_speech.can_be(s, row.pos) for s in listed.senses)
    )
    return Hints(features, tuple(used), conditions, tuple(dict.fromkeys(warnings)))


def _as_equivalents(reader: Reader, row: Query, lang: str) -> tuple[Query, str] | None:
    """A definition that only lists words, as a glossary's does, gives synonyms or translations too."""
    words, kind = split_terms(row.definition or ""), "synonyms" if lang == row.lang else "translations"
    is_list = words and all(reader.annotations(word_key(word), lang) for word in words)
    return (replace(row, **{kind: words}), kind) if is_list else None


def texts_for_model(reader: Reader, row: Query) -> list[str]:
    lang = reader.language_of(row.definition, row.lang) if row.definition else row.lang
    return definition.texts_for_model(reader, row, lang) + sentence.texts_for_model(reader, row)
