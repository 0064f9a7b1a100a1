"""Scores for each row, and their means in percent."""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence
from itertools import pairwise
from math import atanh, hypot, sqrt, tanh
from statistics import fmean, stdev
from typing import NamedTuple

import msgspec

from sfcw.errors import InputError
from sfcw.evaluation.answers import Answer, Guess
from sfcw.sememes import Node

SURE = 0.8

_BINS = 10
_FEWEST_FOR_INTERVAL = 10
_OF_CONFIDENCE = ("set_f1_surest_half", "calibration_error")


class Figure(msgspec.Struct, frozen=True):
    """A percentage. Its 95% interval is `value ± margin`; a handful of rows have none."""

    value: float
    margin: float | None = None


class RowScores(NamedTuple):
    """One row's scores, from 0 to 1. A missing confidence counts as 0."""

    scores: dict[str, float]
    confidence: float


Figures = dict[str, Figure]
Metric = Callable[[Guess, Answer], dict[str, float]]


def score_rows(metric: Metric, guesses: Iterable[Guess], answers: Iterable[Answer]) -> list[RowScores]:
    return [
        RowScores(metric(guess, answer) | {"abstained": float(guess.abstained)}, guess.confidence or 0.0)
        for guess, answer in zip(guesses, answers, strict=True)
    ]


def tree_scores(guess: Guess, answer: Answer) -> dict[str, float]:
    """Strict, Edge and Vertex as TaSTG has them: roles are ignored, `~` is a node, and the root has an edge."""
    assert answer.tree
    tree, gold = guess.answer.tree, answer.tree
    ours, theirs = tree.paths if tree else [], gold.paths
    return {
        "root": float(tree is not None and tree.root == gold.root),
        "strict": _f1(ours, theirs),
        "edge": _f1([path[-2:] for path in ours], [path[-2:] for path in theirs]),
        "vertex": _f1([path[-1] for path in ours], [path[-1] for path in theirs]),
        "set_f1": _f1(tree.sememes if tree else (), gold.sememes),
        "exact": float(tree is not None and [*map(_unordered, tree.roots)] == [*map(_unordered, gold.roots)]),
    }


def set_scores(guess: Guess, answer: Answer) -> dict[str, float]:
    gold = _chinese_halves(answer.sememes)
    hits = [rank for rank, name in enumerate(_chinese_halves(guess.ranking), 1) if name in gold]
    return {
        "map": sum(found / rank for found, rank in enumerate(hits, 1)) / len(gold),
        "set_f1": _f1(_chinese_halves(guess.answer.sememes), gold),
    }


def sense_scores(guess: Guess, answer: Answer) -> dict[str, float]:
    """For an answer that is a set and its root. Tree F1 counts only the sememes that the tree shows."""
    shown = guess.answer.tree.sememes if guess.answer.tree else ()
    return {
        "root": float(_has_root(guess, answer)),
        "tree_f1": _f1(_chinese_halves(shown), _chinese_halves(answer.sememes)),
        "set_f1": set_scores(guess, answer)["set_f1"],
    }


def root_scores(guess: Guess, answer: Answer) -> dict[str, float]:
    right, sure = _has_root(guess, answer), (guess.confidence or 0) >= SURE
    return {"root": float(right), "sure_right": float(sure and right), "sure_wrong": float(sure and not right)}


def synset_scores(guess: Guess, answer: Answer) -> dict[str, float]:
    return {"synset": float(not set(guess.answer.synsets).isdisjoint(answer.synsets))}


def metric_for(answers: Sequence[Answer]) -> Metric:
    """The most detailed metric that every one of the answers allows."""
    trees, sets, roots, synsets = map(all, zip(*answers, strict=True))
    if trees:
        return tree_scores
    if roots:
        return sense_scores if sets else root_scores
    if synsets:
        return synset_scores
    if sets:
        return set_scores
    raise InputError("the rows have different kinds of answer; put each kind in a file of its own")


def means(rows: Sequence[RowScores]) -> Figures:
    return {name: _mean([row.scores[name] for row in rows]) for name in rows[0].scores}


