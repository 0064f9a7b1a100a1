"""English inflection, by part of speech."""

from collections.abc import Iterator

from sfcw.languages.pos import Pos

_VOWELS = frozenset("aeiouy")
_PLURAL = (("s", ""), ("ies", "y"), *((f"{end}es", end) for end in ("s", "x", "z", "ch", "sh", "o")))
_ENDINGS: dict[Pos, tuple[tuple[str, str], ...]] = {
    "n": (*_PLURAL, ("ves", "f"), ("men", "man")),
    "v": (*_PLURAL, ("ed", "e"), ("ed", ""), ("ied", "y"), ("ing", "e"), ("ing", "")),
    "a": (("er", "e"), ("er", ""), ("ier", "y"), ("est", "e"), ("est", ""), ("iest", "y")),
}
_RULES = [(pos, ending, replacement) for pos, endings in _ENDINGS.items() for ending, replacement in endings]
_BY_LAST_LETTER = {ending[-1]: [rule for rule in _RULES if rule[1][-1] == ending[-1]] for _, ending, _ in _RULES}


def regular_bases(key: str) -> Iterator[tuple[str, Pos]]:
    """What a word might be a regular form of, and as which part of speech. Only a dictionary can tell which."""
    for pos, ending, replacement in _BY_LAST_LETTER.get(key[-1:], ()):
        if not key.endswith(ending):
            continue
        stem = key[: -len(ending)]
        base = stem + replacement
        # Before these endings the stem needs a vowel: `bing` is no form of `be`, nor `wing` of `we`.
        if len(base) < 2 or (ending in ("ed", "ing", "er", "est") and _VOWELS.isdisjoint(stem)):
            continue
        if replacement or ending == "s":
            if not key.endswith("ss"):
                yield base, pos
            continue
        if not _would_double(base):
            yield base, pos
        if base[-1] == base[-2]:
            yield base[:-1], pos


def _would_double(base: str) -> bool:
    """A word such as `hop` doubles its last letter, so `hoping` is not a form of it."""
    vowels = [place for place, letter in enumerate(base) if letter in _VOWELS]
    return vowels == [len(base) - 2] and base[-1] not in "hwx"
