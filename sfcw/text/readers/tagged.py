"""Text in which each word carries its tag, as `word/tag` or `word_TAG`."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from sfcw.errors import InputError
from sfcw.languages import HAN
from sfcw.text.conllu import MOST_LINES
from sfcw.text.readers.tagsets import tagset_of, universal_tags
from sfcw.text.words import Sentence, Token

_UNSPACED = re.compile(r"\S+")
# The People's Daily brackets a name of several words, spells out a reading in braces, and numbers each paragraph.
_WORD = re.compile(
    r"(?:\[(?![/_]))?(\S+?)(?:\{\w+\})?[/_]([A-Za-z][\w$*+-]{0,11}?|-[A-Z]{3}-|[^\w\s/]{1,2})(?:\]/?\w*)?"
)
_PARAGRAPH = re.compile(r"(\d{8}-\d\d-\d{3})-\d{3}")
_FULL_STOPS = frozenset(".!?。！？")
_LONGEST_ITEM = 300


class Word(NamedTuple):
    text: str
    tag: str
    start: int
    end: int
    lemma: str | None = None
    id: str | None = None


def looks_tagged(beginning: str) -> bool:
    items = beginning.split()[:2000]
    words = _words_and_tags(items)
    return len(words) > 1 and len(words) >= 0.8 * len(items) and tagset_of(words)[1] > 0.6


def read_tagged(lines: Iterable[str], name: str, beginning: str) -> Iterator[Sentence]:
    """A sentence ends with its line, or at a full stop. Its `lang` is left empty, for the caller to fill."""
    tagset, _ = tagset_of(_words_and_tags(beginning.split()))
    start = 0
    for number, line in enumerate(lines, 1):
        words: list[Word] = []
        document = None
        for item in _UNSPACED.finditer(line):
            found, at = _match(item[0]), start + item.start()
            word = Word(found[1], found[2], at + found.start(1), at + found.end(1)) if found else None
            if word and not words and (paragraph := _PARAGRAPH.fullmatch(word.text)):
                document = paragraph[1]
                continue
            if words and words[-1].text in _FULL_STOPS and item[0][0].isalnum():
                yield sentence_of(words, tagset, document, f"{name}, line {number}")
                words = []
            words.append(word or Word(item[0], "", at, at + len(item[0])))
        if words:
            yield sentence_of(words, tagset, document, f"{name}, line {number}")
        start += len(line)


def sentence_of(words: Sequence[Word], tagset: Mapping[str, str], document: str | None, place: str) -> Sentence:
    if len(words) > MOST_LINES:
        raise InputError(f"{place}: a sentence has over {MOST_LINES:,} words")
    text, tokens = "", []
    for word, tag in zip(words, universal_tags(((word.text, word.tag) for word in words), tagset), strict=True):
        if text and not (HAN.match(text[-1]) or HAN.match(word.text)):
            text += " "
        lemma = word.lemma or (word.text.lower() if word.text.istitle() and tag != "PROPN" else word.text)
        tokens.append(Token(word.text, lemma, tag, len(text), len(text) + len(word.text), id=word.id))
        text += word.text
    places = [(word.start, word.end) for word in words]
    reason = "" if any(word.tag or word.id for word in words) else "Its words have no tags, as the file's others do"
    return Sentence(text, words[0].start, "", tokens, (), document, places, untagged=reason, segmented=True)


def _words_and_tags(items: Iterable[str]) -> list[tuple[str, str]]:
    return [(found[1], found[2]) for found in map(_match, items) if found]


def _match(item: str) -> re.Match[str] | None:
    return _WORD.fullmatch(item) if len(item) <= _LONGEST_ITEM else None
