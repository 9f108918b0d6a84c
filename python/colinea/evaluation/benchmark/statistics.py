"""Statistics of one measure. A NaN is a family without a value, and is left out."""

import math
from typing import Literal, NamedTuple

import numpy as np

from colinea.data.arrays import Doubles, Indices

# Closer values are tied: they differ by rounding alone.
_DECIMALS = 9


def mean(values: Doubles) -> float:
    """The mean of the values that are present, or NaN if none is."""
    present = values[~np.isnan(values)]
    return float(present.mean()) if present.size else math.nan


def complete_rows(values: Doubles) -> Doubles:
    """Selects the families with a value from every method."""
    complete: Doubles = values[~np.isnan(values).any(axis=1)]
    return complete


def shapiro(values: Doubles) -> float:
    """The Shapiro-Wilk test's p-value, for the hypothesis that the values are normal."""
    from scipy import stats

    present = values[~np.isnan(values)]
    if len(present) < 3 or not np.ptp(present):
        return math.nan
    return float(stats.shapiro(present).pvalue)


def wilcoxon(
    first: Doubles, second: Doubles, alternative: Literal["greater", "two-sided"] = "greater"
) -> float:
    """The Wilcoxon signed-rank test's p-value.

    It is small if the first is higher, family by family.
    """
    from scipy import stats

    differences = np.round(first - second, _DECIMALS)
    differences = differences[~np.isnan(differences)]
    if not differences.any():
        return 1.0 if differences.size else math.nan
    # SciPy's default would enumerate every permutation of a small sample with ties.
    differences = differences[differences != 0]
    is_exact = len(differences) <= 50 and len(set(np.abs(differences))) == len(differences)
    method: Literal["exact", "approx"] = "exact" if is_exact else "approx"
    return float(stats.wilcoxon(differences, alternative=alternative, method=method).pvalue)


class Wins(NamedTuple):
    """How often each method is the best."""

    unique: Indices  # per method: the families on which it alone was best
    tied: Indices  # and those on which it shared the best
    ceiling: float  # the mean of each family's best


def wins(values: Doubles) -> Wins:
    """Counts each method's wins, over the families that every method has. Higher is better."""
    complete = complete_rows(values)
    rounded = np.round(complete, _DECIMALS)
    is_best = rounded == rounded.max(axis=1, keepdims=True)
    is_alone = is_best.sum(axis=1, keepdims=True) == 1
    unique, tied = (is_best & is_alone).sum(axis=0), (is_best & ~is_alone).sum(axis=0)
    return Wins(unique, tied, mean(complete.max(axis=1)))
