"""Cuts a plain text of any size into passages that are small enough to parse, between sentences where it can."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, TextIO

from sfcw.languages import HAN
from sfcw.text.words import Sentence, Token

LONGEST = 3_000
"""The most characters in a passage."""

_LONGEST_ITEM = 30
"""The widest line that is taken for an item of a list and not for wrapped prose. A Chinese character counts as 2."""

_FULL_STOP = r"""[.!?。！？…]["'”’」』)）]*"""
_BULLET = r"[^\S\n]*(?:[-–*+#>]+[^\S\n]|[•·▪●◦]|\(?\d{1,3}[.)][^\S\n]|\d{1,3}、)"
# A line that ends in mid-sentence was wrapped, and goes on, unless an item of a list follows.
_END = re.compile(rf"(?:{_FULL_STOP}[^\S\n]*\n|\n[^\S\n]*\n)\s*|\n(?={_BULLET})")
_LESSER_ENDS = (re.compile(r"(?s).*(?:[.!?]\s|[。！？])"), re.compile(r"(?s).*\n"), re.compile(r"(?s).*[\s，；]"))
_PROSE = re.compile(rf"{_FULL_STOP}|\w-$")
_LINE_END = re.compile(r"\n\s*")


class Passage(NamedTuple):
    text: str
    start: int
    document: str | None = None
    segmented: bool = False
    """Whether its own spaces part its Chinese words."""
    places: Sequence[tuple[int, int]] = ()
    """Where each character is in a source that has markup, which `text` lacks."""
    touches_next: bool = False
    """Whether the next passage follows with no space."""

    def part(self, start: int, end: int) -> "Passage":
        text, places = self.text[start:end], self.places[start:end]
        return Passage(text, self.start + start, self.document, self.segmented, places, self._goes_on_at(end))

    def sentence(self, lang: str, tokens: Sequence[Token], start: int) -> Sentence:
        """The sentence that begins at `start` in this passage. Its tokens' offsets count from there."""
        end, places = start + tokens[-1].end, self.places
        return Sentence(
            self.text[start:end],
            places[start][0] if places else self.start + start,
            lang,
            tokens,
            document=self.document,
            places=[(places[start + t.start][0], places[start + t.end - 1][1]) for t in tokens] if places else (),
            space_after=not self._goes_on_at(end),
            segmented=self.segmented,
        )

    def _goes_on_at(self, place: int) -> bool:
        return not self.text[place].isspace() if place < len(self.text) else self.touches_next


def passages(text: TextIO, document: str | None = None, *, segmented: bool = False) -> Iterator[Passage]:
    start, unread = 0, ""
    while unread := unread + text.read(LONGEST + 1 - len(unread)):
        found = _END.search(unread, 0, LONGEST)
        if not found and len(unread) > LONGEST:
            found = next(filter(None, (end.match(unread, 0, LONGEST) for end in _LESSER_ENDS)), None)
        length = found.end() if found else min(len(unread), LONGEST)
        whole = Passage(unread, start, document, segmented)
        for span in pairwise([0, *_item_ends(unread[:length].rstrip(), segmented), length]):
            if not unread[slice(*span)].isspace():
                yield whole.part(*span)
        start, unread = start + length, unread[length:]


def _item_ends(text: str, segmented: bool) -> list[int]:
    """Where to cut a list, which is a run of short lines that end no sentence. Segmented text is cut at each line."""
    lines = _LINE_END.split(text)
    is_short = [len(line) + len(HAN.findall(line)) <= _LONGEST_ITEM and not _PROSE.search(line) for line in lines]
    in_list = {at for first, pair in enumerate(pairwise(is_short)) if all(pair) for at in (first - 1, first, first + 1)}
    return [end.end() for at, end in enumerate(_LINE_END.finditer(text)) if segmented or at in in_list]
