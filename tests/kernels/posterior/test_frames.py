from itertools import product

import numpy as np
import pytest

from colinea import _core
from colinea.data.runtime import Runtime

ENTER, LEAVE, SHIFT, NO_GENE = 0.03, 0.1, 0.02, 6


@pytest.mark.parametrize("length", [1, 2, 5])
def test_frame_posteriors_sum_every_path(length):
    odds = np.random.default_rng(length).uniform(0.01, 4, (length, 2)).astype(np.float32)
    steps = np.full((7, 7), SHIFT)
    np.fill_diagonal(steps, 1 - LEAVE - 5 * SHIFT)
    steps[:, NO_GENE], steps[NO_GENE] = LEAVE, [ENTER] * 6 + [1 - 6 * ENTER]
    firsts = np.array([1 / 12] * 6 + [1 / 2]) @ steps
    total, expected = 0, np.zeros((length, 2))
    for path in product(range(7), repeat=length):
        is_read = np.array([[s == i % 3 * 2, s == i % 3 * 2 + 1] for i, s in enumerate(path)])
        weight = firsts[path[0]] * steps[list(path[:-1]), list(path[1:])].prod()
        weight *= odds[is_read].prod()
        total, expected = total + weight, expected + weight * is_read
    starts = np.array([0, length])
    found, bits = _core.frame_posteriors(Runtime().native, odds, starts, ENTER, LEAVE, SHIFT)
    assert found == pytest.approx(expected / total, rel=1e-5)
    assert bits == pytest.approx([np.log2(total)], abs=1e-5)
