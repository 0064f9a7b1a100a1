"""The kinds of token by which two descriptions are compared."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from sfcw.languages import HAN, Lang, content_stems, word_key
from sfcw.lexicon import Lexicon
from sfcw.lexicon.splitting import definition_terms, parts_of, stems_and_endings
from sfcw.scorers.search.description import Description

THESAURUS_CHANNEL = "place in the thesaurus"


class Channel(NamedTuple):
    name: str
    tokens: Callable[[Description, Lexicon], Iterable[str]]
    width: int
    """How many of the first tokens count."""
    weight: float
    """Its share in the overall similarity."""
    needs_thesaurus: bool = False
    is_spelling: bool = False
    """Whether it reads nothing that has to be looked up."""


def _stems(description: Description, lexicon: Lexicon) -> list[str]:
    return content_stems(f"{' '.join(description.words[:6])} {description.definition or ''}")


def _prefixes(description: Description, lexicon: Lexicon) -> list[str]:
    return [part[:length] for word in description.words for part in word_key(word).split() for length in (4, 6, 8)]


def _suffixes(description: Description, lexicon: Lexicon) -> list[str]:
    key, capital = description.key, "^" if description.words[0][:1].isupper() else ""
    endings = [f"{capital}{key[-length:]}" for length in (2, 3, 4, 6)]
    # An ending says more where it was added to a word, as in gamer and not in water.
    added = [f"{capital}+{ending}" for _, ending in stems_and_endings(key, lexicon)]
    return [*added, *endings, *(f"{ending}/{description.pos}" for ending in endings if description.pos)]


def _classes(description: Description, lexicon: Lexicon) -> list[str]:
    """The words for what kind of thing it is."""
    terms = definition_terms(description.definition or "", description.pos, lexicon)
    key = description.key
    head = parts_of(key, lexicon)[-1:] if " " in key else []
    return [*(term.key for term in terms if term.is_genus), *head, *map(word_key, description.hypernyms)]


def _characters(description: Description, lexicon: Lexicon) -> list[str]:
    key = description.key
    return [f"^{key[0]}", f"{key[-1]}$", *key, *map("".join, pairwise(key))]


def _first_characters(description: Description, lexicon: Lexicon) -> list[str]:
    return [description.key[:1], description.key[:2]]


def _last_characters(description: Description, lexicon: Lexicon) -> list[str]:
    return [description.key[-1:], description.key[-2:]]


def _part(place: int, description: Description, lexicon: Lexicon) -> Sequence[str]:
    """One part of a compound and its sememes, by which 鸡肉 is like 鸭肉 at its start, and like 猪肝 at its end."""
    # Two channels read each word's parts, one after the other, so the cache holds all of HowNet's words.
    parts = lexicon.cached(_parts, 1 << 17)(description.key)
    return lexicon.cached(_with_sememes, 1 << 14)(parts[place]) if parts else []


def _parts(lexicon: Lexicon, key: str) -> list[str]:
    return parts_of(key, lexicon)


def _with_sememes(lexicon: Lexicon, key: str) -> Sequence[str]:
    annotations = (lexicon.annotation(lexicon.annotation_of[sense]) for sense in lexicon.senses_of(key)[:3])
    return (key, *(sememe for annotation in annotations for sememe in annotation.sememes))


def _chinese_definition(description: Description, lexicon: Lexicon) -> list[str]:
    if not description.definition:
        return []
    terms = definition_terms(description.definition, description.pos, lexicon)
    ends = [term.key for term in terms if term.is_genus] + [term.key for term in terms[-1:]]
    marked = [f"{end}$" for key in ends for end in (key, key[-1])] + [f"^{term.key}" for term in terms[:1]]
    return [*marked, *(term.key for term in terms), *HAN.findall(word_key(description.definition))]


def _glosses(description: Description, lexicon: Lexicon) -> list[str]:
    return content_stems(" ".join(description.glosses)) if description.glosses else []


def _codes(description: Description, lexicon: Lexicon) -> Sequence[str]:
    return description.codes


# The weights come from a coarse search for the best nearest neighbour on the training splits. They only choose which
# senses are looked at: fusion's networks see each cosine apart.
VECTOR_WEIGHTS: dict[Lang, dict[str, float]] = {
    "en": {"embedding": 0.55, "meaning's embedding": 0.3},
    "zh": {"embedding": 0.325, "meaning's embedding": 0.2},
}
OF_MEANING: dict[Lang, tuple[str, ...]] = {
    "en": ("meaning's embedding", "wording", "class"),
    "zh": ("meaning's embedding", "definition"),
}
"""The measures that read a definition, and owe little or nothing to the word's spelling."""
CHANNELS: dict[Lang, tuple[Channel, ...]] = {
    "en": (
        Channel("wording", _stems, 20, 0.24),
        Channel("start", _prefixes, 9, 0.05),
        Channel("ending", _suffixes, 10, 0.03),
        Channel("class", _classes, 12, 0.08),
        Channel(THESAURUS_CHANNEL, _codes, 20, 0.19, needs_thesaurus=True),
    ),
    "zh": (
        Channel("wording", _characters, 12, 0.325, is_spelling=True),
        Channel("start", _first_characters, 2, 0.02, is_spelling=True),
        Channel("ending", _last_characters, 2, 0.02, is_spelling=True),
        Channel("class", partial(_part, -1), 12, 0.06, is_spelling=True),
        Channel("modifier", partial(_part, 0), 12, 0.05, is_spelling=True),
        Channel("definition", _chinese_definition, 28, 0.3),
        Channel(THESAURUS_CHANNEL, _codes, 16, 0.35, needs_thesaurus=True),
        Channel("glosses", _glosses, 12, 0.25, needs_thesaurus=True),
    ),
}
