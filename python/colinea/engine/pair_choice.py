"""Which pairs of a family are compared: each sequence with its neighbours, and with some others.

A merge of two large groups needs only some of their pairs, since its support sums over all the
paths of two steps between them. So the work grows with about the sequences, and not their square.
"""

import numpy as np

from colinea.data.arrays import Doubles, Indices
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.tracks import EVIDENCE, count_known
from colinea.engine.neighbours import quick_distances
from colinea.engine.parameters import Partners
from colinea.stages.posteriors import all_pairs


def divergence_table(family: Family, runtime: Runtime) -> Doubles:
    """The quick divergence of each two sequences."""
    pairs, table = all_pairs(len(family)), np.zeros((len(family), len(family)))
    table[*pairs.T] = quick_distances(family, runtime).divergences(runtime.native, pairs).clip(0)
    return table + table.T


def choose_pairs(family: Family, divergences: Doubles, partners: int) -> Indices:
    """A small world (Kleinberg 2000): a pair's chance falls with its rank among neighbours.

    Each sequence gets about `partners` others whatever their distance; 0 is all of them. It also
    gets as many of those with ties or a structure.
    """
    count, pairs = len(divergences), all_pairs(len(divergences))
    if not 0 < partners < count:
        return pairs
    ranks = np.argsort(np.argsort(divergences, axis=1, kind="stable"), axis=1)
    nearness = np.minimum(ranks, ranks.T)[*pairs.T].clip(1)
    chances = np.maximum(Partners.near_share * partners / nearness, partners / count)
    for name in EVIDENCE & family.tracks.keys():
        is_known = count_known(family.tracks[name], family.starts) > 0
        known_chance = partners / max(int(is_known.sum()), 1)
        chances = np.maximum(chances, known_chance * is_known[pairs].any(axis=1))
    return pairs.compress(_uniform(len(pairs)) < chances, axis=0)


def _uniform(count: int) -> Doubles:
    """Fixed numbers from 0 to 1 that pass for random. numpy.random would slow start-up."""
    state = np.arange(1, count + 1, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    for _ in range(2):
        state = (state ^ (state >> np.uint64(31))) * np.uint64(0xBF58476D1CE4E5B9)
    return np.asarray(state / 2.0**64)


def fill_in(similarities: Doubles, pairs: Indices) -> Doubles:
    """Gives a pair that was not compared the mean similarity of either's relatives to the other."""
    is_known = np.zeros(similarities.shape, np.bool_)
    is_known[*pairs.T] = is_known[*pairs.T[::-1]] = True
    if is_known.sum() == is_known.size - len(is_known):
        return similarities
    weights = similarities  # which is 0 for such a pair
    for _ in range(Partners.squarings):
        weights = weights * weights
    # BLAS would round differently from one CPU to another.
    sums = np.einsum("xz,zy->xy", weights, similarities * is_known)
    totals = np.einsum("xz,zy->xy", weights, is_known.astype(np.float64))
    means = (sums + sums.T) / (totals + totals.T).clip(1e-300)
    return np.where(is_known | np.eye(len(means), dtype=np.bool_), similarities, means)
