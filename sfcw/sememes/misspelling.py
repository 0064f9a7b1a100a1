"""The names of sememes or roles that a misspelling may stand for."""

from collections.abc import Iterable
from difflib import get_close_matches

from sfcw.grouping import grouped

# The least likeness to a name, from 0 to 1, at which the name is suggested.
_IF_MAYBE_A_WORD = 0.8
_IN_LETTERS = 0.7
_IN_CHARACTERS = 0.5
"""One wrong character of a Chinese word is half of it."""


def nearest_names(text: str, names: Iterable[str], *, may_be_word: bool = False) -> list[str]:
    """Those that share a half with the text, or else those spelt most like one of its halves."""

    def close_to(half: str) -> list[str]:
        cutoff = _IN_LETTERS if half.isascii() else _IN_CHARACTERS
        return get_close_matches(half, named, cutoff=_IF_MAYBE_A_WORD if may_be_word else cutoff)

    named = grouped((half, name) for name in names for half in name.lower().split("|"))
    halves = [half.strip() for half in text.lower().split("|")[:2]]
    nearest = [half for half in halves if half in named] or [near for half in halves for near in close_to(half)]
    return list(dict.fromkeys(name for half in nearest for name in named[half]))
