"""Fits one network by Adam, to the cross-entropy of labels from 0 to 1. A label of NaN is unknown."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from sfcw.scorers.arrays import Array, has_any, spans
from sfcw.scorers.fusion.features import Choices, Table
from sfcw.scorers.fusion.network import WEIGHT_GRAIN, Network, Parameters, forward
from sfcw.storage.progress import progress
from sfcw.vectors.base import Floats

_RATE, _TUNING_RATE, _DECAY = 3e-3, 2e-4, 0.03
_MOMENTUM, _MEMORY = 0.9, 0.99
_WARMING, _COOLING = 0.02, 0.7
"""The shares of the fitting in which the rate rises from nothing, and falls to it again."""
_ITEMS_A_STEP, _LESSONS_MIXED = 1536, 160


class Lesson(NamedTuple):
    choices: Choices
    labels: Floats


class Size(NamedTuple):
    layers: tuple[int, int, int]
    epochs: int


def fit_network(lessons: Sequence[Lesson], size: Size, start: Network | None = None) -> Network:
    """From random weights, or gently from those of `start`."""
    random = np.random.default_rng(0)
    items, shared = (
        _features([each.choices.items for each in lessons]),
        _features([each.choices.shared for each in lessons]),
    )
    if start:
        parameters = Parameters._make(map(np.copy, start.reading(items, shared)))
    else:
        parameters = _random(len(items), len(shared), (*size.layers, lessons[0].labels.shape[1]), random)
    total = size.epochs * sum(len(lesson.labels) for lesson in lessons)
    means, squares = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    minibatches = (each for _ in range(size.epochs) for each in _minibatches(lessons, items, shared, random))
    done = 0.0
    for step, (choices, labels) in enumerate(progress(minibatches, "Fitting", total // _ITEMS_A_STEP), 1):
        gradients = _gradients(parameters, choices.items.values, choices.groups, choices.shared.values, labels)
        before, done = done, done + len(labels) / total
        rate = (_TUNING_RATE if start else _RATE) * min(done / _WARMING, 1, (1 - before) / _COOLING)
        for weights, gradient, mean, square in zip(parameters, gradients, means, squares, strict=True):
            mean += (1 - _MOMENTUM) * (gradient - mean)
            square += (1 - _MEMORY) * (gradient * gradient - square)
            weights -= rate * (mean / (np.sqrt(square / (1 - _MEMORY**step)) + 1e-7) + _DECAY * weights)
            # Arithmetic on numbers that have decayed to almost nothing is very slow.
            mean[np.abs(mean) < 1e-20], square[square < 1e-30] = 0, 0
    return Network(items, shared, Parameters._make(np.rint(each * WEIGHT_GRAIN) / WEIGHT_GRAIN for each in parameters))


def _gradients(p: Parameters, items: Floats, groups: Array, shared: Floats, labels: Floats) -> Parameters:
    first, members, means, second, third, chances = forward(p, items, groups, shared)
    at_outputs = np.nan_to_num(chances - labels) / np.float32(_ITEMS_A_STEP)
    at_third = at_outputs @ p.outputs.T * (third > 0)
    at_second = at_third @ p.third.T * (second > 0)
    at_group = members @ at_second
    at_means = at_group @ p.group.T / np.diff(members.indptr).astype(np.float32)[:, None]
    at_first = (at_second @ p.second.T + at_means[groups]) * (first > 0)
    at_shared = members @ at_first
    return Parameters(
        *(items.T @ at_first, shared.T @ at_shared, at_shared.sum(axis=0)),
        *(first.T @ at_second, means.T @ at_group, at_group.sum(axis=0)),
        *(second.T @ at_third, at_third.sum(axis=0)),
        *(third.T @ at_outputs, at_outputs.sum(axis=0)),
    )


def _random(items: int, shared: int, sizes: Sequence[int], random: np.random.Generator) -> Parameters:
    def weights(inputs: int, outputs: int, scale: float = 1.0) -> Floats:
        return random.normal(0, scale * (2 / inputs) ** 0.5, (inputs, outputs)).astype(np.float32)

    first, second, third, outputs = sizes
    return Parameters(
        weights(items, first),
        weights(shared, first, 0.3),
        np.zeros(first, np.float32),
        weights(first, second),
        weights(first, second, 0.3),
        np.zeros(second, np.float32),
        weights(second, third),
        np.zeros(third, np.float32),
        weights(third, outputs, 0.3),
        np.full(outputs, -1.5, np.float32),
    )


def _features(tables: Sequence[Table]) -> tuple[str, ...]:
    """Those that some example has. Any other would be left with a random say."""
    used = (
        name for table in tables for name, is_used in zip(table.names, has_any(table.codes.T), strict=True) if is_used
    )
    return tuple(dict.fromkeys(used))


def _minibatches(
    lessons: Sequence[Lesson], item_names: Sequence[str], shared_names: Sequence[str], random: np.random.Generator
) -> Iterator[Lesson]:
    """One pass, in random order. Only some of the lessons are mixed at a time, which saves a copy of them all."""
    for numbers in np.array_split(random.permutation(len(lessons)), -(-len(lessons) // _LESSONS_MIXED)):
        mixed = [lessons[number] for number in numbers]
        items = _stacked([each.choices.items for each in mixed], item_names)
        shared = _stacked([each.choices.shared for each in mixed], shared_names)
        labels = np.concatenate([each.labels for each in mixed])
        lengths = np.concatenate([np.bincount(own.groups, minlength=len(own.shared.codes)) for own, _ in mixed])
        firsts, groups = lengths.cumsum() - lengths, random.permutation(np.flatnonzero(lengths))
        for chosen in np.array_split(groups, max(len(labels) // _ITEMS_A_STEP, 1)):
            lines, owners = spans(firsts[chosen], lengths[chosen])
            yield Lesson(Choices(items.take(lines), owners, shared.take(chosen)), labels[lines])


def _stacked(tables: Sequence[Table], names: Sequence[str]) -> Table:
    def columns(table: Table) -> Array:
        column_of = {name: column for column, name in enumerate(table.names)}
        return np.pad(table.codes, ((0, 0), (0, 1))).take([column_of.get(name, -1) for name in names], axis=1)

    return Table(tuple(names), np.concatenate(list(map(columns, tables))))
