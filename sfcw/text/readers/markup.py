"""The prose of HTML and of Markdown, without code, scripts, addresses and the like."""

import re
from collections.abc import Iterator
from html import unescape
from html.parser import HTMLParser
from typing import Any

from sfcw.text.readers.pieces import BREAK, Piece

_INLINE = (
    "a abbr b bdi bdo big cite data del dfn em font i ins mark nobr q rb ruby s small span strike strong sub time u"
)
_WITHIN_WORDS = frozenset([*_INLINE.split(), "wbr", "rt", "rp"])
_BETWEEN_WORDS = frozenset(["code", "kbd", "samp", "var", "tt", "math", "svg", "img", "sup"])
_BLOCKS = "article blockquote body dd div dl dt h1 h2 h3 h4 h5 h6 li ol p section table td th tr ul"
_IN_A_LINE = _BETWEEN_WORDS - {"math", "svg"}
_NOT_PROSE = (_BETWEEN_WORDS - {"img"}) | {"script", "style", "template", "noscript", "pre", "rt", "rp"}
_ELEMENTS = "|".join([*_WITHIN_WORDS, *_NOT_PROSE, *_BLOCKS.split(), "br", "hr", "img"])
_STRAY_BRACKET = re.compile(rf"(?i)<(?!!|/?(?:{_ELEMENTS})\s*/?>|/?[\w:-]+\s+[\w:-]+=)")
_REFERENCE = re.compile(r"(&#?\w+;?)")

_MARKDOWN_SPANS = frozenset(["Emphasis", "Strong", "Strikethrough", "Link", "Image"])
_MARKDOWN_WORDS = frozenset(["Code", "InlineMath", "DisplayMath", "SoftBreak"])
_PRICE = re.compile(r"\$\d[\d.,]*\w*\W* [^\W\d]{2}|\$[^$]*\$\d")
"""Matches text between two prices, as in `$5 or $6`, which Markdown would take for a formula."""


def html_pieces(source: str, offset: int = 0, *, is_mostly_text: bool = False) -> list[Piece]:
    """`offset` is where `source` begins in its file. With `is_mostly_text`, `<your name>` is text and not a tag."""
    parser = _Html(source, offset)
    # The parser is shown no `&`, since it would not say how long `&amp;` was, and no unclosed `<`, on which it is slow.
    shown = _STRAY_BRACKET.sub("_", source) if is_mostly_text else source
    closed, mark, rest = shown.replace("&", "_").rpartition(">")
    parser.feed(closed + mark + rest.replace("<", "_"))
    parser.close()
    return parser.pieces


class _Html(HTMLParser):
    def __init__(self, source: str, offset: int) -> None:
        super().__init__()
        self.pieces: list[Piece] = []
        self._source, self._offset = source, offset
        self._lines = [0, *(end.end() for end in re.finditer("\n", source))]
        self._hidden_by: str | None = None

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        if tag in _NOT_PROSE and not self._hidden_by:
            self._hidden_by = tag

    def handle_endtag(self, tag: str) -> None:
        # The end tag of a pronunciation may be left out.
        if tag == self._hidden_by or (self._hidden_by in ("rt", "rp") and tag in ("ruby", "rb", "rt", "rp")):
            self._hidden_by = None
        # An inline element that is never closed, such as <code>, ends with its paragraph.
        if self._hidden_by in _IN_A_LINE and tag in _BLOCKS.split():
            self._hidden_by = None
        if self._hidden_by or tag in _WITHIN_WORDS:
            return
        place = self._offset + self._place()
        self.pieces.append(Piece(" ", place, place) if tag in _BETWEEN_WORDS else BREAK)

    def handle_data(self, data: str) -> None:
        if self._hidden_by:
            return
        start = self._place()
        for part in _REFERENCE.split(self._source[start : start + len(data)]):
            self.pieces.append(Piece(unescape(part), self._offset + start, self._offset + start + len(part)))
            start += len(part)

    def _place(self) -> int:
        line, column = self.getpos()
        return self._lines[line - 1] + column


def markdown_pieces(source: str, *, indents_code: bool = True) -> Iterator[Piece]:
    """Without `indents_code`, an indented paragraph is prose, as it is in a text that only resembles Markdown."""
    is_hidden = False
    for kind, value, start, end in _markdown_events(source):
        if kind in ("Start", "End"):
            name, detail = _named(value)
            if name in ("CodeBlock", "MetadataBlock", "Image"):
                is_hidden = kind == "Start" and (indents_code or detail != "Indented")
            if name not in _MARKDOWN_SPANS:
                yield BREAK
            if name == "HtmlBlock" and kind == "End":
                yield from html_pieces(source[start:end], start)
        elif is_hidden:
            continue
        elif kind == "Text":
            yield Piece(value, start, end)
        elif kind == "InlineMath" and _PRICE.match(source, start, end + 1):
            yield Piece(source[start:end], start, end)
        elif kind in _MARKDOWN_WORDS:
            yield Piece("\n" if kind == "SoftBreak" else " ", start, start + 1)
        elif kind == "HardBreak" or (kind == "InlineHtml" and value.lower().startswith("<br")):
            yield BREAK


def _markdown_events(source: str) -> Iterator[tuple[str, Any, int, int]]:
    """The parser's events, with its offsets in bytes turned into characters."""
    import numpy as np
    from pyromark import Options, events_with_range

    options = Options.ENABLE_TABLES | Options.ENABLE_FOOTNOTES | Options.ENABLE_STRIKETHROUGH | Options.ENABLE_GFM
    options |= Options.ENABLE_TASKLISTS | Options.ENABLE_MATH | Options.ENABLE_HEADING_ATTRIBUTES
    options |= Options.ENABLE_YAML_STYLE_METADATA_BLOCKS | Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
    begins_character = np.frombuffer(b"\x80" + source.encode(), np.uint8) & 0xC0 != 0x80
    characters = np.cumsum(begins_character, dtype=np.int32)
    for event, span in events_with_range(source, options=options):
        yield *_named(event), int(characters[span["start"]]), int(characters[span["end"]])


def _named(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))
