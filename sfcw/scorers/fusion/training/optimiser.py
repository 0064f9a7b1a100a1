"""Fits one network by Adam, to the cross-entropy of labels from 0 to 1. A label of NaN is unknown."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from sfcw.scorers.arrays import Array, spans
from sfcw.scorers.fusion.features import GRAIN, Choices, Table
from sfcw.scorers.fusion.network import WEIGHT_GRAIN, Network, Parameters, forward
from sfcw.storage.progress import progress
from sfcw.vectors.base import Floats

_RATE, _TUNING_RATE, _DECAY = 3e-3, 2e-4, 0.03
_MOMENTUM, _MEMORY = 0.9, 0.99
_WARM_UP = 100
_ITEMS_A_STEP = 1536


class Lesson(NamedTuple):
    choices: Choices
    labels: Floats


class Size(NamedTuple):
    layers: tuple[int, int, int]
    epochs: float


def fit_network(lessons: Iterable[Lesson], size: Size, start: Network | None = None) -> Network:
    """From random weights, or gently from those of `start`."""
    (items, groups, shared), labels = _merged(list(lessons))
    random = np.random.default_rng(0)
    if start:
        parameters = Parameters(*map(np.copy, start.reading(items.names, shared.names)))
    else:
        parameters = _random(items, shared, (*size.layers, labels.shape[1]), random)
    lengths = np.bincount(groups, minlength=len(shared.codes))
    firsts, taught = lengths.cumsum() - lengths, np.flatnonzero(lengths)
    order = np.concatenate([random.permutation(taught) for _ in range(int(size.epochs) + 1)])[
        : int(size.epochs * len(taught))
    ]
    steps = np.array_split(order, max(int(size.epochs * len(groups)) // _ITEMS_A_STEP, 1))
    means, squares = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    for step, chosen in enumerate(progress(steps, "Fitting"), 1):
        lines, owners = spans(firsts[chosen], lengths[chosen])
        inputs = items.codes.take(lines, axis=0) / np.float32(GRAIN), shared.codes[chosen] / np.float32(GRAIN)
        gradients = _gradients(parameters, inputs[0], owners, inputs[1], labels[lines])
        rate = (_TUNING_RATE if start else _RATE) * min(step / _WARM_UP, 1) * min(1.5 * (1 - step / len(steps)), 1)
        for weights, gradient, mean, square in zip(parameters, gradients, means, squares, strict=True):
            mean += (1 - _MOMENTUM) * (gradient - mean)
            square += (1 - _MEMORY) * (gradient * gradient - square)
            weights -= rate * (mean / (np.sqrt(square / (1 - _MEMORY**step)) + 1e-7) + _DECAY * weights)
            # Arithmetic on numbers that have decayed to almost nothing is very slow.
            mean[np.abs(mean) < 1e-20], square[square < 1e-30] = 0, 0
    rounded = Parameters(*(np.rint(each * WEIGHT_GRAIN) / WEIGHT_GRAIN for each in parameters))
    return Network(items.names, shared.names, rounded)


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


def _random(items: Table, shared: Table, sizes: Sequence[int], random: np.random.Generator) -> Parameters:
    def weights(inputs: int, outputs: int, scale: float = 1.0) -> Floats:
        return random.normal(0, scale * (2 / inputs) ** 0.5, (inputs, outputs)).astype(np.float32)

    first, second, third, outputs = sizes
    return Parameters(
        # A feature that no example has must not be left with a random say.
        weights(len(items.names), first) * items.codes.any(axis=0)[:, None],
        weights(len(shared.names), first, 0.3) * shared.codes.any(axis=0)[:, None],
        np.zeros(first, np.float32),
        weights(first, second),
        weights(first, second, 0.3),
        np.zeros(second, np.float32),
        weights(second, third),
        np.zeros(third, np.float32),
        weights(third, outputs, 0.3),
        np.full(outputs, -1.5, np.float32),
    )


def _merged(lessons: list[Lesson]) -> Lesson:
    """Empties the list as it goes, so that the features are in memory only once."""
    counts = np.cumsum([0, *(len(lesson.choices.shared.codes) for lesson in lessons)])
    groups = np.concatenate([lesson.choices.groups + first for lesson, first in zip(lessons, counts, strict=False)])
    labels = np.concatenate([lesson.labels for lesson in lessons])
    items, shared = [lesson.choices.items for lesson in lessons], [lesson.choices.shared for lesson in lessons]
    lessons.clear()
    return Lesson(Choices(_stacked(items), groups, _stacked(shared)), labels)


def _stacked(tables: list[Table]) -> Table:
    names = {name: column for column, name in enumerate(dict.fromkeys(name for each in tables for name in each.names))}
    codes = np.zeros((end := sum(len(table.codes) for table in tables), len(names)), np.int8)
    while tables:
        table = tables.pop()
        codes[end - len(table.codes) : end, [names[name] for name in table.names]] = table.codes
        end -= len(table.codes)
    return Table(tuple(names), codes)
