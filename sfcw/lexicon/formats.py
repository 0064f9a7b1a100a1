"""The formats of a knowledge base, each read into the rows of a table. A file's format is told from its content."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, islice, zip_longest
from pathlib import Path

from sfcw.errors import InputError
from sfcw.languages import HAN
from sfcw.lexicon.taxonomy import hownet_taxonomy
from sfcw.tables import ColumnError, Row, open_text, read_table
from sfcw.tables.cells import split_sememes
from sfcw.tables.columns import Columns
from sfcw.tables.records import RECORD_LINE, flat_sememes
from sfcw.tables.rows import named_values

# A spreadsheet may have saved these with commas or semicolons, and with quotes.
_TREE_ROW = re.compile(r'"?(wn:\w+)[\s,;"]+(?:(bn:\w+)[\s,;"]+)?(=?\{.*?)[\s,;"]*', re.IGNORECASE)
_SET_ROW = re.compile(r'"?(bn:\d{8}[nvar])[\s,;"]+([^{\t]+)', re.IGNORECASE)
_WORD_ROW = re.compile(r'"?([^\t,;|"]+)"?[\t,;|]\s*"?(.*?)[\s,;"]*')
_WORD_ROW_2000 = re.compile(r'"?([^\t,;|"]+?|\S)"? *[/\t,;|]"?([A-Z]+) *"?(?:[/\t,;|]|$) *"?(.*?)[\s,;"]*')
_COUNTED_SENSES = re.compile(r"(\S+)\s+\d+((?:\s+\d+(?:\s+[^\s\d]\S*)+)+)")
_RETIRED = {"爱恋": "恋爱"}
"""The one sememe of SE-WRL's older edition that HowNet has dropped, with what 22 of its 28 words have today."""
_BINARY = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1")
_LINES_SNIFFED = 40
_TITLE_LINES = 4

_Line = tuple[int, str]


def rows_of(file: Path) -> Iterator[Row]:
    head = _head(file)
    first = next((line for _, line in head if line), "")
    if _TREE_ROW.fullmatch(first):
        return _babelsememe_trees(file)
    if _SET_ROW.fullmatch(first):
        return _babelsememe_sets(file)
    if _is_hownet_2000(first):
        return _hownet_2000(file)
    if _COUNTED_SENSES.fullmatch(first) and _names_sememes(re.sub(r"^\S+|\s\d+", "", first)):
        return _counted_senses(file)
    if _alternates(head):
        return _words_and_sets(file)
    return _words_beside_sets(file) if _has_sets_beside_words(head) else _table(file)


def is_dictionary(file: Path) -> bool:
    """Whether the file is HowNet's own: `KEY=value` records, or the word list of 2000."""
    filled = [line for _, line in _head(file) if line]
    if filled and _is_hownet_2000(filled[0]):
        return _has_flat_sets(file)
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


def _is_hownet_2000(line: str) -> bool:
    found = _WORD_ROW_2000.fullmatch(line)
    return found is not None and "|" in found[3] and not _has_header(line)


def _has_flat_sets(file: Path) -> bool:
    """Whether any definition is a set. In HowNet 2000 a function word's set has braces too, but commas and no colon."""
    definitions = (found[3] for _, line in _lines(file) if (found := _WORD_ROW_2000.fullmatch(line)))
    return any(not _is_tree(each) or ("," in each and ":" not in each) for each in definitions)


def _hownet_2000(file: Path) -> Iterator[Row]:
    is_flat = _has_flat_sets(file)
    for place, (word, pos, definition) in _matching(file, _WORD_ROW_2000, "a word, its class and its definition"):
        is_tree = _is_tree(definition) and (":" in definition or not is_flat)
        annotation = {"kdml": definition} if is_tree else {"sememes": flat_sememes(definition)}
        yield Row(place, named_values({"word": word, "pos": pos, **annotation}.items()))


def _counted_senses(file: Path) -> Iterator[Row]:
    """SE-WRL's lines: a word, its number of senses, and for each sense a count and that many sememes."""
    for place, (word, senses) in _matching(file, _COUNTED_SENSES, "a word, its number of senses, and their sememes"):
        for sense in re.split(r"\s+\d+\s", senses)[1:]:
            yield Row(place, {"word": word, "lang": "zh", "sememes": [_RETIRED.get(s, s) for s in sense.split()]})


