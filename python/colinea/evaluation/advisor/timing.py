"""Predicting CPU time as a sum of the costs that aligners have, so that it extrapolates."""

import numpy as np

from colinea.data.arrays import Doubles

# Of the number of sequences, and of their length.
COST_POWERS = np.array([(0, 0), (1, 1), (1, 2), (2, 1), (2, 2), (3, 1)])
_SHORTEST_TIME = 1e-4  # seconds


def cost_terms(sizes: Doubles) -> Doubles:
    """The last axis of `sizes` has a family's number of sequences and their mean length."""
    terms: Doubles = (sizes[..., None, :] ** COST_POWERS).prod(axis=-1)
    return terms


def fit_costs(sizes: Doubles, seconds: Doubles) -> Doubles:
    """Seconds per unit of each term, none negative, with the least squared relative error."""
    from scipy.optimize import nnls

    is_timed = ~np.isnan(seconds)
    if not is_timed.any():
        return np.zeros(len(COST_POWERS))
    relative = cost_terms(sizes[is_timed]) / np.maximum(seconds[is_timed], _SHORTEST_TIME)[:, None]
    scales = relative.max(axis=0)
    costs = nnls(relative / scales, np.ones(len(relative)))[0] / scales
    # That error punishes an overestimate more; make the two equally likely.
    unbiased: Doubles = costs / np.median(relative @ costs)
    return unbiased
