"""What an English word without spaces may have been made from."""

from sfcw.lexicon import Lexicon

_LONGEST_ENDING, _SHORTEST_STEM = 4, 3


def stems_and_endings(key: str, lexicon: Lexicon) -> list[tuple[str, str]]:
    """Annotated words that it adds an ending to, as `gamer` does to `game`, and `blogger` to `blog`."""
    found = []
    for length in range(1, min(_LONGEST_ENDING, len(key) - _SHORTEST_STEM) + 1):
        stem = key[:-length]
        spellings = (stem, f"{stem}e", stem[:-1] if stem[-1] == stem[-2] else f"{stem[:-1]}y" * (stem[-1] == "i"))
        found += [(word, key[-length:]) for word in spellings if word != key and word in lexicon][:1]
    return found
