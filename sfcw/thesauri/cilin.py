"""Tongyici Cilin, or a user's own thesaurus: groups of words under hierarchical codes."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path

import msgspec

from sfcw.errors import InputError
from sfcw.languages import word_key
from sfcw.storage.index import Index, IndexWriter

LEVELS = (2, 4, 5, 7)
"""How many characters of a code name each level, from the broad classes down to one group."""

_CODED = re.compile(r'([A-Z][a-z]\d\d[A-Z]\d\d)[\s,;"]*([=#@])(.*)')
_CODE_BEGUN = re.compile(r"[A-Z][a-z]\d\d[A-Z]\d")
_HEADING = re.compile(r"[A-Za-z]([a-z](\d\d[A-Z]?)?)?([\s=].*)?")
_SEPARATOR = "[,、;|\t]|=>"
_PADDING = ' \t\n",;\ufeff\u200b\0\x1a'


class Group(msgspec.Struct, frozen=True, array_like=True, gc=False):
    code: str
    """Empty in a thesaurus that has no hierarchy."""
    synonymous: bool
    """False for a `#` group, whose words are only related."""
    words: tuple[str, ...]


class Cilin:
    def __init__(self, index: Index, version: str) -> None:
        self._index = index
        self.version = version

    def groups(self, key: str) -> list[Group]:
        return [self._groups[number] for number in self._by_word.get(key, ())]

    def under(self, prefix: str) -> list[Group]:
        """The groups of one class, named by the first 4 or 5 characters of a code."""
        return [self._groups[number] for number in self._by_prefix.get(prefix, ())]

    @cached_property
    def _groups(self) -> list[Group]:
        return self._index.value("groups", list[Group])

    @cached_property
    def _by_word(self) -> dict[str, tuple[int, ...]]:
        return self._index.value("by_word", dict[str, tuple[int, ...]])

    @cached_property
    def _by_prefix(self) -> dict[str, tuple[int, ...]]:
        return self._index.value("by_prefix", dict[str, tuple[int, ...]])


def compile_cilin(file: Path, writer: IndexWriter) -> None:
    groups = list(_read_groups(file))
    by_word, by_prefix = defaultdict(list), defaultdict(list)
    for number, group in enumerate(groups):
        for key in dict.fromkeys(map(word_key, group.words)):
            by_word[key].append(number)
        if group.code:
            by_prefix[group.code[:4]].append(number)
            by_prefix[group.code[:5]].append(number)
    writer.value("groups", groups)
    writer.value("by_word", by_word)
    writer.value("by_prefix", by_prefix)


def _read_groups(file: Path) -> Iterator[Group]:
    """Lines in Cilin's form or, in a file that has none, a group of synonyms on each line."""
    from sfcw.tables import open_text

    with open_text(file) as stream:
        stripped = (unicodedata.normalize("NFKC", line).strip(_PADDING) for line in stream)
        lines = {number: line for number, line in enumerate(stripped, 1) if line and not line.startswith("#")}
    if not lines:
        raise InputError(f"{file.name} is empty")
    if any(map(_CODED.match, lines.values())):
        return _coded_groups(lines, file.name)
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


def _words(text: str, separator: str) -> tuple[str, ...]:
    return tuple(filter(None, (word.strip(_PADDING) for word in re.split(separator, text))))
