"""Chooses a word's senses from among its candidates."""

from collections import defaultdict
from collections.abc import Sequence
from math import log
from typing import NamedTuple

from sfcw.sememes.sets import f1
from sfcw.senses.chinese.candidates import Candidate
from sfcw.senses.chinese.inventory import Inventory
from sfcw.senses.chinese.model import Features, chances, score
from sfcw.senses.chinese.readings import Reading

_Ranked = Sequence[tuple[float, Candidate]]

# Each was varied on the fitting data, for the best F1 of true senses with listed ones, and of listed with true.
_WHOLE_AT = 0.5
_WHOLE_DISCOUNT = 0.1
_BETTER_BY = 0.3
_LEAST_SHARE = 0.05
_LEAST_CHANCE, _LEAST_GAIN, _LEAST_SUPPORT = 0.1, 0.15, 0.8


class Choice(NamedTuple):
    sememes: frozenset[str]
    matches: list[float]
    chance: float
    signs: Features
    """What confidence in it rests on."""


def choose(
    candidates: Sequence[Candidate],
    readings: Sequence[Reading],
    merged: frozenset[str],
    weights: Features,
    inventory: Inventory,
) -> list[Choice]:
    """A sense for each distinct reading, and then as many as it takes to have all of `merged`."""
    if not candidates:
        return []
    ranked = list(zip(chances([score(found.features, weights) for found in candidates]), candidates, strict=True))
    chosen = [found for chance, found in ranked if found.sememes == merged and chance >= _WHOLE_AT]
    # A part that keeps the root says less than the whole, but nothing else.
    if chosen and (part := _narrower(ranked, readings, chosen[0])) and inventory.root_of(merged) not in part.sememes:
        chosen.append(part)
    if not chosen or (len(chosen) > 1 and not chosen[0].is_attested):
        parts = [(chance * (_WHOLE_DISCOUNT if found.sememes == merged else 1), found) for chance, found in ranked]
        chosen = _covering(parts, merged, chosen[1:] or _explaining(parts, readings))
    return _with_chances(chosen, ranked) if chosen else []


def _narrower(ranked: _Ranked, readings: Sequence[Reading], whole: Candidate) -> Candidate | None:
    """A part that two dictionaries mean rather than the whole. A sense inside another adds nothing to a merged set."""

    def support(part: Candidate) -> float:
        gains: dict[str, float] = defaultdict(float)
        for reading, own, other in zip(readings, part.matches, whole.matches, strict=True):
            gains[reading.kind] += reading.prominence * max(own - other, 0)
        return sum(gains.values()) if sum(gain >= _LEAST_GAIN for gain in gains.values()) > 1 else 0

    parts = [found for chance, found in ranked if chance >= _LEAST_CHANCE and found is not whole and found.is_attested]
    best = max(parts, key=support, default=None)
    return best if best and support(best) >= _LEAST_SUPPORT else None


def _explaining(ranked: _Ranked, readings: Sequence[Reading]) -> list[Candidate]:
    """The likeliest candidate for each reading, unless one already chosen is about as near to it."""
    picks = []
    for place in range(len(readings)):
        worths = [chance * found.matches[place] ** 2 for chance, found in ranked]
        picks.append((max(worths), place, ranked[worths.index(max(worths))]))
    least = _LEAST_SHARE * max(chance for chance, _ in ranked)
    chosen: list[Candidate] = []
    for _, place, (chance, found) in sorted(picks, key=lambda pick: -pick[0]):
        explained = max((other.matches[place] for other in chosen), default=0.0)
        if found.matches[place] > explained + _BETTER_BY and (chance >= least or readings[place].prominence >= 1):
            chosen.append(found)
    return chosen


def _covering(ranked: _Ranked, merged: frozenset[str], chosen: list[Candidate]) -> list[Candidate]:
    """Those chosen, and more until no sememe is left over."""
    added: list[Candidate] = []
    while left := merged.difference(*(found.sememes for found in chosen + added)):
        worths = [chance * len(found.sememes & left) ** 2 / len(found.sememes) ** 0.5 for chance, found in ranked]
        added.append(ranked[worths.index(max(worths))][1])
    for found in added[::-1]:
        if not found.sememes.difference(*(other.sememes for other in chosen + added if other is not found)):
            added.remove(found)
    return chosen + added


def _with_chances(chosen: Sequence[Candidate], ranked: _Ranked) -> list[Choice]:
    """Each sense stands for the candidates that are nearest to it."""
    totals, agreements = [0.0] * len(chosen), [0.0] * len(chosen)
    for chance, found in ranked:
        nearness = [f1(found.sememes, sense.sememes) for sense in chosen]
        nearest = nearness.index(max(nearness))
        totals[nearest] += chance
        agreements[nearest] += chance * nearness[nearest]
    own = {found.sememes: chance for chance, found in ranked}
    choices = []
    for (sememes, _, matches), total, agreement in zip(chosen, totals, agreements, strict=True):
        signs = {"bias": 1, "expected F1": agreement / total, "match": max(matches, default=0.0)}
        signs |= {"share": min(own[sememes] * len(chosen), 1) ** 0.5, "senses": log(len(chosen))}
        choices.append(Choice(sememes, matches, total, signs))
    return choices
