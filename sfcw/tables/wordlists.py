"""Word lists from NLP and input methods that have one entry on a line and no header: CC-CEDICT, jieba, Rime."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, takewhile
from typing import NamedTuple

from sfcw.languages import HAN
from sfcw.tables.rows import Row, Values, filled_values, named_values
from sfcw.tables.shapes import GAP
from sfcw.tables.tagsets import PKU

_TOKEN = r'[^\s,;|"]++'
_TAG = "|".join([*PKU, "n", "v", "a", "x"])
_ASIDE = re.compile(r"\([^()]*\)|^\s*(to|an?|the) ")
_ENGLISH_PHRASE = re.compile(r"[A-Za-z][A-Za-z'-]*( [A-Za-z'-]+){0,2}")
_NOT_A_MEANING = re.compile(r"CL:|(also|Taiwan|old) pr\.")
_CROSS_REFERENCE = re.compile(r"(\w+ )?variant of |see (also )?[^ -~]|used in [^ -~]")


class LineFormat(NamedTuple):
    pattern: re.Pattern[str]
    values: Callable[[re.Match[str]], Iterable[Values]]

    def rows(self, lines: Iterable[str], name: str) -> Iterator[Row]:
        for number, line in enumerate(map(str.strip, lines), 1):
            found = self.pattern.fullmatch(line)
            if found and not line.startswith("# "):
                for values in self.values(found):
                    yield Row(f"{name}, line {number}", filled_values(values))
            elif not _is_blank(line):
                yield Row(f"{name}, line {number}", named_values([("word", line)]))


def _cedict_senses(entry: re.Match[str]) -> Iterator[Values]:
    parts = [part for part in entry["glosses"].split("/") if part.strip()]
    glosses = [part for part in parts if not _NOT_A_MEANING.match(part)]
    remarks = [part for part in parts if part not in glosses]
    for gloss in glosses or [""]:
        refers = _CROSS_REFERENCE.match(gloss)
        phrases = (_ASIDE.sub("", _ASIDE.sub("", phrase)).strip() for phrase in gloss.split(";"))
        yield {
            "word": entry["simplified"],
            "lang": "zh",
            "definition": None if refers else gloss,
            "translations": ", ".join(filter(_ENGLISH_PHRASE.fullmatch, phrases)),
            "traditional": entry["traditional"],
            "pinyin": entry["pinyin"],
            "remarks": "; ".join([gloss, *remarks] if refers else remarks),
        }


def _counted_word(entry: re.Match[str]) -> Iterator[Values]:
    word, count, tag = entry.groups()
    values = {"word": word, "pos": PKU.get(tag, tag), "frequency": count and int(count)}
    yield values | {"typed": {"pos": tag}} if tag else values


def _groups(entry: re.Match[str]) -> list[Values]:
    return [entry.groupdict()]


_CEDICT = LineFormat(
    re.compile(
        rf'"?(?P<traditional>{_TOKEN}){GAP}(?P<simplified>{_TOKEN}){GAP}'
        rf'\[+(?P<pinyin>[^\[\]]*)\]+{GAP}/(?P<glosses>.*)/[\s,;|"]*'
    ),
    _cedict_senses,
)
_SYNSETS = LineFormat(
    re.compile(
        rf'"?(?P<synset>[nvar]\d{{8}}|\d{{8}}-[nvasr])(?:{GAP}(?P<kind>(?:\w+:)?(?:lemma|def|exe)(?::\w+)?)(?={GAP}))?'
        rf'(?:{GAP}(?P<label>.*?)"?)?'
    ),
    _groups,
)
_COUNTED = LineFormat(
    re.compile(rf'"?([^\t,;|"]{{1,200}}?)(?=[\s,;|"])(?:{GAP}(\d{{1,15}}))?(?:{GAP}({_TAG}))?[,;|"]*'), _counted_word
)
_SOGOU = LineFormat(re.compile(rf"\"?(?P<pinyin>(?:'[a-z]+)+){GAP}(?P<word>{HAN.pattern}[^\s,;|\"]*)[,;|\"]*"), _groups)
_RIME = LineFormat(
    re.compile(r'"?(?P<word>[^\t,;|"#]+)(?:[\t,;|"]+(?P<code>[^\t,;|"]*))??(?:[\t,;|"]+(?P<weight>[\d.%]+))?[\t,;|"]*'),
    _groups,
)
_MARKED_FORMATS = (_CEDICT, _SYNSETS, _SOGOU)
_SURELY_COUNTS = 10
"""So many lines that all end in a number are counted words, even if they could be names such as `Apollo 11`."""


def rime_rows(lines: Iterable[str], name: str) -> Iterator[Row]:
    """A dictionary of the Rime input method. Its words come after a header in YAML, which ends with `...`."""
    lines = iter(lines)
    above = sum(1 for _ in takewhile(lambda line: line.rstrip('\t,;|" \n') != "...", lines)) + 1
    return _RIME.rows(chain([""] * above, ("" if line.startswith("#") else line for line in lines)), name)


def is_rime(sample: Sequence[str]) -> bool:
    lines = [line.strip('\t,;|" \n') for line in sample]
    return "..." in lines and any(line.startswith("name:") for line in lines[: lines.index("...")])


def line_format(sample: Sequence[str]) -> LineFormat | None:
    """The format that a file's first lines are in, if it is one of these."""
    lines = [text for line in sample if not _is_blank(text := line.strip())]
    for known in _MARKED_FORMATS:
        if lines and known.pattern.fullmatch(lines[0]):
            return known
    return _COUNTED if _are_counted(lines) else None


def _are_counted(lines: Sequence[str]) -> bool:
    """Whether the lines are words with a frequency or a tag, as in jieba's dictionaries."""
    counted = [found for line in lines if (found := _COUNTED.pattern.fullmatch(line)) and (found[2] or found[3])]
    # A header, or any other row of several cells, makes it a table.
    if not counted or any(re.search("[\t,;|，]", line) and not _COUNTED.pattern.fullmatch(line) for line in lines):
        return False
    # jieba lets a word go without its count or its tag. In English, `Apollo 11` and `vitamin a` are words.
    counts = sum(bool(found[2]) for found in counted)
    chinese = sum(bool(HAN.search(found[1])) for found in counted)
    is_chinese = HAN.search(lines[0]) and 2 * chinese + bool(counts) > len(lines)
    plain = {found[1] for found in counted if found[1].isalpha() and found[1].islower()}
    is_english = counts == len(lines) >= (2 if len(plain) == counts else _SURELY_COUNTS)
    return bool(is_chinese) or is_english


def has_marked_lines(sample: Sequence[str]) -> bool:
    """Whether the lines are all in a format that no list of words or table could be taken for."""
    lines = [text for line in sample if not _is_blank(text := line.strip())]
    has_parts = bool(lines) and all(re.search(GAP, line.strip(',;|"')) for line in lines)
    return has_parts and any(all(map(known.pattern.fullmatch, lines)) for known in _MARKED_FORMATS)


def _is_blank(line: str) -> bool:
    """Whether the line is empty or a comment. `#hashtag` is neither."""
    return not line.strip(',;|"#') or bool(re.match(r'"?#[\s!,;]', line))
