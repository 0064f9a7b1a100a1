"""The formats of a knowledge base, each read into the rows of a table. A file's format is told from its content."""

import re
from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from pathlib import Path

from sfcw.errors import InputError
from sfcw.languages import HAN
from sfcw.lexicon.taxonomy import hownet_taxonomy
from sfcw.tables import Row, open_text, read_table
from sfcw.tables.cells import split_sememes
from sfcw.tables.records import RECORD_LINE

# A spreadsheet may have saved these with commas or semicolons, and with quotes.
_TREE_ROW = re.compile(r'"?(wn:\w+)[\s,;"]+(?:(bn:\w+)[\s,;"]+)?(=?\{.*?)[\s,;"]*', re.IGNORECASE)
_SET_ROW = re.compile(r'"?(bn:\d{8}[nvar])[\s,;"]+([^{\t]+)', re.IGNORECASE)
_COLUMN_ADVICE = re.compile(r"; [^;]*--column.*")
_BINARY = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1")
_LINES_SNIFFED = 40

_Line = tuple[int, str]


def rows_of(file: Path) -> Iterator[Row]:
    head = _head(file)
    first = next((line for _, line in head if line), "")
    if _TREE_ROW.fullmatch(first):
        return _babelsememe_trees(file)
    if _SET_ROW.fullmatch(first):
        return _babelsememe_sets(file)
    return _words_and_sets(file) if _alternates(head) else _table(file)


def is_dictionary(file: Path) -> bool:
    """Whether the file holds HowNet's own `KEY=value` records."""
    filled = [line for _, line in _head(file) if line]
    return 2 * sum(bool(RECORD_LINE.match(line)) for line in filled) > len(filled)


def _babelsememe_trees(file: Path) -> Iterator[Row]:
    for place, (synset, babelnet, kdml) in _matching(file, _TREE_ROW, "a WordNet id, a BabelNet id and KDML"):
        is_quoted_cell = '=""' in kdml
        yield Row(
            place, {"synset": synset, "babelnet": babelnet, "kdml": kdml.replace('""', '"') if is_quoted_cell else kdml}
        )


def _babelsememe_sets(file: Path) -> Iterator[Row]:
    for place, (babelnet, sememes) in _matching(file, _SET_ROW, "a BabelNet id and sememes"):
        yield Row(place, {"babelnet": babelnet, "sememes": split_sememes(sememes)})


def _words_and_sets(file: Path) -> Iterator[Row]:
    pairs = list(_pairs(_lines(file)))
    # A dictionary of Chinese has a few words in other scripts, such as DNA.
    is_chinese = sum(bool(HAN.search(word)) for (_, word), _ in pairs) > 0.9 * len(pairs)
    name, lang = file.name, "zh" if is_chinese else None
    for (number, word), (_, line) in pairs:
        sememes = split_sememes(line)
        # One missing line would turn every later word into a sememe.
        if not any(map(hownet_taxonomy().find, sememes)):
            raise InputError(f"{name}, line {number}: {word!r} has no line of HowNet's sememes after it")
        yield Row(f"{name}, line {number}", {"word": word, "lang": lang, "sememes": sememes})


def _pairs(lines: Iterator[_Line]) -> Iterator[tuple[_Line, _Line]]:
    """hownet.txt alternates a word and its sememes. Its first word is empty, and is skipped."""
    head = list(islice(lines, 2))
    if len(head) == 2 and not head[0][1] and len(head[1][1].split()) > 1 and _names_sememes(head[1][1]):
        head = []
    filled = (line for line in chain(head, lines) if line[1])
    return zip_longest(filled, filled, fillvalue=(0, ""))


def _alternates(head: list[_Line]) -> bool:
    pairs = [(word, sememes) for (_, word), (_, sememes) in _pairs(iter(head)) if sememes]
    # A whole row of a table may read as sememes: `fish`, a tab, `fish|鱼`.
    rows = [word for word, _ in pairs if re.search("[\t,;|]", word)]
    if 2 * len(rows) >= len(pairs) or "\t" in "".join(rows):
        return False
    return _names_sememes(pairs[0][1]) or 2 * sum(_names_sememes(sememes) for _, sememes in pairs) > len(pairs)


def _names_sememes(line: str) -> bool:
    return all(map(hownet_taxonomy().find, split_sememes(line) or [line]))


def _table(file: Path) -> Iterator[Row]:
    try:
        yield from read_table(file)
    except InputError as error:
        advice = "; begin a knowledge base with a header such as word,pos,definition,kdml"
        raise InputError(_COLUMN_ADVICE.sub(advice, str(error))) from None


def _matching(file: Path, pattern: re.Pattern[str], expected: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    name = file.name
    for number, line in _lines(file):
        if found := pattern.fullmatch(line):
            yield f"{name}, line {number}", found.groups()
        elif line:
            raise InputError(f"{name}, line {number}: expected {expected}, separated by tabs")


def _head(file: Path) -> list[_Line]:
    with file.open("rb") as stream:
        return [] if stream.read(4) in _BINARY else list(islice(_lines(file), _LINES_SNIFFED))


def _lines(file: Path) -> Iterator[_Line]:
    with open_text(file) as stream:
        yield from enumerate(map(str.strip, stream), 1)
