"""The senses that any name may have: a person, a firm, a place, and some kinds of product."""

from functools import cache

from msgspec.structs import replace

from sfcw.sememes import parse_kdml
from sfcw.senses.note import Note, split_terms
from sfcw.senses.sense import Sense
from sfcw.senses.sources.grammar import UNMEASURED
from sfcw.senses.sources.notes import PACKAGED


def name_senses(lang: str, word: str) -> list[Sense]:
    return [replace(sense, lemma=word, words=(word,)) for sense in _kinds_of_name() if sense.lang == lang]


def kind_of_name(sense: Sense) -> str:
    """`product-vehicle` is a `product`."""
    return sense.tag.partition("-")[0]


@cache
def _kinds_of_name() -> list[Sense]:
    lines = (PACKAGED / "names.tsv").read_text("utf-8").splitlines()
    return [
        Sense(
            lang=lang,
            lemma="",
            tag=tag,
            source="names",
            words=(),
            pos="n",
            pos_is_guess=True,
            definition=definition,
            kdml=kdml,
            sememes=parse_kdml(kdml).sememes,
            confidence=UNMEASURED,
            note=Note(lang, "", tag, cues=tuple(cues.split()), phrases=split_terms(phrases)),
        )
        for lang, tag, definition, kdml, cues, phrases in (line.split("\t") for line in lines if line[0] != "#")
    ]
