"""The small neural network that each of fusion's steps uses.

An item is read with what its group shares, then again with the mean of its group, and gets a chance for each output.
Inputs, weights and activations are all whole multiples of a power of two. Their products and sums are then exact, so a
row's result does not depend on the shape of its batch.
"""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from sfcw.scorers.arrays import Ints, Ragged
from sfcw.scorers.fusion.features import GRAIN, NetworkInput
from sfcw.vectors.base import Floats

WEIGHT_GRAIN = 512


class NetworkParameters(NamedTuple):
    items: Floats
    shared: Floats
    first_bias: Floats
    second: Floats
    group: Floats
    second_bias: Floats
    third: Floats
    third_bias: Floats
    outputs: Floats
    outputs_bias: Floats


class Activations(NamedTuple):
    first: Floats
    members: csr_array
    """Which items each group has."""
    means: Floats
    second: Floats
    third: Floats
    chances: Floats


def forward(parameters: NetworkParameters, items: Floats, groups: Ints, shared: Floats) -> Activations:
    p = parameters
    first = _activate(items @ p.items, (shared @ p.shared + p.first_bias)[groups])
    members = Ragged(groups.searchsorted(np.arange(len(shared) + 1)), np.arange(len(groups))).matrix(len(groups))
    sizes = np.diff(members.indptr).clip(1).astype(np.float32)[:, None]
    means = _activate(members @ first / sizes, np.float32(0))
    second = _activate(first @ p.second, (means @ p.group + p.second_bias)[groups])
    third = _activate(second @ p.third, p.third_bias)
    logits = (third @ p.outputs + p.outputs_bias).clip(-30, 30)
    return Activations(first, members, means, second, third, 1 / (1 + np.exp(-logits)))


def _activate(sums: Floats, bias: Floats | np.float32) -> Floats:
    sums += bias
    np.maximum(sums, 0, out=sums)
    # Adding and taking away this much rounds a float32 to the grain, without a new array.
    rounding = np.float32(2**23 / GRAIN)
    sums += rounding
    sums -= rounding
    return sums


class Network:
    def __init__(self, item_names: Sequence[str], shared_names: Sequence[str], parameters: NetworkParameters) -> None:
        self.item_names, self.shared_names, self.parameters = list(item_names), list(shared_names), parameters
        self.aligned = lru_cache(8)(self._aligned)

    def __call__(self, inputs: NetworkInput) -> Floats:
        """A line of chances for each item."""
        items, groups, shared = inputs
        parameters = self.aligned(items.names, shared.names)
        return forward(parameters, items.values, groups, shared.values).chances

    def _aligned(self, item_names: tuple[str, ...], shared_names: tuple[str, ...]) -> NetworkParameters:
        """The parameters for these features, in this order. One that was not fitted is ignored."""
        return self.parameters._replace(
            items=_lines(self.parameters.items, self.item_names, item_names),
            shared=_lines(self.parameters.shared, self.shared_names, shared_names),
        )


def _lines(weights: Floats, fitted: Sequence[str], wanted: Sequence[str]) -> Floats:
    line_of = {name: line for line, name in enumerate(fitted)}
    return np.pad(weights, ((0, 1), (0, 0)))[[line_of.get(name, -1) for name in wanted]]