def _words_beside_sets(file: Path) -> Iterator[Row]:
    for place, (word, annotation) in _matching(file, _WORD_ROW, "a word and its sememes"):
        yield Row(place, named_values([("word", word), ("kdml" if _is_tree(annotation) else "sememes", annotation)]))


def _has_sets_beside_words(head: list[_Line]) -> bool:
    lines = [line for _, line in head if line]
    annotations = [found[2] for line in lines if (found := _WORD_ROW.fullmatch(line))]
    is_majority = 2 * sum(_is_tree(text) or _names_sememes(text) for text in annotations) > len(lines)
    return is_majority and not any(map(_has_header, lines[:_TITLE_LINES]))


def _has_header(line: str) -> bool:
    return not {"kdml", "sememes"}.isdisjoint(map(Columns().meaning, re.split("[\t,;|]", line)[1:]))


def _is_tree(annotation: str) -> bool:
    return annotation.startswith("{") and annotation.endswith("}")


def _words_and_sets(file: Path) -> Iterator[Row]:
    pairs = list(_pairs(_lines(file)))
    # A dictionary of Chinese has a few words in other scripts, such as DNA.
    is_chinese = sum(bool(HAN.search(word)) for (_, word), _ in pairs) > 0.9 * len(pairs)
    name = file.name
    lang = "zh" if is_chinese else None
    for (number, word), (_, line) in pairs:
        # One missing line would turn every later word into a sememe.
        if not (sememes := _set_of(line)):
            raise InputError(f"{name}, line {number}: {word!r} has no line of HowNet's sememes after it")
        yield Row(f"{name}, line {number}", {"word": word, "lang": lang, "sememes": sememes, "merged": True})


@lru_cache(1 << 15)
def _set_of(line: str) -> list[str]:
    """Empty unless the line names one of HowNet's sememes."""
    sememes = split_sememes(line)
    return sememes if any(map(hownet_taxonomy().find, sememes)) else []


def _pairs(lines: Iterator[_Line]) -> Iterator[tuple[_Line, _Line]]:
    """hownet.txt alternates a word and its sememes. Its first word is empty, and is skipped."""
    head = list(islice(lines, 2))
    if len(head) == 2 and not head[0][1] and len(head[1][1].split()) > 1 and _names_sememes(head[1][1]):
        head = []
    filled = (line for line in chain(head, lines) if line[1])
    return zip_longest(filled, filled, fillvalue=(0, ""))


def _alternates(head: list[_Line]) -> bool:
    """Whether a line with a word is followed by a line of its sememes, as in hownet.txt."""
    pairs = [(word, sememes) for (_, word), (_, sememes) in _pairs(iter(head)) if sememes]
    # A whole row of a table may read as sememes: `fish`, a tab, `fish|鱼`.
    rows = [word for word, _ in pairs if re.search("[\t,;|]", word)]
    if 2 * len(rows) >= len(pairs) or "\t" in "".join(rows):
        return False
    return _names_sememes(pairs[0][1]) or 2 * sum(_names_sememes(sememes) for _, sememes in pairs) > len(pairs)


def _names_sememes(line: str) -> bool:
    """Whether the first name and at least half of all are sememes. The rest may have been renamed over the years."""
    found = [bool(hownet_taxonomy().find(name)) for name in split_sememes(line) or [line]]
    return found[0] and 2 * sum(found) >= len(found)


def _table(file: Path) -> Iterator[Row]:
    try:
        yield from read_table(file)
    except ColumnError as error:
        advice = "begin a knowledge base with a header such as word,pos,definition,kdml"
        raise InputError(f"{error.problem}; {advice}") from None


def _matching(file: Path, pattern: re.Pattern[str], expected: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    name = file.name
    for number, line in _lines(file):
        if found := pattern.fullmatch(line):
            yield f"{name}, line {number}", found.groups()
        elif line:
            raise InputError(f"{name}, line {number}: expected {expected}")


def _head(file: Path) -> list[_Line]:
    with file.open("rb") as stream:
        return [] if stream.read(4) in _BINARY else list(islice(_lines(file), _LINES_SNIFFED))


def _lines(file: Path) -> Iterator[_Line]:
    with open_text(file) as stream:
        yield from enumerate(map(str.strip, stream), 1)
