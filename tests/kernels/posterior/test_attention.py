from itertools import pairwise

import numpy as np
import pytest

from colinea import _core
from colinea.data.runtime import Runtime


def plain_attention(heads, starts):
    means = []
    for first, last in pairwise(starts):
        queries, keys, values = heads[first:last].astype(float).transpose(1, 2, 0, 3)
        scores = queries @ keys.transpose(0, 2, 1) / np.sqrt(heads.shape[-1])
        weights = np.exp(scores - scores.max(axis=2, keepdims=True))
        means.append((weights / weights.sum(axis=2, keepdims=True) @ values).transpose(1, 0, 2))
    return np.concatenate(means)


@pytest.mark.parametrize("width", [4, 24, 32])
@pytest.mark.parametrize("spread", [0, 1, 3])
def test_agrees_with_the_plain_softmax_on_every_instruction_set(runtime, width, spread):
    starts = np.cumsum([0, 1, 2, 31, 32, 33, 300])
    heads = np.float32(np.random.default_rng(width).normal(size=(starts[-1], 3, 2, width)))
    heads[:, :2] *= spread
    found = _core.attend(runtime.native, heads, starts)
    np.testing.assert_allclose(found, plain_attention(heads, starts), atol=0.02)
    assert np.array_equal(found, _core.attend(Runtime(2, simd="baseline").native, heads, starts))


@pytest.mark.parametrize("sign", [1, -1])
def test_the_largest_sums_do_not_overflow(runtime, sign):
    heads = np.full((1024, 3, 1, 32), 5, np.float32)
    heads[:, 2] *= sign
    heads[::100, 1] *= -1
    found = _core.attend(runtime.native, heads, np.array([0, 1024]))
    np.testing.assert_allclose(found, 5 * sign, rtol=1e-4)
