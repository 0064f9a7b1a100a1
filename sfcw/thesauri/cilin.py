"""Tongyici Cilin, or a user's own thesaurus: groups of words under hierarchical codes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from sfcw.errors import InputError
from sfcw.storage.index import IndexWriter
from sfcw.thesauri.base import Concept, Thesaurus
from sfcw.thesauri.compiling import by_word, write_thesaurus

_PARENT_LENGTH = {7: 5, 5: 4, 4: 2}
"""How many characters of a code name the class above."""
_CODE = re.compile(r'([A-Z][a-z]\d\d[A-Z]\d\d)[\s,;"]*([=#@]?)')
_CODED = re.compile(r'([A-Z][a-z]\d\d[A-Z]\d\d)[\s,;"]*([=#@])(.*)')
_MARKUP = re.compile(r'[\[{]\s*([\[{"\']|$)|<[?!\w]')
_SYNSET = re.compile(r"\b\d{8}-[nvasr]\b")
_CODE_BEGUN = re.compile(r"[A-Z][a-z]\d\d[A-Z]\d")
_HEADING = re.compile(r"[A-Za-z]([a-z](\d\d[A-Z]?)?)?([\s=].*)?")
_SEPARATOR = "[,、;|\t]|=>"
_PADDING = ' \t\n",;\ufeff\u200b\0\x1a'
_TOP_LINES = 3


class Group(NamedTuple):
    code: str
    """Empty in a thesaurus that has no hierarchy."""
    synonymous: bool
    """False for a `#` group, whose words are only related."""
    words: tuple[str, ...]


class Cilin(Thesaurus):
    """Its concepts are the groups, and then the classes above them, which have no words. An id is a code."""

    kinds = ("synonym", "related", "taxonomic")

    def _field(self, number: int, kind: str) -> Sequence[str]:
        if kind != "taxonomic":
            own_kind = "related" if number in self._only_related else "synonym"
            return self.concept(number).words if kind == own_kind else ()
        # The classes have no names, but the first group of each holds its most general words.
        parent = self.linked([number], "hypernym")
        first_beside_parent = self.linked(self.linked(parent, "hypernym"), "hyponym")[:1]
        firsts = (self.linked([above], "hyponym")[0] for above in parent + first_beside_parent)
        return [word for first in firsts if first != number for word in self.concept(first).words[:3]]

    @cached_property
    def _only_related(self) -> frozenset[int]:
        return self._index.value("only_related", frozenset[int])


def compile_cilin(writer: IndexWriter, file: Path) -> None:
    groups = list(_read_groups(file))
    codes = dict.fromkeys(group.code[:length] for length in _PARENT_LENGTH.values() for group in groups if group.code)
    classes = {code: number for number, code in enumerate(codes, len(groups))}
    concepts = [Concept(group.code or None, group.words) for group in groups] + [Concept(code, ()) for code in classes]
    parents = {
        number: classes[concept.id[: _PARENT_LENGTH[len(concept.id)]]]
        for number, concept in enumerate(concepts)
        if concept.id and len(concept.id) in _PARENT_LENGTH
    }
    below, above = list(parents), list(parents.values())
    write_thesaurus(writer, concepts, by_word(concepts), {"hypernym": (below, above), "hyponym": (above, below)})
    writer.value("only_related", [number for number, group in enumerate(groups) if not group.synonymous])


def _read_groups(file: Path) -> Iterator[Group]:
    """Lines with Cilin's codes or, in a file that has none, a group of synonyms on each line."""
    from sfcw.tables import open_text

    with open_text(file) as stream:
        stripped = (unicodedata.normalize("NFKC", line).strip(_PADDING) for line in stream)
        lines = {number: line for number, line in enumerate(stripped, 1) if line and not line.startswith("#")}
    if not lines:
        raise InputError(f"{file.name} is empty")
    if any(map(_MARKUP.match, islice(lines.values(), _TOP_LINES))):
        raise InputError(
            f"{file.name} is JSON or XML; give a thesaurus as plain text, with a group of words on each line"
        )
    if any(map(_SYNSET.search, lines.values())):
        raise InputError(f"{file.name} has synset ids; a wordnet's lines are like 02084071-n<tab>fra:lemma<tab>chien")
    if any(map(_CODED.match, lines.values())):
        return _coded_groups(lines, file.name)
    if any(map(_CODE.search, lines.values())):
        return _groups_by_word(lines, file.name)
    # With a separator anywhere, a space belongs to a word such as `ice cream`.
    separator = _SEPARATOR if any(map(re.compile(_SEPARATOR).search, lines.values())) else r"\s"
    return (Group("", True, _words(line, separator)) for line in lines.values())


def _coded_groups(lines: dict[int, str], name: str) -> Iterator[Group]:
    below_title = False
    for number, line in lines.items():
        if found := _CODED.match(line):
            below_title = True
            yield Group(found[1], found[2] != "#", _words(found[3], rf"\s|{_SEPARATOR}"))
        elif (below_title or _CODE_BEGUN.match(line)) and not _HEADING.fullmatch(line):
            raise InputError(f"{name}, line {number}: expected a code such as Aa01A01=, then words")


def _groups_by_word(lines: dict[int, str], name: str) -> Iterator[Group]:
    """For a file with a line for each word: the word, perhaps the number of its codes, and the codes."""
    groups = defaultdict(list)
    for place, (number, line) in enumerate(lines.items()):
        word, *_ = _words(line, rf"\s|{_SEPARATOR}") or ("",)
        codes = _CODE.findall(line)
        if _CODE.match(word) or (place and not codes):
            raise InputError(f"{name}, line {number}: expected a code such as Aa01A01= before words, or after one word")
        for code in codes:
            groups[code].append(word)
    return (Group(code, mark != "#", tuple(words)) for (code, mark), words in sorted(groups.items()))


def _words(text: str, separator: str) -> tuple[str, ...]:
    return tuple(filter(None, (word.strip(_PADDING) for word in re.split(separator, text))))