def gains(before: Sequence[RowScores], after: Sequence[RowScores]) -> Figures:
    """The mean change, with the interval of each row's own difference."""
    pairs = list(zip(before, after, strict=True))
    return {name: _mean([new.scores[name] - old.scores[name] for old, new in pairs]) for name in before[0].scores}


def mixed(first: Figures, second: Figures, share: float) -> Figures:
    """The means of a population of which `share` is like the first sample, and the rest like the second."""

    def mix(one: Figure, other: Figure) -> Figure:
        value = round(share * one.value + (1 - share) * other.value, 3)
        if one.margin is None or other.margin is None:
            return Figure(value)
        return Figure(value, round(hypot(share * one.margin, (1 - share) * other.margin), 3))

    return {name: mix(first[name], second[name]) for name in first if name not in _OF_CONFIDENCE}


def spearman(first: Sequence[float], second: Sequence[float]) -> Figure:
    """Zero if either side is constant. The margin is half of Bonett and Wright's interval."""
    from scipy.stats import spearmanr

    rho = float(spearmanr(first, second).statistic) if min(len(set(first)), len(set(second))) > 1 else 0.0
    if len(first) < _FEWEST_FOR_INTERVAL or abs(rho) == 1:
        return Figure(_percent(rho))
    reach = 1.96 * sqrt((1 + rho**2 / 2) / (len(first) - 3))
    return Figure(_percent(rho), _percent((tanh(atanh(rho) + reach) - tanh(atanh(rho) - reach)) / 2))


def has_confidence(rows: Sequence[RowScores]) -> bool:
    """Confidence is an estimate of set F1, so it can be judged only where that is scored."""
    return "set_f1" in rows[0].scores and any(row.confidence for row in rows)


def all_figures(rows: Sequence[RowScores]) -> Figures:
    if len(rows) < 2 or not has_confidence(rows):
        return means(rows)
    surest = surest_first(rows)[: len(rows) // 2]
    gaps = [abs(confidence - set_f1) for confidence, set_f1 in reliability(rows)]
    figures = (_mean([row.scores["set_f1"] for row in surest]), Figure(_percent(fmean(gaps))))
    return means(rows) | dict(zip(_OF_CONFIDENCE, figures, strict=True))


def surest_first(rows: Iterable[RowScores]) -> list[RowScores]:
    return sorted(rows, key=lambda row: -row.confidence)


def reliability(rows: Sequence[RowScores]) -> list[tuple[float, float]]:
    """The mean confidence and the mean set F1 in each tenth of the rows, surest first."""
    ordered = surest_first(rows)
    bins = [ordered[start:end] for start, end in pairwise(len(rows) * n // _BINS for n in range(_BINS + 1))]
    return [(fmean(r.confidence for r in held), fmean(r.scores["set_f1"] for r in held)) for held in bins if held]


def _f1(predicted: Collection[Hashable], gold: Collection[Hashable]) -> float:
    """Unlike the F1 of sets, it counts repeated items: each matches at most one on the other side."""
    return 2 * (Counter(predicted) & Counter(gold)).total() / (len(predicted) + len(gold))


def _mean(values: Sequence[float]) -> Figure:
    if len(values) < _FEWEST_FOR_INTERVAL:
        return Figure(_percent(fmean(values)))
    from scipy.special import stdtrit

    students_t = float(stdtrit(len(values) - 1, 0.975))
    return Figure(_percent(fmean(values)), _percent(students_t * stdev(values) / sqrt(len(values))))


def _percent(share: float) -> float:
    return round(100 * share, 3)


def _has_root(guess: Guess, answer: Answer) -> bool:
    tree = guess.answer.tree
    return tree is not None and not {tree.root, *_chinese_halves([tree.root])}.isdisjoint(answer.roots)


def _chinese_halves(sememes: Iterable[str]) -> list[str]:
    # HowNet's file of sets has no other half, and some of these stand for several sememes.
    return list(dict.fromkeys(name.rpartition("|")[2] for name in sememes))


def _unordered(node: Node) -> Node:
    return Node(node.label, node.role or "", tuple(sorted(map(_unordered, node.children))))
