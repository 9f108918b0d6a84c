"""Carrying new sequences from a fresh alignment with some old rows into those rows' old columns."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colinea import _core
from colinea.data.arrays import Columns, Indices
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.stages.clusters import Clusters
from colinea.stages.consistency import best_merge
from colinea.stages.quick_tree import quick_distances, spanning_edges


class Votes(NamedTuple):
    """Each says that a column of the fresh alignment is a column of the old one."""

    fresh: Columns
    old: Columns
    weights: NDArray[np.number]


def groups_of_new(family: Family, new_count: int, runtime: Runtime) -> list[Indices]:
    """The first `new_count` sequences, in the groups that form before any meets an old one."""
    candidates = spanning_edges(quick_distances(family, runtime), len(family), runtime, seed=0)
    joins, edges = _core.single_linkage(len(family), candidates)
    is_new = [leaf < new_count for leaf in range(len(family))]
    for left, right in joins.tolist():
        is_new.append(is_new[left] and is_new[right])
    joins, _ = _core.single_linkage(new_count, edges[is_new[len(family) :]])
    return Clusters(new_count, joins, np.zeros(len(joins))).members


def elect_columns(group: Layout, votes: Votes, old_width: int, runtime: Runtime) -> Columns:
    """The old column of each of the group's residues, or -1. Its rows stay aligned as they are."""
    own, numbers, depths = np.unique(group.columns, return_inverse=True, return_counts=True)
    rows = np.searchsorted(own, votes.fresh) % len(own)
    counts = (own[rows] == votes.fresh) & (votes.old >= 0)
    places, ballots = np.unique((rows * old_width + votes.old)[counts], return_inverse=True)
    support = np.empty(len(places), _core.CELL)
    support["row"], support["column"] = np.divmod(places, old_width)
    support["value"] = np.bincount(ballots, votes.weights[counts]) * depths[support["row"]]
    merge = best_merge(support, len(own), old_width, runtime, pack=False)
    old_columns = np.full(merge.width, -1, np.int32)
    old_columns[merge.second] = np.arange(old_width)
    return old_columns[merge.first[numbers]]
