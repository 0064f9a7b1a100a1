"""The closed classes, which WordNet leaves out: pronouns, determiners, prepositions, conjunctions and modals."""

from functools import cache

from sfcw.languages import parse_pos
from sfcw.sememes import parse_kdml
from sfcw.senses.sense import Sense
from sfcw.senses.sources.notes import PACKAGED

UNMEASURED = 0.7
"""The confidence in a tree that a language model wrote in HowNet's manner, with no annotation to measure it against."""


@cache
def function_words(lang: str) -> dict[str, tuple[str, ...]]:
    """Each word's class, definition and tree."""
    file = PACKAGED / f"function-words-{lang}.tsv"
    lines = file.read_text("utf-8").splitlines() if file.exists() else []
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {word: tuple(rest) for words, *rest in rows for word in words.split(", ")}


def grammar_senses(lang: str, key: str) -> list[Sense]:
    if key not in function_words(lang):
        return []
    pos, definition, kdml = function_words(lang)[key]
    sense = Sense(
        lang=lang,
        lemma=key,
        tag="grammar",
        source="grammar",
        words=(key,),
        pos=parse_pos(pos),
        definition=definition,
        kdml=kdml,
        sememes=parse_kdml(kdml).sememes,
        confidence=UNMEASURED,
    )
    return [sense]
