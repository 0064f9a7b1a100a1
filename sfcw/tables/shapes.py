"""Tells a word from a definition, a sentence or a line of some other format, by its shape."""

import re
from collections.abc import Callable, Sequence

from sfcw.errors import InputError
from sfcw.languages import HAN

_HAN = HAN.pattern
_NOT_WORDS = {
    "markup or code": (
        r"</?[A-Za-z!?][^<>]*>|[{}]|\w ?= ?\S|\w=$|^\\[a-z]+ |://|^\[.*\]$"
        r"|^(#+|//) |^#\w+:|\|.*\||[;:]$|\w \".*\"$"
    ),
    "subtitles": r"\d\d:\d\d:\d\d",
    "running text": rf"(\S+\s+){{9}}\S|(\S+\s+){{3}}\S*[a-z]{{2}}[.!?][\"'”]?$|。|、.+、|(?:{_HAN}[，、]?){{20}}",
    "a word with something beside it": (
        rf"\S\s*\[.+\]|\s/.+/|\w[:：]\s+\S|{_HAN}：\S|\s[-–—]+\s|\S(\t|\s{{2}})\s*\S|[a-z]/[A-Z]+\b|{_HAN}/[a-z]"
        rf"|[a-z]{{3}}\.?\s+{_HAN}|{_HAN}\s+([a-z]{{2}}|{_HAN})|{_HAN}\s+\S+\s+\S|\s-?\d+\.\d\d+$|{_HAN}\||\|{_HAN}"
    ),
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in _NOT_WORDS.items()}
_LOOKED_AT = 200
_SHOWN = 40


def other_than_word(text: str) -> str | None:
    """What the text looks like, if not like a word or a phrase."""
    start = text.strip()[:_LOOKED_AT]
    return next((kind for kind, pattern in _PATTERNS.items() if pattern.search(start)), None)


def is_wordy(text: str) -> bool:
    """Whether the text is too long for a translation or a label, as a definition is."""
    return len(re.findall(r"\b[A-Za-z]+(?:\s|$)", text)) > 3 or len(HAN.findall(text)) > 6


def check_list(lines: Sequence[tuple[str, str]], note: Callable[[str], object]) -> None:
    """Refuses a list's first lines, each given after its place, unless three in four look like words."""
    odd = [(place, text, kind) for place, text in lines if (kind := other_than_word(text))]
    if not odd:
        return
    place, text, kind = odd[0]
    found = f"{place}: {text.strip()[:_SHOWN]!r} looks like {kind}"
    if 2 * len(odd) < len(lines) and len(odd) <= max(1, len(lines) // 4):
        note(f"{found}, but is read as a word like the other lines")
        return
    advice = "`sfcw tag` reads texts" if kind in ("running text", "subtitles") else "save the words as a table"
    raise InputError(f"{found}, so this is no list of words; {advice}, or put the heading `word` above a real list")
