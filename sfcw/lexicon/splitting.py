"""Finds the annotated words inside a compound, a derived word or a definition."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from sfcw.languages import HOWNET, STOP_WORDS, Pos, hownet_language_of, word_key
from sfcw.lexicon import Lexicon

_TERMS_READ = 40
_SHORTEST_EMBEDDED = 4
_LONGEST_ENDING = 4
_SHORTEST_STEM = 3
_CLAUSE = re.compile("[;:；。，]")
_ASIDE = re.compile(r"[(（][^()（）]*[)）]")


class Term(NamedTuple):
    key: str
    is_genus: bool
    """Whether it names what kind of thing is being defined."""


def parts_of(key: str, lexicon: Lexicon) -> list[str]:
    """A compound's parts, known phrases before single words or characters. A simple word has none."""
    return HOWNET[hownet_language_of(key)].parts(key, lexicon)


def embedded_words(key: str, lexicon: Lexicon) -> list[str]:
    """The longest annotated words that begin and end a closed compound: too unsure for a field, but a hint."""
    cuts = range(_SHORTEST_EMBEDDED, len(key) - 1)
    first = next((key[:cut] for cut in reversed(cuts) if key[:cut] in lexicon), None)
    last = next((key[-cut:] for cut in reversed(cuts) if key[-cut:] in lexicon), None)
    if first:
        return [first, last or ""]
    return [last] if last else []


def stems_and_endings(key: str, lexicon: Lexicon) -> list[tuple[str, str]]:
    """Annotated words that it adds an ending to, as `gamer` does to `game`, and `blogger` to `blog`."""
    found = []
    for length in range(1, min(_LONGEST_ENDING, len(key) - _SHORTEST_STEM) + 1):
        stem = key[:-length]
        spellings = [stem, f"{stem}e"]
        if stem[-1] == stem[-2]:
            spellings.append(stem[:-1])
        elif stem[-1] == "i":
            spellings.append(f"{stem[:-1]}y")
        found += [(word, key[-length:]) for word in spellings if word != key and word in lexicon][:1]
    return found


def definition_terms(definition: str, pos: Pos | None, lexicon: Lexicon) -> Sequence[Term]:
    """The annotated words of a definition, in order, each once."""
    # A lexicon has the same words as its only layer, so the two share what is remembered.
    vocabulary = lexicon.layers[0] if len(lexicon.layers) == 1 else lexicon
    return vocabulary.cached(_terms, 1 << 9)(definition, pos)


def _terms(lexicon: Lexicon, definition: str, pos: Pos | None) -> Sequence[Term]:
    terms: dict[str, bool] = {}
    plain = _ASIDE.sub(" ", definition)
    for number, clause in enumerate([*_CLAUSE.split(plain), *_ASIDE.findall(definition)]):
        words, genus = HOWNET[lexicon.lang].read_clause(word_key(clause), pos, lexicon, is_first=not number)
        for word in words:
            if word not in STOP_WORDS and word in lexicon:
                terms[word] = terms.get(word, False) or (word in genus and clause in plain)
    return [Term(*term) for term in terms.items()][:_TERMS_READ]
