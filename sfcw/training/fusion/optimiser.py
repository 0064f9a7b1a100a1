"""Fits one network by Adam, to the cross-entropy of labels from 0 to 1. A label of NaN is unknown."""

from collections.abc import Iterator, Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from sfcw.resources.progress import progress
from sfcw.scorers.arrays import Array, has_any, spans
from sfcw.scorers.fusion.features import Features, NetworkInput
from sfcw.scorers.fusion.network import WEIGHT_GRAIN, Network, NetworkParameters, forward
from sfcw.vectors.base import Floats

_RATE, _TUNING_RATE, _DECAY = 3e-3, 2e-4, 0.03
_MOMENTUM, _MEMORY = 0.9, 0.99
_WARM_UP, _COOL_DOWN = 0.02, 0.7
"""The shares of the fitting in which the rate rises from nothing, and falls to it again."""
_ITEMS_A_STEP, _BATCHES_MIXED = 1536, 160


class LabelledInput(NamedTuple):
    inputs: NetworkInput
    labels: Floats


class NetworkSize(NamedTuple):
    layers: tuple[int, int, int]
    epochs: int


def fit_network(batches: Sequence[LabelledInput], size: NetworkSize, start: Network | None = None) -> Network:
    """From random weights, or gently from those of `start`."""
    random = np.random.default_rng(0)
    items = _features([each.inputs.items for each in batches])
    shared = _features([each.inputs.shared for each in batches])
    if start:
        parameters = NetworkParameters._make(map(np.copy, start.aligned(items, shared)))
    else:
        parameters = _random(len(items), len(shared), (*size.layers, batches[0].labels.shape[1]), random)
    total = size.epochs * sum(len(batch.labels) for batch in batches)
    means, squares = ([np.zeros_like(each) for each in parameters] for _ in range(2))
    minibatches = (each for _ in range(size.epochs) for each in _minibatches(batches, items, shared, random))
    done = 0.0
    for step, (inputs, labels) in enumerate(progress(minibatches, "Fitting", total // _ITEMS_A_STEP), 1):
        gradients = _gradients(parameters, inputs.items.values, inputs.groups, inputs.shared.values, labels)
        before, done = done, done + len(labels) / total
        rate = (_TUNING_RATE if start else _RATE) * min(done / _WARM_UP, 1, (1 - before) / _COOL_DOWN)
        for weights, gradient, mean, square in zip(parameters, gradients, means, squares, strict=True):
            mean += (1 - _MOMENTUM) * (gradient - mean)
            square += (1 - _MEMORY) * (gradient * gradient - square)
            weights -= rate * (mean / (np.sqrt(square / (1 - _MEMORY**step)) + 1e-7) + _DECAY * weights)
            # Arithmetic on numbers that have decayed to almost nothing is very slow.
            mean[np.abs(mean) < 1e-20] = 0
            square[square < 1e-30] = 0
    rounded = (np.rint(each * WEIGHT_GRAIN) / WEIGHT_GRAIN for each in parameters)
    return Network(items, shared, NetworkParameters._make(rounded))


def _gradients(p: NetworkParameters, items: Floats, groups: Array, shared: Floats, labels: Floats) -> NetworkParameters:
    first, members, means, second, third, chances = forward(p, items, groups, shared)
    at_outputs = np.nan_to_num(chances - labels) / np.float32(_ITEMS_A_STEP)
    at_third = at_outputs @ p.outputs.T * (third > 0)
    at_second = at_third @ p.third.T * (second > 0)
    at_group = members @ at_second
    at_means = at_group @ p.group.T / np.diff(members.indptr).astype(np.float32)[:, None]
    at_first = (at_second @ p.second.T + at_means[groups]) * (first > 0)
    at_shared = members @ at_first
    return NetworkParameters(
        *(items.T @ at_first, shared.T @ at_shared, at_shared.sum(axis=0)),
        *(first.T @ at_second, means.T @ at_group, at_group.sum(axis=0)),
        *(second.T @ at_third, at_third.sum(axis=0)),
        *(third.T @ at_outputs, at_outputs.sum(axis=0)),
    )


def _random(items: int, shared: int, sizes: Sequence[int], random: np.random.Generator) -> NetworkParameters:
    def weights(inputs: int, outputs: int, scale: float = 1.0) -> Floats:
        return random.normal(0, scale * (2 / inputs) ** 0.5, (inputs, outputs)).astype(np.float32)

    first, second, third, outputs = sizes
    return NetworkParameters(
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


def _features(tables: Sequence[Features]) -> tuple[str, ...]:
    """The features that some example has. Any other would keep its random initial weights."""
    return tuple(dict.fromkeys(name for table in tables for name in compress(table.names, has_any(table.codes.T))))


def _minibatches(
    batches: Sequence[LabelledInput],
    item_names: Sequence[str],
    shared_names: Sequence[str],
    random: np.random.Generator,
) -> Iterator[LabelledInput]:
    """One pass, in random order. Only some of the batches are mixed at a time, which saves a copy of them all."""
    for numbers in np.array_split(random.permutation(len(batches)), -(-len(batches) // _BATCHES_MIXED)):
        mixed = [batches[number] for number in numbers]
        items = _stacked([each.inputs.items for each in mixed], item_names)
        shared = _stacked([each.inputs.shared for each in mixed], shared_names)
        labels = np.concatenate([each.labels for each in mixed])
        lengths = np.concatenate([np.bincount(own.groups, minlength=len(own.shared.codes)) for own, _ in mixed])
        firsts, groups = lengths.cumsum() - lengths, random.permutation(np.flatnonzero(lengths))
        for chosen in np.array_split(groups, max(len(labels) // _ITEMS_A_STEP, 1)):
            lines, owners = spans(firsts[chosen], lengths[chosen])
            yield LabelledInput(NetworkInput(items.take(lines), owners, shared.take(chosen)), labels[lines])


def _stacked(tables: Sequence[Features], names: Sequence[str]) -> Features:
    def columns(table: Features) -> Array:
        column_of = {name: column for column, name in enumerate(table.names)}
        return np.pad(table.codes, ((0, 0), (0, 1))).take([column_of.get(name, -1) for name in names], axis=1)

    return Features(tuple(names), np.concatenate(list(map(columns, tables))))
