"""Minimal redundancy, maximal relevance (Peng, Long and Ding 2005)."""

import numpy as np

from colinea.data.arrays import Doubles, Indices

_BINS = 5


def _discretised(values: Doubles) -> Indices:
    """Bins of equal count, unless there are so few distinct values that they are categories."""
    distinct, categories = np.unique(values, return_inverse=True)
    if len(distinct) <= 2 * _BINS:
        return categories
    return np.searchsorted(np.quantile(values, np.arange(1, _BINS) / _BINS), values)


def mutual_information(first: Indices, second: Indices) -> float:
    """The mutual information of two discrete variables, in nats."""
    joint = np.zeros((first.max() + 1, second.max() + 1))
    np.add.at(joint, (first, second), 1 / len(first))
    independent, is_seen = np.outer(joint.sum(axis=1), joint.sum(axis=0)), joint > 0
    return float((joint[is_seen] * np.log(joint[is_seen] / independent[is_seen])).sum())


def rank_features(features: Doubles, target: Doubles) -> list[int]:
    """Ranks the columns by mRMR, best first.

    Each is chosen for its information about the target, less its mean information about those
    before it. Constant columns come last.
    """
    columns, wanted = [_discretised(column) for column in features.T], _discretised(target)
    relevance = np.array([mutual_information(column, wanted) for column in columns])
    relevance[np.ptp(features, axis=0) == 0] = -np.inf
    redundancy = np.zeros(len(columns))
    ranking: list[int] = []
    remaining = list(range(len(columns)))
    while remaining:
        merits = relevance - redundancy / max(1, len(ranking))
        ranking.append(remaining.pop(int(merits[remaining].argmax())))
        for other in remaining:
            redundancy[other] += mutual_information(columns[other], columns[ranking[-1]])
    return ranking
