"""Logistic regression on a few named features."""

from collections.abc import Iterable, Mapping

import numpy as np

_NEWTON_STEPS = 20


def logistic(examples: Iterable[tuple[Mapping[str, float], float]]) -> dict[str, float]:
    """By Newton's method, with a standard normal prior on each weight."""
    features, labels = zip(*examples, strict=True)
    names = list(features[0])
    table, weights = np.array([[each[name] for name in names] for each in features], float), np.zeros(len(names))
    for _ in range(_NEWTON_STEPS):
        chances = 1 / (1 + np.exp(-table @ weights))
        curvature = (table.T * chances * (1 - chances)) @ table + np.eye(len(names))
        weights -= np.linalg.solve(curvature, table.T @ (chances - labels) + weights)
    return dict(zip(names, weights.round(3).tolist(), strict=True))
