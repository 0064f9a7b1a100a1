"""Lists as learners type them, such as `12. kettle [ˈketl] n.水壶` or `kettle: a pot for boiling water`."""

import re
from collections.abc import Iterable, Iterator, Sequence

from sfcw.languages import HAN
from sfcw.tables.columns import Columns
from sfcw.tables.header import mostly
from sfcw.tables.rows import Row, named_values
from sfcw.tables.shapes import is_wordy, other_than_word

_HAN = HAN.pattern
# A spreadsheet may have saved the line with another separator, and with quotes.
_GAP = r'[\s,;|"]*+'
_CLASS = r"(?:n|v|vt|vi|a|adj|ad|adv|prep|conj|pron|int|interj|num|art|aux|abbr)"
_LABEL = rf"(?:{_CLASS}\.(?![a-z]\.)(?:\s*[&/,]?\s*{_CLASS}\.)*|[(（](?:{_CLASS}|noun|verb|adjective|adverb)\.?[)）])"
_SYLLABLE = r"(?:[zcs]h|[b-df-hj-np-tw-z])?[aeiouüv]{1,3}(?:ng|n|r)?"
_TONED = r"[a-zü']*+[āáǎàēéěèīíǐìōóǒòūúǔùǖǘǚǜ][^\s,;|\"]*+|(?:[a-zü:]++[1-5])++"

_TAG = "NOUN|VERB|ADJ|ADV|PROPN|NN[SP]?|VB[DGNPZ]?|JJ|RB|n|v|vt|vi|adj|adv"
_IPA = "[\u0250-\u02ffæθðŋ]"
_ACCENT = "[英美]"
# What may come after the word, and so shows where it ends.
_AFTER_WORD = (
    rf"(?P<colon>\s*(?::\s|：|=(?={_HAN}))|\s+[-–—=]+\s|  (?=\s*+[a-z]))",
    rf"[\s_/](?P<tag>{_TAG})$",
    rf'(?=(?:[\s,;|"]{_GAP})?(?:\[|/[^/]*{_IPA})|[\s,;|"]{_GAP}(?:/|{_LABEL}))',
    rf"(?<=[a-z.]{{2}})(?=(?:\s+|\s*[(（]){_HAN})|(?<=[a-z]{{3}})(?={_HAN})",
    rf"(?<={_HAN})(?=\s+[^\W\d\u3400-\u9fff]|\s*[(（][a-z]|\s+{_HAN}\S{{6,}}$)",
    "$",
)

_MARKER = re.compile(r'"?(?:(\d{1,9})(?:[.)]\s+|[.)](?=[^\W\d])|[、．）]\s*| +(?=[^\W\d]{2}))|[-•]\s+|\*\s*)')
_WORD = re.compile(rf'"?(?:【(?P<bracketed>[^】]+)】|(?P<word>[^\t,;|"\[/]+?)(?:{"|".join(_AFTER_WORD)}))')
_SOUND = re.compile(
    rf"{_GAP}(?:{_ACCENT}?\s*\[([^\[\]]+)\](?:\s*{_ACCENT}\s*\[[^\[\]]+\])?|/([^/]+)/"
    rf"|[(（]?((?:{_TONED})(?: (?:{_TONED}))*)[)）]?)"
)
_BRACKETED = re.compile(r"[(（]([^()（）]+)[)）]")
_LABELLED = re.compile(rf"({_LABEL}){_GAP}(.*)")
_ANY_LABEL = re.compile(rf"(?<![A-Za-z.]){_LABEL}")
_PIECES = re.compile(rf"[,;，；、/]|{_LABEL}|[(（\[][^)）\]]*[)）\]]")
_AROUND = ' \t\u3000,;|":：-–—'
_LONGEST = 4000


def is_glossed(sample: Sequence[str]) -> bool:
    """Whether most lines have more than a word, and no other line has cells, as a table's header would."""
    entries = [(line, _entry(line)) for line in map(str.strip, sample)]
    has_cells = any(re.search("[\t,;|]", line.strip(_AROUND)) for line, entry in entries[:5] if not entry)
    # By itself, `20 questions` is a word.
    if len(entries) == 1 and len(entries[0][1] or ()) < 3 and not other_than_word(sample[0]):
        return False
    return not has_cells and mostly(entry for _, entry in entries)


def glossed_rows(lines: Iterable[str], name: str) -> Iterator[Row]:
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.strip(_AROUND) and not (number == 1 and _is_header(line)):
            yield Row(f"{name}, line {number}", named_values((_entry(line) or {"word": line}).items()))


def gloss_kind(word: str, gloss: str) -> str:
    """Short pieces in the other language are translations."""
    is_foreign = bool(HAN.search(word)) != bool(HAN.search(gloss))
    return "translations" if is_foreign and not any(map(is_wordy, _PIECES.split(gloss))) else "definition"


def _is_header(line: str) -> bool:
    first, *others = map(Columns().meaning, line.split())
    return first == "word" and any(others) and not _entry(line)


def _entry(line: str) -> dict[str, str] | None:
    """None for a bare word, and for a line of another shape."""
    marker = _MARKER.match(line)
    text = line[marker.end() :] if marker else line
    if len(text) > _LONGEST or not (found := _WORD.match(text[:250])):
        return None
    word, rest = (found["bracketed"] or found["word"]).strip(), text[found.end() :]
    if other_than_word(word):
        return None
    entry = {"number": marker[1], "word": word} if marker and marker[1] else {"word": word}
    entry |= {"pos": found["tag"]} if found["tag"] else _said_of(word, rest)
    # `name: mine` is a setting, and `Star Wars: Andor` a title.
    is_slight = found["colon"] and list(entry)[-2:] == ["word", "definition"] and not _is_gloss(entry["definition"])
    has_cells = any("\t" in value for value in entry.values())
    return None if is_slight or has_cells or not (marker or len(entry) > 1) else entry


def _said_of(word: str, rest: str) -> dict[str, str]:
    said = {}
    if (sound := _SOUND.match(rest)) and (HAN.search(word) or not sound[3]):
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
    return bool(HAN.search(text)) or (" " in text and not text.istitle())
