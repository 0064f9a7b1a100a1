"""Senses whose trees a language model wrote: function words, which WordNet leaves out, and the kinds of name."""

from functools import cache

from msgspec.structs import replace

from sfcw.languages import parse_pos
from sfcw.sememes import parse_kdml
from sfcw.senses.note import Note, split_terms
from sfcw.senses.sense import PACKAGED, Sense, SenseSource

_UNMEASURED = 0.7
"""The confidence in such a tree, since there is no annotation to measure it against."""


@cache
def function_words(lang: str) -> dict[str, tuple[str, ...]]:
    """Each word's class, definition and tree."""
    return {word: tuple(rest) for words, *rest in _rows(f"function-words-{lang}.tsv") for word in words.split(", ")}


def grammar_senses(lang: str, key: str) -> list[Sense]:
    if key not in function_words(lang):
        return []
    pos, definition, kdml = function_words(lang)[key]
    return [replace(_sense("grammar", lang, "grammar", definition, kdml), lemma=key, words=(key,), pos=parse_pos(pos))]


def name_senses(lang: str, word: str) -> list[Sense]:
    """Those that any name may have: a person, a firm, a place, and some kinds of product."""
    return [replace(sense, lemma=word, words=(word,)) for sense in _kinds_of_name() if sense.lang == lang]


@cache
def _kinds_of_name() -> list[Sense]:
    return [
        replace(_sense("names", lang, tag, definition, kdml), pos="n", pos_is_guess=True, note=note)
        for lang, tag, definition, kdml, cues, phrases in _rows("names.tsv")
        for note in [Note(lang, "", tag, cues=tuple(cues.split()), phrases=split_terms(phrases))]
    ]


def _sense(source: SenseSource, lang: str, tag: str, definition: str, kdml: str) -> Sense:
    sense = Sense(lang=lang, lemma="", tag=tag, source=source, words=(), definition=definition)
    return replace(sense, kdml=kdml, sememes=parse_kdml(kdml).sememes, confidence=_UNMEASURED)


def _rows(name: str) -> list[list[str]]:
    lines = (PACKAGED / name).read_text("utf-8").splitlines() if (PACKAGED / name).exists() else []
    return [line.split("\t") for line in lines if not line.startswith("#")]
