"""Lists as learners type them, such as `12. kettle [ˈketl] n.水壶` or `kettle: a pot for boiling water`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from sfcw.languages import HAN
from sfcw.tables.columns import SUBJECTS, Columns, is_language_name
from sfcw.tables.header import mostly
from sfcw.tables.rows import Note, Row, named_values
from sfcw.tables.shapes import GAP, is_comment, is_section, is_wordy, other_than_word, shown

_HAN = HAN.pattern
_GAP = f"(?:{GAP})?+"
_CLASS = r"(?:n|v|vt|vi|a|adj|ad|adv|prep|conj|pron|int|interj|num|art|aux|abbr)"
_LABEL = rf"(?:{_CLASS}\.(?![a-z]\.)(?:\s*[&/,]?\s*{_CLASS}\.)*|[(（](?:{_CLASS}|noun|verb|adjective|adverb)\.?[)）])"
_SYLLABLE = r"(?:[zcs]h|[b-df-hj-np-tw-z])?[aeiouüv]{1,3}(?:ng|n|r)?"
_TONED = r"[a-zü']*+[āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ][\w']*+|(?:[a-zü:]++[1-5])++"

_TAG = "NOUN|VERB|ADJ|ADV|PROPN|NN[SP]?|VB[DGNPZ]?|JJ|RB|n|v|vt|vi|adj|adv"
_IPA = "[\u0250-\u02ffæθðŋ]"
_ACCENT = "[英美]"
# What may come after the word, and so shows where it ends.
_AFTER_WORD = (
    rf"(?P<colon>\s*(?::\s|：|=(?={_HAN}))|\s+[-–—=]+\s|  (?=\s*+[a-z]))",  # kettle: a pot
    rf"(?:[\s_/](?=(?:{_TAG})$)|(?<={_HAN})/(?=[a-z]))(?P<tag>[A-Za-z]{{1,5}})$",  # kettle_NN, 漂亮/a
    rf"(?={_GAP}(?:\[|/[^/\[\s]*{_IPA})|{GAP}(?:/|{_LABEL}))",  # kettle [ˈketl], kettle n.
    rf"(?<=[a-z.]{{2}})(?=(?:\s+|\s*[(（]){_HAN})",  # kettle 水壶
    rf"(?<={_HAN})(?=\s+[^\W\d\u3400-\u9fff]|\s*[(（](?:[a-z]|{_TONED})|\s+{_HAN}\S{{6,}}$)",  # 水壶 kettle
    "$",
)

_MARKER = re.compile(r'"?(?:(\d{1,9})(?:[.)]\s+|[.)](?=[^\W\d])|[、．）]\s*)|[-•]\s+|\*(?!\*)\s*)')
_BARE_NUMBER = re.compile(r'\s*"?(\d{1,9}) +(?=[^\W\d]{2})')
_BOLD = re.compile(r"\*\*([^*]+)\*\*")
_LETTER = r'(?:[^\t,;|"\[/]|(?<=[a-z.])/(?=[a-z]))'
_WORD = re.compile(rf'"?(?:【(?P<bracketed>[^】]+)】|(?P<word>{_LETTER}+?)(?:{"|".join(_AFTER_WORD)}))')
_TOUCHING = re.compile(rf"(?<=[a-z]{{2}})(?={_HAN})")
_PRONUNCIATION = re.compile(
    rf"{_GAP}(?:{_ACCENT}?\s*\[([^\[\]]+)\](?:\s*{_ACCENT}\s*\[[^\[\]]+\])?|/([^/]+)/"
    rf"|[(（]?((?:{_TONED})(?: (?:{_TONED}))*)[)）]?)"
)
_CONTINUATION = re.compile(rf"(?!a\.\s*[A-Za-z]){_LABEL}\s*\S|{_ACCENT}?\s*[\[/][^\]/]*{_IPA}")
_BRACKETED = re.compile(r"[(（]([^()（）]+)[)）]")
_LABELLED = re.compile(rf"({_LABEL}){_GAP}(.*)")
_ANY_LABEL = re.compile(rf"(?<![A-Za-z.]){_LABEL}")
_PIECES = re.compile(rf"[,;，；、/]|{_LABEL}|[(（\[][^)）\]]*[)）\]]")
_SAYS_SOMETHING = re.compile(rf"{_HAN}|[^\W\d_]{{2}}")
_SEPARATOR = re.compile("[\t,;|]")
_AROUND = ' \t\u3000,;|":：-–—'
_LONGEST = 4000
_TOP_LINES = 5
_LINES_FOR_A_LAYOUT = 10
"""So many lines of one shape are the list's layout, and not a run of odd words."""

