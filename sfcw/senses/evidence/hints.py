"""Gathers the evidence of all that a row says beyond its word and its part of speech."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from msgspec.structs import replace

from sfcw.languages import language, word_key
from sfcw.query import Query
from sfcw.senses.evidence import definition, names, related_words, sentence
from sfcw.senses.evidence.part_of_speech import can_be
from sfcw.senses.evidence.use import excerpt, find_use
from sfcw.senses.note import split_terms
from sfcw.senses.reader import Reader
from sfcw.senses.senselist import Features, SenseList


class Hints(NamedTuple):
    features: Features
    used: tuple[str, ...]
    conditions: list[str]
    warnings: tuple[str, ...]


def read_ahead(reader: Reader, rows: Sequence[tuple[Query, SenseList]]) -> None:
    """Takes the rows through one kind of work at a time, so that its code and data stay in the processor's cache."""
    reader.embed(list(dict.fromkeys(text for row, _ in rows for text in _texts_for_model(reader, row))))
    sentence.prepare([listed for row, listed in rows if row.context])


def read_hints(row: Query, listed: SenseList, earlier: int) -> Hints:
    reader = listed.reader
    own = language(row.lang)
    lang = _definitions_language(reader, row)
    related = [kind for kind in related_words.KINDS if getattr(row, kind)]
    by_hint, warnings = _features_by_hint(row, listed, earlier, lang, related)
    if (row.definition and language(lang).has_default_model) or (row.context and own.has_default_model):
        warnings += reader.warnings("model")
    needs_topics = row.context or related or not definition.texts_for_model(reader, row, lang)
    if needs_topics:
        warnings += reader.warnings("topics")
    conditions = {
        own.name if own.is_annotated else "another language": True,
        "no look-ups": not reader.looks_words_up,
        "defined": row.definition,
        "in another language": lang != row.lang,
        "in a sentence": row.context,
        "with related words": by_hint.keys() & related,
        "no model": (row.definition or row.context) and not _texts_for_model(reader, row),
        "no topics": needs_topics and not reader.topics,
    }
    features = {name: values for found in by_hint.values() for name, values in found.items()}
    features["senses"] = log(len(listed.senses))
    features["no sense has the part of speech"] = float(not any(can_be(sense, row.pos) for sense in listed.senses))
    return Hints(features, tuple(by_hint), list(filter(conditions.get, conditions)), tuple(warnings))


def _features_by_hint(
    row: Query, listed: SenseList, earlier: int, lang: str, related: list[str]
) -> tuple[dict[str, Features], list[str]]:
    """Also warnings about hints that could not be used. `lang` is the definition's language."""
    reader = listed.reader
    by_hint: dict[str, Features] = {}
    warnings = []
    if row.definition:
        by_hint["definition"] = definition.features(listed, row, lang)
        if equivalents := _as_equivalents(reader, row, lang):
            by_hint["definition"] |= related_words.features(listed, *equivalents)
    if row.context:
        use = find_use(reader, row.word, excerpt(row), row.lang, earlier)
        by_hint["sentence"] = sentence.features(listed, row, use) | names.features(listed, row)
        if language(row.lang).is_annotated and not use.own:
            warnings.append("the sentence does not have this word")
    for kind in related:
        if found := related_words.features(listed, row, kind):
            by_hint[kind] = found
        else:
            warnings.append(f"the {kind} did not help to choose the sense, since no source in use has them")
    return by_hint, warnings


def _definitions_language(reader: Reader, row: Query) -> str:
    return reader.language_of(row.definition, row.lang) if row.definition else row.lang


def _as_equivalents(reader: Reader, row: Query, lang: str) -> tuple[Query, str] | None:
    """A definition that only lists words, as a glossary's does, gives synonyms or translations too."""
    words = split_terms(row.definition or "")
    kind = "synonyms" if lang == row.lang else "translations"
    is_list = words and all(reader.annotations(word_key(word), lang) for word in words)
    return (replace(row, **{kind: words}), kind) if is_list else None


def _texts_for_model(reader: Reader, row: Query) -> list[str]:
    lang = _definitions_language(reader, row)
    return definition.texts_for_model(reader, row, lang) + sentence.texts_for_model(reader, row)
