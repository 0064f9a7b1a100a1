import numpy as np
import pytest

from sfcw.scorers.arrays import top


@pytest.mark.parametrize("order", "CF")
@pytest.mark.parametrize(("width", "count"), [(40, 7), (4096, 1), (4096, 128), (4100, 20), (20_000, 100)])
@pytest.mark.parametrize("distinct", [1, 50, 1_000_000])
def test_top_is_a_stable_sort(order, width, count, distinct):
    scores = np.array(np.random.default_rng(0).integers(distinct, size=(5, width)) - 7, np.float32, order=order)
    scores[:, -3:] = -np.inf
    assert top(scores, count).tolist() == np.argsort(-scores, kind="stable")[:, :count].tolist()
