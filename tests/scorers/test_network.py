"""The networks learn, and answer the same for an item whatever surrounds its group."""

import numpy as np
import pytest

from sfcw.scorers.fusion.features import Features, NetworkInput
from sfcw.training.fusion.optimiser import LabelledInput, NetworkSize, fit_network


def network_input(values, switch, names=("value", "noise")):
    """Groups of four items."""
    return NetworkInput(Features.of(names, values), np.arange(len(values)) // 4, Features.of(["switch"], switch))


@pytest.fixture(scope="module")
def task():
    """An item is right if it is above its group's mean or, where the switch is on, below it."""
    random = np.random.default_rng(0)
    values, switch = random.random((40_000, 2)), random.integers(2, size=(10_000, 1))
    grouped = values[:, 0].reshape(-1, 4)
    labels = ((grouped > grouped.mean(axis=1, keepdims=True)) != switch).reshape(-1, 1).astype(np.float32)
    labels[::7] = np.nan
    return (
        values,
        switch,
        labels,
        fit_network([LabelledInput(network_input(values, switch), labels)], NetworkSize((16, 16, 8), 30)),
    )


def test_it_learns_from_the_group_and_from_what_the_group_shares(task):
    values, switch, labels, network = task
    is_right = (network(network_input(values, switch)) > 0.5) == labels
    assert is_right[~np.isnan(labels)].mean() > 0.95


def test_a_group_gets_the_same_bits_alone_as_in_a_batch(task):
    values, switch, _, network = task
    alone = [
        network(network_input(values[4 * group : 4 * group + 4], switch[group : group + 1])) for group in range(200)
    ]
    assert np.array_equal(np.concatenate(alone), network(network_input(values, switch))[:800])


def test_features_are_found_by_name_and_an_unfitted_one_has_no_say(task):
    values, switch, _, network = task
    reordered = network_input(
        np.column_stack([values[:, 1], values[:, 1], values[:, 0]]), switch, ("noise", "new", "value")
    )
    assert np.array_equal(network(reordered), network(network_input(values, switch)))
