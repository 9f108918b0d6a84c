"""Dividing a family into clusters, so that the hard merges are those between them."""

import heapq
import math

import numpy as np

from colinea import _core
from colinea.data.arrays import Mask
from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.engine.neighbours import SpanningTree, divergences
from colinea.engine.parameters import Clusters


def affordable_clusters(family: Family, effort: float) -> int:
    """How many clusters can be compared all against all with this share of the usual DP."""
    length = len(family.codes) / len(family)
    cells = effort * Clusters.cells * max(length / Clusters.usual_length, 1)
    pairs = cells / (length * (length + Clusters.cells_per_column))
    return max(int(min(math.sqrt(2 * pairs), len(family))), Clusters.fewest)


def too_long_to_compare(family: Family) -> Mask:
    """The sequences whose DP with the longest would take too much memory. They join its cluster."""
    return family.lengths > Clusters.most_cells // int(family.lengths.max())


def divide_family(
    family: Family, spanning: SpanningTree, most: int, easy: float, runtime: Runtime
) -> Forest:
    """Cuts the spanning tree into at most `most` clusters, between large and distant groups.

    An edge of less divergence than `easy` is never cut.
    """
    forest, edges, distances = spanning
    smaller_sides = forest.sum_below(np.ones(len(family), np.int64))[forest.joins].min(axis=1)
    excess = divergences(distances, edges, runtime) - easy
    priorities = excess * smaller_sides**Clusters.size_power
    hardest = np.argsort(-priorities, kind="stable")[: most - 1]
    is_cut: Mask = np.zeros(len(edges), np.bool_)
    is_cut[hardest] = priorities[hardest] > 0
    is_long = too_long_to_compare(family)
    kept = [edges[~is_cut | (is_long[edges["row"]] & is_long[edges["column"]])]]
    if np.count_nonzero(is_long) > 1:
        ties = np.empty(np.count_nonzero(is_long), _core.CELL)
        ties["row"], ties["column"] = np.flatnonzero(is_long), is_long.argmax()
        ties["value"] = 2 * edges["value"].max()
        kept.append(ties)
    return Forest.by_single_linkage(len(family), np.concatenate(kept))[0]


def divide_tree(family: Family, tree: Tree, most: int) -> tuple[Forest, Tree]:
    """Splits a given tree's largest subtree until there are `most`. Also gives the tree above."""
    count = len(family)
    has_long = Forest.of_tree(tree).sum_below(too_long_to_compare(family).astype(np.int64)) > 0
    is_split: Mask = np.zeros(len(tree.joins), np.bool_)
    largest, splits = [(-count, tree.root)], 0
    while largest and splits < most - 1:
        _, node = heapq.heappop(largest)
        if all(has_long[child] for child in tree.children(node)):
            continue
        is_split[node - count] = True
        splits += 1
        for child in tree.children(node):
            if child >= count:
                heapq.heappush(largest, (-tree.sizes[child], child))
    return _cut_tree(tree, is_split)


def _cut_tree(tree: Tree, is_split: Mask) -> tuple[Forest, Tree]:
    # Renumber the nodes: leaves, then the joins within clusters, then those between them.
    count = tree.leaf_count
    order = np.argsort(is_split, kind="stable")
    new_numbers = np.concatenate([np.arange(count), count + np.argsort(order)])
    joins = new_numbers[np.array(tree.joins)[order]]
    inner, outer = np.split(joins, [np.count_nonzero(~is_split)])
    clusters = Forest(count, inner, np.zeros(len(inner)))

    top_nodes = np.concatenate([clusters.roots, count + len(inner) + np.arange(len(outer))])
    branch_lengths = np.array(tree.branch_lengths)[np.argsort(new_numbers)][top_nodes]
    top_joins = [(left, right) for left, right in np.searchsorted(top_nodes, outer).tolist()]
    return clusters, Tree(top_joins, branch_lengths.tolist())
