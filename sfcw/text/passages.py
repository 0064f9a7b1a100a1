"""Cuts a plain text of any size into passages that are small enough to parse, between sentences where it can."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple, TextIO

from sfcw.languages import HAN, language_of

LONGEST = 3_000

# A line that ends in mid-sentence was wrapped, and goes on.
_END = re.compile(r"""(?:[.!?。！？…]["'”’」』)）]*[^\S\n]*\n|\n[^\S\n]*\n)\s*""")
_LESSER_ENDS = (re.compile(r"(?s).*(?:[.!?]\s|[。！？])"), re.compile(r"(?s).*[\s，；]"))
_WORD = re.compile(rf"{HAN.pattern}|(?:(?!{HAN.pattern})[^\W\d_])+")


class Passage(NamedTuple):
    text: str
    start: int
    document: str | None = None
    segmented: bool = False
    """Whether its own spaces part its Chinese words."""


def passages(text: TextIO, document: str | None = None, *, segmented: bool = False) -> Iterator[Passage]:
    start, unread = 0, ""
    while unread := unread + text.read(LONGEST - len(unread)):
        found = _END.search(unread)
        if not found and len(unread) == LONGEST:
            found = next(filter(None, (end.match(unread) for end in _LESSER_ENDS)), None)
        length = found.end() if found else len(unread)
        if not unread[:length].isspace():
            yield Passage(unread[:length], start, document, segmented)
        start, unread = start + length, unread[length:]


def language_of_text(text: str) -> str:
    """That of most of its words. Each Chinese character counts as one, and Japanese is known by its kana."""
    if text.isascii():
        return "en"
    counts = Counter(map(language_of, _WORD.findall(text)))
    if 10 * counts["ja"] > counts["zh"]:
        counts["ja"] += counts.pop("zh", 0)
    return max(counts, key=counts.__getitem__, default="en")
