"""How alike two words are in meaning: by their trees, their vectors and their places in WordNet."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from sfcw.languages import word_key
from sfcw.lookup.catalogue import Catalogue
from sfcw.lookup.results import Comparison
from sfcw.lookup.subject import Subject
from sfcw.senses.sense import Sense
from sfcw.thesauri import WordNet
from sfcw.vectors.base import Floats


class Clues(NamedTuple):
    """Each is from 0 to 1."""

    trees: float
    vectors: float
    kinship: float
    opposition: float


WEIGHTS = {"en": Clues(0.1, 0.6, 0.3, -0.35), "other": Clues(0.1, 0.7, 0.2, -0.2)}
"""For two English words, and for any others. They round the fits that `python -m benchmarks pairs` prints.

Trees keep a tenth in English too, so that a user's corrections count.
"""
_CHANCE_POWER = 0.2
"""A sense that is a thirtieth as likely as its word's commonest counts for half."""
_STEP = 0.75
"""What is left of kinship after each link between two synsets."""
_DIGITS = 2
_TRANSLATIONS = 3

_Surroundings = tuple[dict[int, float], dict[int, float], dict[int, float]]


class Profile(NamedTuple):
    subject: Subject
    vector: Floats | None
    spelt: Floats | None
    """The vector with what a bare word's spelling suggests, which counts within one language."""
    ancestors: dict[int, float]
    """Its synsets and those above them, each with its nearness to the word."""
    cluster: dict[int, float]
    """Its synsets, and the adjectives that WordNet calls similar to them."""
    antonyms: dict[int, float]


class Likeness:
    """For a tree, or without WordNet, only the trees count."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def profile(self, subject: Subject) -> Profile:
        space = self._catalogue.space if subject.senses else None
        if not space or not (vector := space.of_senses(subject.senses)).any():
            return Profile(subject, None, None, {}, {}, {})
        spelling = subject.meanings[0].word if subject.is_bare else None
        spelt = space.with_spelling(vector, spelling, subject.lang or "en") if spelling else vector
        return Profile(subject, vector, spelt, *_merged_surroundings(subject.senses, space.wordnet))

    def compare(self, ours: Profile, theirs: Profile) -> Comparison:
        closest = self._closest(ours.subject, theirs.subject)
        similarity = closest.similarity
        if _identity(ours.subject) == _identity(theirs.subject):
            similarity = 1
        elif clues := _clues(similarity, ours, theirs):
            weights = WEIGHTS["en" if ours.subject.lang == theirs.subject.lang == "en" else "other"]
            similarity = max(sum(weight * clue for weight, clue in zip(weights, clues, strict=True)), 0)
        return Comparison(similarity=round(float(similarity), _DIGITS), first=closest.first, second=closest.second)

    def clues(self, ours: Profile, theirs: Profile) -> Clues | None:
        return _clues(self._closest(ours.subject, theirs.subject).similarity, ours, theirs)

    def _closest(self, ours: Subject, theirs: Subject) -> Comparison:
        weighed = (zip(side.meanings, _weights(side.chances), strict=True) for side in (ours, theirs))
        compare = self._catalogue.compare
        pairs = (
            Comparison(similarity=our_weight * their_weight * compare(our, their), first=our, second=their)
            for (our, our_weight), (their, their_weight) in product(*weighed)
        )
        return max(pairs, key=lambda pair: pair.similarity)


def _clues(trees: float, ours: Profile, theirs: Profile) -> Clues | None:
    is_one_language = ours.subject.lang == theirs.subject.lang
    our, their = (side.spelt if is_one_language else side.vector for side in (ours, theirs))
    if our is None or their is None:
        return None
    vectors = max(float(our @ their), 0)
    # For a word that WordNet lacks, kinship is estimated from the other clues, and not taken to be 0.
    kinship = _meeting(ours.ancestors, theirs.ancestors) if ours.ancestors and theirs.ancestors else trees * vectors
    opposition = max(_meeting(ours.antonyms, theirs.cluster), _meeting(theirs.antonyms, ours.cluster))
    return Clues(trees, vectors, kinship, opposition)


def _identity(subject: Subject) -> object:
    return [
        (meaning.sense, meaning.definition, meaning.kdml, word_key(meaning.word or "")) for meaning in subject.meanings
    ]


def _weights(chances: Sequence[float]) -> list[float]:
    """What each of a word's senses counts for. The likeliest has 1."""
    most = max(chances)
    return [(chance / most) ** _CHANCE_POWER if most else 1 for chance in chances]


def _meeting(ours: dict[int, float], theirs: dict[int, float]) -> float:
    return max((ours[number] * theirs[number] for number in ours.keys() & theirs.keys()), default=0)


def _synsets(sense: Sense, wordnet: WordNet) -> list[int]:
    """Its own, or else the commonest of each of its translations."""
    if sense.synset and (number := wordnet.number(sense.synset)) is not None:
        return [number]
    return [n for word in sense.translations[:_TRANSLATIONS] for n in wordnet.concepts_of(word_key(word))[:1]]


def _merged_surroundings(senses: Sequence[Sense], wordnet: WordNet) -> _Surroundings:
    """Each synset keeps its greatest nearness to any of the senses, scaled by that sense's weight."""
    merged: _Surroundings = {}, {}, {}
    for sense, weight in zip(senses, _weights([sense.chance for sense in senses]), strict=True):
        for number in _synsets(sense, wordnet):
            for kept, found in zip(merged, _surroundings(wordnet, number), strict=True):
                kept.update({n: weight * near for n, near in found.items() if weight * near > kept.get(n, 0)})
    return merged


@lru_cache(1 << 14)
def _surroundings(wordnet: WordNet, number: int) -> _Surroundings:
    """A `Profile`'s ancestors, cluster and antonyms, for one synset."""
    cluster = [number, *wordnet.linked([number], "similar")]
    ancestors, above, nearness = {number: 1.0}, wordnet.linked([number], "hypernym", "similar"), _STEP
    while above := [other for other in above if other not in ancestors]:
        ancestors |= dict.fromkeys(above, nearness)
        above, nearness = wordnet.linked(above, "hypernym"), nearness * _STEP
    return ancestors, dict.fromkeys(cluster, 1), dict.fromkeys(wordnet.linked(cluster, "antonym"), 1)
