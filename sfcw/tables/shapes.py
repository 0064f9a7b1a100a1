"""Tells a word from a definition, a sentence or a line of some other format, by its shape."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache

from sfcw.errors import InputError
from sfcw.languages import HAN

GAP = r'[\s,;|"]++'
"""Between the parts of a line. A spreadsheet may have saved it with another separator, and with quotes."""

_HAN = HAN.pattern
_NOT_WORDS = {
    "markup or code": (
        r"</?[A-Za-z!?][^<>]*>|[{}]",
        r"\w ?= ?\S|\w=$",  # size = 3
        r"^\\[a-z]+ ",  # \lx kettle
        r"://",
        r"^\[.*\]$",  # [section]
        r"^(#+|//) |^#\w+:",  # A comment, or #html:true
        r"\|.*\||^[^%]*[;:]$",  # But dog%1:05:00:: is a sense key.
        r"\w \".*\"$",  # #NAME "mine"
    ),
    "subtitles": (r"\d\d:\d\d:\d\d",),
    "running text": (
        r"(\S+\s+){9}\S",  # Ten words
        r"(\S+\s+){3}\S*[a-z]{2}[.!?][\"'”]?$",  # Four words and a full stop
        rf"。|、.+、|(?:{_HAN}[，、]?){{20}}",
    ),
    "a word with something beside it": (
        r"\S\s*\[.+\]|\s/.+/",  # kettle [ˈketl]
        rf"\w[:：]\s+\S|{_HAN}：\S|\s[-–—]+\s",  # kettle: a pot
        r"\S(\t|\s{2})\s*\S",  # Columns
        rf"[a-z]/[A-Z]+\b|{_HAN}/[a-z]",  # kettle/SM, 水壶/n
        rf"[a-z]{{3}}\.?\s+{_HAN}|\b[a-z]{{1,4}}\.\s*{_HAN}",  # kettle 水壶, n.水壶
        rf"{_HAN}\s+([a-z]{{2}}|{_HAN})|{_HAN}\s+\S+\s+\S",  # 水壶 kettle
        r"\s-?\d+\.\d\d+$",  # kettle 0.25
        rf"{_HAN}\||\|{_HAN}",  # tool|用具
    ),
}
_COMMENT = re.compile(r"(#+|//)\s")
_SECTION = re.compile(
    r"\W*(?:(?:unit|lesson|chapter|module|section|part|week|day|(?:word ?)?list)\s*(?P<number>\d{1,3}|one|two|three)\b"
    r"|第\s*(?P<ordinal>[\d一二三四五六七八九十]+)\s*(?:课|課|单元|單元|章|节|節|周|天|组|組|部分)(?!\w))",
    re.IGNORECASE,
)
_FIRST = ("1", "one", "一")
_LOOKED_AT = 200
_SHOWN = 40


@lru_cache(1)  # A line is asked about twice: whether it has a gloss, and whether it needs a note.
def other_than_word(text: str) -> str | None:
    """What the text looks like, if not like a word or a phrase."""
    start = text.strip()[:_LOOKED_AT]
    return next((kind for kind, pattern in _not_words().items() if pattern.search(start)), None)


def is_wordy(text: str) -> bool:
    """Whether the text is too long for a translation or a label, as a definition is."""
    return len(re.findall(r"\b[A-Za-z]+(?:\s|$)", text)) > 3 or len(HAN.findall(text)) > 6


def is_comment(text: str) -> bool:
    """Whether the text is a comment or a heading in Markdown. `#hashtag` is neither."""
    return bool(_COMMENT.match(text))


def is_section(text: str, *, first: bool = False) -> bool:
    """Whether the text may head a part of a list, as `Unit 2` does, or its `first` part."""
    found = _SECTION.match(text)
    return found is not None and (not first or (found["number"] or found["ordinal"]).lstrip("0").lower() in _FIRST)


def shown(text: str) -> str:
    return repr(text.strip()[:_SHOWN])


def check_list(lines: Sequence[tuple[str, str]]) -> None:
    """Refuses a list's first lines, each given after its place, unless three in four look like words."""
    odd = [(place, text, kind) for place, text in lines if (kind := other_than_word(text))]
    are_wordy = [is_wordy(text) for _, text in lines]
    allowed = max(1, len(lines) // 4)
    if sum(are_wordy[1::2]) > allowed and not any(are_wordy[::2]):
        odd = [(*line, "the definition of the line above") for line in lines[1::2] if is_wordy(line[1])]
    if not odd or (2 * len(odd) < len(lines) and len(odd) <= allowed):
        return
    place, text, kind = odd[0]
    advice = "`sfcw tag` reads texts" if kind in ("running text", "subtitles") else "save the words as a table"
    raise InputError(
        f"{place}: {shown(text)} looks like {kind}, so this is no list of words; "
        f"{advice}, or put the heading `word` above a real list"
    )


@cache
def _not_words() -> dict[str, re.Pattern[str]]:
    """They are slow to compile, and only lists of words need them."""
    return {kind: re.compile("|".join(patterns)) for kind, patterns in _NOT_WORDS.items()}
