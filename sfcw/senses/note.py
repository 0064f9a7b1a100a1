"""A note on one sense, as a language model or a person writes it."""

import re

import msgspec

from sfcw.languages import Pos

ADDED = "+"
"""Begins the tag of a sense that only a note defines."""
_SEPARATOR = re.compile("[,，、;；]")


class Note(msgspec.Struct, frozen=True, array_like=True, gc=False):
    lang: str
    word: str
    sense: str
    """The sense's tag."""
    pos: Pos | None = None
    kind: str = ""
    """For a set of sememes, its root. For any other sense, words that it is a kind of."""
    share: int = 0
    """How many of a hundred uses of the word have this sense."""
    gloss: str = ""
    translations: tuple[str, ...] = ()
    cues: tuple[str, ...] = ()
    """Words that often share a sentence with it."""
    phrases: tuple[str, ...] = ()
    """With `~` for the word."""


def split_terms(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(filter(None, map(str.strip, _SEPARATOR.split(text)))))
