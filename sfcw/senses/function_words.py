"""English's closed classes, which WordNet leaves out: pronouns, determiners, prepositions, conjunctions and modals."""

from functools import cache
from pathlib import Path

from sfcw.languages import parse_pos
from sfcw.sememes import parse_kdml
from sfcw.senses.base import WordSense

_CONFIDENCE = 0.7
"""A language model wrote the trees in HowNet's manner, and there is no annotation to measure them against."""


@cache
def function_words() -> dict[str, tuple[str, ...]]:
    """The rest of each word's line in the table."""
    lines = (Path(__file__).with_name("data") / "function-words.tsv").read_text("utf-8").splitlines()
    rows = (line.split("\t") for line in lines if not line.startswith("#"))
    return {word: tuple(rest) for words, *rest in rows for word in words.split(", ")}


def function_sense(key: str) -> WordSense | None:
    if key not in function_words():
        return None
    pos, definition, kdml = function_words()[key]
    return WordSense(
        chance=1,
        pos=parse_pos(pos),
        definition=definition,
        kdml=kdml,
        sememes=tuple(parse_kdml(kdml).sememes),
        confidence=_CONFIDENCE,
    )


def is_function_sense(key: str, sense: WordSense) -> bool:
    return function_words().get(key, ())[1:] == (sense.definition, sense.kdml)
