"""Chinese dictionaries, in which a concept is one sense of one word: CC-CEDICT in English, and one in Chinese."""

import gzip
import re
from pathlib import Path

from sfcw.languages import Pos
from sfcw.storage.index import Index, IndexWriter
from sfcw.storage.keyed import Keyed, write_keyed
from sfcw.thesauri.base import Concept, Thesaurus
from sfcw.thesauri.compiling import by_word, distinct_numbers, word_keys, write_thesaurus

_ENTRY = re.compile(r"^[^#\s]\S* (\S+) \[([^]]*)\] /(.*)/", re.MULTILINE)
_ABOUT_THE_ENTRY = re.compile(r"/(?:CL:|(?:also|Taiwan|colloquial) pr\. )[^/]*")
_ASIDE = re.compile(r"\([^()\n]*\)")
# What follows a comma explains a name. A part that points to another entry has that entry's reading in brackets.
_NO_EQUIVALENT = re.compile(r",[^;\n]*|(?<=[;\n]) *(?:surname |[^;\n,\[]*\[)[^;\n]*")
_PADDING = re.compile(r"(?<=[;\n]) *(?:(?:lit|fig)\. )?(?:to be |to |an? |the )?| (?:sb|sth)(?:'s)?\b| etc\b")
_REFERENCE = re.compile(r"(?:\([^()]*\) )?(?:(?:\w+ )?variant of|see(?: also)?|used in|also written|same as) [^ -~]")
_SLANG = re.compile(r"\((?:Internet )?slang\)|\(neologism")
NAME, SLANG, REFERENCE = "name", "slang", "reference"
_POS: dict[str, Pos] = {"名": "n", "动": "v", "形": "a", "副": "r"}


class Cedict(Thesaurus):
    def __init__(self, index: Index, name: str, version: str) -> None:
        super().__init__(index, name, version)
        self._english = index.records("english", tuple[str, ...])
        self._by_english = Keyed(index, "by_english", tuple[int, ...])

    def english(self, number: int) -> tuple[str, ...]:
        """The `word_key`s of the sense's English equivalents, without `to` and asides."""
        return self._english[number]

    def translated_as(self, english_key: str) -> tuple[int, ...]:
        """The senses that have this English equivalent. Words' first senses come first, then their second ones."""
        return self._by_english.get(english_key) or ()


def compile_cedict(writer: IndexWriter, file: Path) -> None:
    entries = _ENTRY.findall(_ABOUT_THE_ENTRY.sub("", gzip.decompress(file.read_bytes()).decode()))
    # CC-CEDICT has no frequencies. So names go last, and of a word's other readings, that with most senses goes first.
    entries.sort(key=lambda entry: (entry[1][:1].isupper(), -entry[2].count("/")))
    concepts = [
        Concept(None, (word,), gloss, "v" if gloss.startswith("to ") else None, _category(reading, gloss))
        for word, reading, glosses in entries
        for gloss in glosses.split("/")
    ]
    text = "".join(f"\n{concept.gloss}" for concept in concepts)
    for unwanted in (_ASIDE, _ASIDE, _NO_EQUIVALENT, _PADDING):  # Twice, for an aside within an aside.
        text = unwanted.sub("", text)
    lines = word_keys(text.split("\n")[1:])
    english = [[key for part in line.split(";") if (key := part.strip(" !?"))] for line in lines]
    words = by_word(concepts)
    write_thesaurus(writer, concepts, words)
    writer.records("english", english)
    places = {number: place for numbers in words.values() for place, number in enumerate(numbers)}
    order = sorted(places, key=places.__getitem__)
    write_keyed(writer, "by_english", distinct_numbers((key, number) for number in order for key in english[number]))


def _category(reading: str, gloss: str) -> str:
    """CC-CEDICT capitalises the reading of a name, and labels what is new."""
    if _REFERENCE.match(gloss):
        return REFERENCE
    if reading[:1].isupper():
        return NAME
    return SLANG if _SLANG.search(gloss) else ""


def compile_definitions(writer: IndexWriter, file: Path) -> None:
    rows = (line.split(maxsplit=3) for line in file.read_text("utf-8-sig").splitlines())
    concepts = [Concept(name, (word,), gloss, _POS.get(pos)) for name, word, pos, gloss in sorted(rows)]
    write_thesaurus(writer, concepts, by_word(concepts))