Entry = dict[str, str]


class Style(NamedTuple):
    """A list's layout, which no single line shows: by themselves, `24 hours` and `wifi密码` are words."""

    has_bare_numbers: bool = False
    """As in `24 kettle`, with no full stop after the number."""
    has_touching_glosses: bool = False
    """As in `kettle水壶`, with no space before the gloss."""

    def entry(self, line: str) -> Entry | None:
        """None for a bare word, and for a line of another shape."""
        marker = _MARKER.match(line) or (_BARE_NUMBER.match(line) if self.has_bare_numbers else None)
        text = _BOLD.sub(r"\1", line[marker.end() :] if marker else line)
        entry = _parts(text)
        if self.has_touching_glosses and len(entry or ()) < 2:
            entry = _parts(_TOUCHING.sub(" ", text, count=1))
        if not entry or not (marker or len(entry) > 1):
            return None
        return {"number": marker[1]} | entry if marker and marker[1] else entry

    def rows(self, lines: Iterable[str], name: str, note: Note) -> Iterator[Row]:
        has_begun = False
        for number, line in _joined(lines):
            place, entry = f"{name}, line {number}", self.entry(line)
            if not has_begun:
                if not entry and _is_title(line):
                    note(f"{place}: {shown(line)} is taken for a title")
                    continue
                if entry:
                    has_begun = True
                    if len(entry) > 1:
                        note(how_read(place, entry))
            yield Row(place, named_values((entry or {"word": line}).items()))


def glossed_style(sample: Sequence[str], columns: Columns) -> Style | None:
    """None unless most lines have more than a word, and none at the top is a table's header."""
    lines = [line for _, line in _joined(sample) if not is_comment(line) and not is_section(line)]
    style = Style(_has_bare_numbers(sample))
    if len(lines) >= _LINES_FOR_A_LAYOUT and mostly(map(_TOUCHING.search, lines)):
        style = style._replace(has_touching_glosses=True)
    entries = [style.entry(line) for line in lines]
    if not mostly(entries) or _has_header(lines, entries, columns):
        return None
    # In a list where most words have translations, `kettle水壶` is a word and its translation too.
    has_glosses = mostly(entry and "translations" in entry for entry in entries)
    return style._replace(has_touching_glosses=True) if has_glosses else style


def lone_entry(line: str) -> Entry | None:
    """The parts of a line that has a gloss, in a list whose other lines have none."""
    if not (other_than_word(line) or _ANY_LABEL.search(line)):
        return None
    entry = Style().entry(line.strip()) or {}
    return entry if entry.keys() - {"number", "word", "pos"} else None


def how_read(place: str, entry: Entry) -> str:
    parts = ", ".join(f"{name} {shown(value)}" for name, value in entry.items())
    return f"{place} is read as {parts}, and so are lines like it"


def gloss_kind(word: str, gloss: str) -> str:
    """Short pieces in the other language are translations. A mark, such as the level `B2`, says nothing of a sense."""
    if not _SAYS_SOMETHING.search(gloss):
        return "remarks"
    is_foreign = bool(HAN.search(word)) != bool(HAN.search(gloss))
    return "translations" if is_foreign and not any(map(is_wordy, _PIECES.split(gloss))) else "definition"


def column_kind(glossed: Iterable[tuple[str, str]]) -> str:
    """What a column of glosses holds, given each after its word."""
    are_translations = mostly(gloss_kind(word, gloss) == "translations" for word, gloss in glossed if gloss)
    return "translations" if are_translations else "definition"


def is_pronunciation(text: str) -> bool:
    return bool(
        _PRONUNCIATION.fullmatch(text) or (re.search(_IPA, text) and not HAN.search(text) and not is_wordy(text))
    )


