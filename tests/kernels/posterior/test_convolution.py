from itertools import pairwise

import numpy as np
import pytest

from colinea import _core


@pytest.mark.parametrize("outputs", [16, 32, 48, 64, 80])
def test_agrees_with_the_plain_sum_and_stays_within_each_sequence(runtime, outputs):
    generator = np.random.default_rng(outputs)
    weights = np.float32(generator.normal(size=(5, outputs, outputs)))
    starts = np.array([0, 1, 4, 150])
    values = np.float32(generator.normal(size=(150, outputs)))
    expected = values.astype(float)
    for first, last in pairwise(starts):
        for i in range(first, last):
            for tap, source in enumerate(range(i - 6, i + 7, 3)):
                if first <= source < last:
                    expected[i] += np.maximum(values[source], 0) @ weights[tap]
    _core.convolve(runtime.native, weights, 3, values, starts, values)
    np.testing.assert_allclose(values, expected, atol=1e-4)


def test_mean_rows_leaves_out_those_of_no_group():
    rows = np.float32([[1, 2], [100, 100], [3, 6], [5, 7]])
    assert _core.mean_rows(rows, np.array([2, -1, 2, 0]), 3).tolist() == [[5, 7], [0, 0], [2, 4]]
    with pytest.raises(ValueError, match="no such group"):
        _core.mean_rows(rows, np.array([0, 0, 0, 3]), 3)
