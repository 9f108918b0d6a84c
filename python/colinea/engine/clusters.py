"""Dividing a family into clusters, so that the hard merges are those between them."""

import heapq
import math

import numpy as np

from colinea.data.alphabets import NUCLEOTIDE, PROTEIN
from colinea.data.arrays import Indices, Mask
from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.data.tree import Tree
from colinea.engine.neighbours import SpanningTree, is_near_chance
from colinea.engine.parameters import Clusters, Distance, ModelChoice


def affordable_clusters(family: Family, effort: float) -> int:
    """How many clusters can be compared all against all with this share of the usual DP."""
    length = len(family.codes) / len(family)
    row = min(length, 2 * ModelChoice.context_tile[family.alphabet])  # cells in a row of the DP
    cells = effort * Clusters.cells * max(row / Clusters.usual_length, 1)
    pairs = cells / (length * (row + Clusters.cells_per_column))
    count = max(int(min(math.sqrt(2 * pairs), len(family))), Clusters.fewest)
    return max(min(count, int(max(effort, 1) * Clusters.most_columns / length)), 1)


def usual_easy(family: Family, spanning: SpanningTree, most: int) -> float:
    """The divergence below which a quick merge is as good as one by posteriors."""
    if family.alphabet is PROTEIN:
        return float(np.interp(len(family), *Clusters.easy_by_count))
    # Fragments would lower the mean length.
    is_long = np.sort(family.lengths)[3 * len(family) // 4] > Distance.shortest_sketched[NUCLEOTIDE]
    if len(family) > most and is_long:
        at_chance = is_near_chance(family, spanning.divergences)
        if at_chance.mean() > Clusters.saturated and at_chance.sum() > Clusters.fewest * most:
            return math.inf
    return float(np.interp(len(family.codes), *Clusters.easy_by_bases))


def divide(
    spanning: SpanningTree, most: int, easy: float, tree: Tree | None
) -> tuple[Forest, Tree | None]:
    """Cuts the spanning tree into at most `most` clusters, between large and distant groups.

    An edge of less divergence than `easy` is never cut. A user's tree is cut to the same clusters
    as far as it allows, and also gives the tree above them.
    """
    forest, edges, divergences = spanning
    count = forest.leaf_count
    smaller_sides = forest.sum_below(np.ones(count, np.int64))[forest.joins].min(axis=1)
    priorities = (divergences - easy) * smaller_sides**Clusters.size_power
    hardest = np.argsort(-priorities, kind="stable")[: most - 1]
    clusters, _ = Forest.by_single_linkage(
        count, np.delete(edges, hardest[priorities[hardest] > 0])
    )
    return _cut_tree(tree, _splits(tree, clusters.labels, most)) if tree else (clusters, None)


def _splits(tree: Tree, labels: Indices, most: int) -> Mask:
    """Which joins to undo: those that mix labels, the largest first, for up to `most` parts."""
    count, shared = tree.leaf_count, labels.tolist()  # each node's one label, or -1
    for left, right in tree.joins:
        shared.append(shared[left] if shared[left] == shared[right] else -1)
    is_split: Mask = np.zeros(len(tree.joins), np.bool_)
    mixed = [(-count, tree.root)] if shared[tree.root] < 0 else []
    for _ in range(most - 1):
        if not mixed:
            break
        _, node = heapq.heappop(mixed)
        is_split[node - count] = True
        for child in tree.children(node):
            if shared[child] < 0:
                heapq.heappush(mixed, (-tree.sizes[child], child))
    return is_split


def _cut_tree(tree: Tree, is_split: Mask) -> tuple[Forest, Tree]:
    # Renumber the nodes: leaves, then the joins within clusters, then those between them.
    count = tree.leaf_count
    order = np.argsort(is_split, kind="stable")
    new_numbers = np.concatenate([np.arange(count), count + np.argsort(order)])
    joins = new_numbers[np.array(tree.joins)[order]]
    inner, outer = np.split(joins, [np.count_nonzero(~is_split)])
    clusters = Forest(count, inner, np.zeros(len(inner)))

    top_nodes = np.concatenate([clusters.roots, count + len(inner) + np.arange(len(outer))])
    top_numbers = np.empty(len(new_numbers), np.int64)
    top_numbers[top_nodes] = np.arange(len(top_nodes))
    top_joins = [(left, right) for left, right in top_numbers[outer].tolist()]
    return clusters, Tree(top_joins, [0.0] * len(top_nodes))
