"""Predicting CPU time as a sum of the costs that aligners have, so that it extrapolates."""

import numpy as np

from colinea.data.arrays import Doubles

# Of the number of sequences and their mean length; and of the same two, up to _BOUNDS.
COST_POWERS = np.array(
    [
        *((*powers, 0, 0) for powers in [(0, 0), (1, 1), (1, 2), (2, 1), (2, 2), (3, 1)]),
        *((0, 0, *powers) for powers in [(1, 1), (1, 2), (2, 1), (2, 2)]),
    ]
)
# A method may confine its costly work to about this many sequences, and residues of each.
_BOUNDS = np.array([64, 2000])
_SHORTEST_TIME = 1e-4  # seconds


def cost_terms(sizes: Doubles, largest: Doubles) -> Doubles:
    """Computes the terms of the cost model.

    The last axis of each argument has a number of sequences and a mean length.

    `largest` is what the method was timed on: only families well past a bound can show it.
    """
    bounded = np.minimum(sizes, np.where(largest > 4 * _BOUNDS, _BOUNDS, np.inf))
    bases = np.concatenate(np.broadcast_arrays(sizes, bounded), axis=-1)
    terms: Doubles = (bases[..., None, :] ** COST_POWERS).prod(axis=-1)
    return terms


def fit_costs(terms: Doubles, seconds: Doubles) -> Doubles:
    """Fits seconds per unit of each term, by non-negative least squares of the relative error."""
    from scipy.optimize import nnls

    is_timed = ~np.isnan(seconds)
    if not is_timed.any():
        return np.zeros(len(COST_POWERS))
    relative = terms[is_timed] / np.maximum(seconds[is_timed], _SHORTEST_TIME)[:, None]
    scales = relative.max(axis=0)
    costs = nnls(relative / scales, np.ones(len(relative)))[0] / scales
    # That error punishes an overestimate more; make the two equally likely.
    unbiased: Doubles = costs / np.median(relative @ costs)
    return unbiased
