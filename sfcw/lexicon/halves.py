"""Completes the half-names that fit two sememes, as 光 fits `lights|光` and `polished|光`, word by word."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import partial

from sfcw.grouping import grouped
from sfcw.sememes import Taxonomy

WordSet = tuple[str, tuple[str, ...]]
_Shares = dict[str, float]

# Chosen by how often the result agrees with the training trees of the words' synsets.
_FARTHEST_KIN = 4
_FADING = 0.5
_WORDS_OF_KIN = 40
_SMOOTHING = 0.005
_KIN_WORTH = 20
_ROUNDS = 8


def completed_names(sets: Sequence[WordSet], taxonomy: Taxonomy) -> list[tuple[str, ...]]:
    """The sememes of each word of one knowledge base, with every ambiguous half replaced by a full name.

    The words that share a half are clustered by naive Bayes, on their characters and their other sememes. A sememe's
    cluster starts from the words of its kin in the taxonomy: 光滑 is like the words for other appearances.
    """
    users = grouped((sememe, number) for number, (_, sememes) in enumerate(sets) for sememe in sememes)
    completed = [sememes for _, sememes in sets]
    for name, numbers in users.items():
        if name not in taxonomy and len(found := taxonomy.find(name)) > 1:
            seeds = {sememe: _kin_features(sememe, sets, users, taxonomy) for sememe in _rivals(found, taxonomy)}
            chosen = _clustered([_features(*sets[number], name) for number in numbers], seeds)
            for number, full in zip(numbers, chosen, strict=True):
                completed[number] = tuple(dict.fromkeys(full if old == name else old for old in completed[number]))
    return completed


def _rivals(sememes: list[str], taxonomy: Taxonomy) -> list[str]:
    """Those of the sememes with one half that are worth choosing between.

    If all have one parent, they are one sememe spelt twice, or one is a slip such as `Brunei|乌干达`. Then only the one
    whose English half is least ambiguous is kept.
    """
    # `aspect|体` and its like name grammatical features, which words are not defined by.
    sememes = [sememe for sememe in sememes if taxonomy.parent(sememe) != "Secondary Feature"] or sememes
    if len({taxonomy.parent(sememe) for sememe in sememes}) > 1:
        return sememes
    return [min(sememes, key=lambda sememe: (len(taxonomy.find(sememe.partition("|")[0])), sememe))]


def _features(word: str, sememes: Iterable[str], own: str) -> list[str]:
    return [*dict.fromkeys(word), f"{word[-1:]}$", *(sememe for sememe in sememes if sememe != own)]


def _kin_features(sememe: str, sets: Sequence[WordSet], users: Mapping[str, list[int]], taxonomy: Taxonomy) -> _Shares:
    """The share of its kin's words that have each feature, the nearer kin counting for more."""
    counts: _Shares = defaultdict(float)
    total = 0.0
    for kin, numbers in users.items():
        if (distance := taxonomy.distance(sememe, kin)) and distance <= _FARTHEST_KIN:
            sample = numbers[:: 1 + len(numbers) // _WORDS_OF_KIN]
            total += _FADING**distance
            for number in sample:
                for feature in _features(*sets[number], kin):
                    counts[feature] += _FADING**distance / len(sample)
    return {feature: count / total for feature, count in counts.items()}


def _clustered(words: list[list[str]], seeds: Mapping[str, _Shares]) -> list[str]:
    """Each round gives every word to the cluster whose other words it is most like."""

    def likelihood(word: list[str], own: str, name: str) -> float:
        size = sizes[name] - (name == own) + _KIN_WORTH
        seen = (counts[name, feature] - (name == own) + _KIN_WORTH * seeds[name].get(feature, 0) for feature in word)
        return math.log(size) + sum(math.log(count / size + _SMOOTHING) for count in seen)

    chosen = [""] * len(words)
    for _ in range(_ROUNDS):
        placed = list(zip(words, chosen, strict=True))
        sizes = Counter(chosen)
        counts = Counter((name, feature) for word, name in placed for feature in word)
        chosen = [max(seeds, key=partial(likelihood, word, own)) for word, own in placed]
    return chosen
