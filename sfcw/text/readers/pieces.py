"""Prose that is gathered from between markup, and remembers where each character stood."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from sfcw.languages import HAN
from sfcw.text.passages import Passage, passages

# Markup is wrapped and indented anywhere. Only within Chinese is a line end not a space.
_LAYOUT = re.compile(rf"\t|(?<!{HAN.pattern})\n")


class Piece(NamedTuple):
    """Text, and the stretch of the source that spells it. The two differ in length for `&amp;` and the like."""

    text: str
    start: int
    end: int

    def places(self) -> Iterable[tuple[int, int]]:
        if len(self.text) != self.end - self.start:
            return [(self.start, self.end)] * len(self.text)
        return zip(range(self.start, self.end), range(self.start + 1, self.end + 1), strict=True)


BREAK = Piece("", -1, -1)
"""Marks the end of a block, such as a paragraph. No sentence crosses it."""


def passages_of(pieces: Iterable[Piece], document: str | None = None, *, segmented: bool = False) -> Iterator[Passage]:
    for is_break, group in groupby(pieces, lambda piece: piece is BREAK):
        if is_break:
            continue
        block = list(group)
        text = _LAYOUT.sub(" ", "".join(piece.text for piece in block))
        places = (place for piece in block for place in piece.places())
        done = 0
        for passage in passages(io.StringIO(text), document, segmented=segmented):
            own = [next(places) for _ in range(done, passage.start + len(passage.text))][passage.start - done :]
            done = passage.start + len(passage.text)
            yield passage._replace(start=own[0][0], places=own)
