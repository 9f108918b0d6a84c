"""Carrying new sequences from a fresh alignment with some old rows into those rows' old columns."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colinea.data.arrays import Columns, Indices
from colinea.data.cells import cells_of
from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.engine.neighbours import spanning_tree
from colinea.stages.consistency import best_merge


class Votes(NamedTuple):
    """Vote k, of weight weights[k], is for putting column fresh[k] at column old[k]."""

    fresh: Columns
    old: Columns
    weights: NDArray[np.number]


def groups_of_new(family: Family, new_count: int, runtime: Runtime) -> list[Indices]:
    """The first `new_count` sequences, in the groups that form before any meets an old one."""
    forest, edges, _ = spanning_tree(family, runtime)
    old_below = forest.sum_below((np.arange(len(family)) >= new_count).astype(np.int64))
    return Forest.by_single_linkage(new_count, edges[old_below[len(family) :] == 0])[0].members


def elect_columns(group: Layout, votes: Votes, old_width: int, runtime: Runtime) -> Columns:
    """Finds the old column of each of the group's residues, or -1. Its rows move together."""
    own, numbers, depths = np.unique(group.columns, return_inverse=True, return_counts=True)
    rows = np.searchsorted(own, votes.fresh) % len(own)
    is_valid = (own[rows] == votes.fresh) & (votes.old >= 0)
    places, ballots = np.unique((rows * old_width + votes.old)[is_valid], return_inverse=True)
    rows, columns = np.divmod(places, old_width)
    support = cells_of(rows, columns, np.bincount(ballots, votes.weights[is_valid]) * depths[rows])
    merge = best_merge(support, len(own), old_width, runtime, pack=False)
    old_columns = np.full(merge.width, -1, np.int32)
    old_columns[merge.second] = np.arange(old_width)
    return old_columns[merge.first[numbers]]
