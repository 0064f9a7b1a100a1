"""The sets of sememes that may be one of a word's senses, and the evidence for each."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from math import log, log1p
from typing import NamedTuple

from sfcw.senses.chinese.inventory import Inventory
from sfcw.senses.chinese.model import Features
from sfcw.senses.chinese.readings import Reading

_MOST_BORROWED = 40
_LARGEST_UNMERGED = 5


class Candidate(NamedTuple):
    sememes: frozenset[str]
    features: Features
    matches: list[float]
    """How well it agrees with each of the word's readings, from 0 to 1."""

    @property
    def is_attested(self) -> bool:
        """Whether another word or a tree has just these sememes."""
        return any(self.features.get(f"{role}: some {use}") for role in ("whole", "part") for use in ("words", "trees"))


class _Part(NamedTuple):
    sememes: frozenset[str]
    uses: int
    match: float


def parts_of(merged: frozenset[str], readings: Sequence[Reading], inventory: Inventory) -> list[Candidate]:
    """Subsets of a word's merged set. The whole is among them, and so is each sememe alone."""
    words, trees = inventory.words_within(merged), inventory.trees_within(merged)
    words[merged] = max(words[merged] - 1, 0)
    translated = (hint.sememes for reading in readings for hint in reading.hints if hint.kdml)
    cut = {part for sememes in translated if 2 * len(part := sememes & merged) > len(sememes)}
    sets = sorted({*words, *trees, *cut, *(frozenset([sememe]) for sememe in merged)}, key=sorted)
    candidates = _matched(sets, readings, merged)
    parts = [
        _Part(sememes, words[sememes] + trees[sememes], max(matches, default=0.0))
        for sememes, _, matches in candidates
        if sememes != merged
    ]
    strangers, kinds = inventory.strangers(merged), Counter(reading.kind for reading in readings)
    for sememes, features, _ in candidates:
        own: Features = {
            "words": log1p(words[sememes]),
            "some words": bool(words[sememes]),
            "trees": log1p(trees[sememes]),
            "some trees": bool(trees[sememes]),
            "size": log1p(len(sememes)),
            "strangers": log1p(sum([len(strangers[name] & sememes) for name in sememes]) / 2),
        }
        if sememes == merged:
            own |= {f"{kind} readings": log(count) for kind, count in kinds.items()}
            own |= {"bias": 1, "defined": "definition" in kinds, "unread": not kinds}
        else:
            rest = merged - sememes
            own |= {"alone": len(sememes) == 1, "left": log1p(len(rest))}
            own |= _best_of("completed", [part for part in parts if rest <= part.sememes])
            own |= _best_of("inside", [part for part in parts if sememes < part.sememes])
        role = "whole" if sememes == merged else "part"
        features.update({f"{role}: {name}": value for name, value in own.items()})
    return candidates


def borrowed(readings: Sequence[Reading]) -> list[Candidate]:
    """For a word with no set: the annotations of its translations and synonyms."""
    weights: dict[frozenset[str], float] = defaultdict(float)
    for reading in readings:
        # The words of a definition are seldom synonyms of what they define.
        for hint in reading.hints if reading.kind != "definition" else ():
            if hint.kdml or len(hint.sememes) <= _LARGEST_UNMERGED:
                weights[hint.sememes] += hint.weight
    sets = sorted(weights, key=weights.__getitem__, reverse=True)[:_MOST_BORROWED]
    candidates = _matched(sets, readings, frozenset().union(*sets))
    for sememes, features, _ in candidates:
        features |= {"size": log1p(len(sememes)), "hints": log1p(weights[sememes])}
    return candidates


def _matched(sets: Sequence[frozenset[str]], readings: Sequence[Reading], within: frozenset[str]) -> list[Candidate]:
    """Each set with the best that it does against the readings of each kind."""
    candidates = [Candidate(sememes, defaultdict(float), [0.0] * len(readings)) for sememes in sets]
    for place, (kind, hints, *_) in enumerate(readings):
        near = [(shared, len(hint.sememes), hint.weight) for hint in hints if (shared := hint.sememes & within)]
        hinted = frozenset[str]().union(*(shared for shared, _, _ in near))
        like, equal, covered = (f"{kind}: {name}" for name in ("like", "equal", "covered"))
        touched = [found for found in candidates if not found.sememes.isdisjoint(hinted)]
        for sememes, features, matches in touched:
            # Any one hint may be right, so theirs are chances of which one is enough.
            unlike = unequal = 1.0
            for shared, size, weight in near:
                if common := len(shared & sememes):
                    unlike *= 1 - weight * (2 * common / (size + len(sememes))) ** 3
                    if common == len(shared) == len(sememes):
                        unequal *= 1 - weight * common / size
            matches[place] = 1 - unlike
            features[like], features[equal] = max(features[like], 1 - unlike), max(features[equal], 1 - unequal)
            features[covered] = max(features[covered], len(sememes & hinted) / len(sememes))
        if best := max(touched, key=lambda found: found.matches[place], default=None):
            best.features["best for a reading"] = max(best.features["best for a reading"], best.matches[place])
    return candidates


def _best_of(name: str, parts: Sequence[_Part]) -> Features:
    if not parts:
        return {}
    uses, match = max(part.uses for part in parts), max(part.match for part in parts)
    return {name: 1, f"{name}, uses": log1p(uses), f"{name}, match": match}