def _joined(lines: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The filled lines with their numbers. One that begins with phonetics or `n.` is joined to the one above."""
    start, text = 0, ""
    for number, line in enumerate(map(str.strip, lines), 1):
        if text and len(text) < _LONGEST and _CONTINUATION.match(line):
            text += f" {line}"
        elif line.strip(_AROUND):
            if text:
                yield start, text
            start, text = number, line
    if text:
        yield start, text


def _has_bare_numbers(sample: Sequence[str]) -> bool:
    """Whether most lines begin with a number that is no part of the word: a line's number, or a count."""
    found = [match for line in sample if (match := _BARE_NUMBER.match(line))]
    counts_up = mostly(int(second[1]) == int(first[1]) + 1 for first, second in pairwise(found))
    is_layout = counts_up or len(found) >= _LINES_FOR_A_LAYOUT or any(match[0][0].isspace() for match in found)
    return is_layout and 2 * len(found) > len(sample)


def _has_header(lines: Sequence[str], entries: Sequence[Entry | None], columns: Columns) -> bool:
    """Whether a top line is a table's header. Without a known heading, it is so only if the entries are in columns."""
    cells = [cell.strip(_AROUND) for cell in _SEPARATOR.split(lines[0].strip(_AROUND))]
    names_words = any(columns.meaning(cell) in SUBJECTS for cell in cells) or all(map(is_language_name, cells))
    if columns.is_certain(lines[0]) or (len(cells) > 1 and names_words):
        return True
    pairs = list(zip(lines, entries, strict=True))
    after_words = (line.partition(entry["word"])[2].lstrip('"') for line, entry in pairs if entry)
    are_columns = mostly(map(_SEPARATOR.match, after_words))
    candidates = (line.strip(_AROUND) for line, entry in pairs[:_TOP_LINES] if not entry)
    return are_columns and any(map(_SEPARATOR.search, candidates))


def _is_title(line: str) -> bool:
    """Whether a line above the first entry is a title, and not a word that lacks its gloss."""
    if is_comment(line) or is_section(line):
        return False
    first, *others = map(Columns().meaning, line.split())
    return (first == "word" and any(others)) or (bool(others) and not line.islower()) or is_wordy(line)


def _parts(text: str) -> Entry | None:
    if len(text) > _LONGEST or not (found := _WORD.match(text[:250])):
        return None
    word = (found["bracketed"] or found["word"]).strip()
    rest = text[found.end() :]
    said = {"pos": found["tag"]} if found["tag"] else _said_of(word, rest)
    # A colon alone makes no gloss: `name: mine` is a setting, and `Star Wars: Andor` a title.
    is_false_gloss = found["colon"] and said.keys() <= {"definition", "remarks"} and not _is_gloss(rest.strip())
    has_cells = any("\t" in value for value in said.values())
    return None if is_false_gloss or has_cells or other_than_word(word) else {"word": word} | said


def _said_of(word: str, rest: str) -> Entry:
    """The pronunciation, part of speech and gloss in what follows a word."""
    said = {}
    if (sound := _PRONUNCIATION.match(rest)) and (HAN.search(word) or not sound[3]):
        said["pronunciation"], rest = sound[1] or sound[2] or sound[3], rest[sound.end() :]
    elif len(word) > 1 and (plain := re.match(rf"\s+((?:{_SYLLABLE}(?:[ ']|$)){{{len(word)}}})", rest)):
        said["pronunciation"], rest = plain[1].strip(), rest[plain.end() :]
    gloss = rest.strip(_AROUND)
    # Where each sense has a label of its own, the labels stay beside their senses.
    if (labelled := _LABELLED.match(gloss)) and not _ANY_LABEL.search(labelled[2]):
        said["pos"], gloss = labelled[1].strip("(（)）"), labelled[2].strip(_AROUND)
    if bracketed := _BRACKETED.fullmatch(gloss):
        gloss = bracketed[1]
    return said | {gloss_kind(word, gloss): gloss} if gloss else said


def _is_gloss(text: str) -> bool:
    return bool(HAN.search(text) or _ANY_LABEL.match(text)) or (" " in text and not text.istitle())
