"""Dividing a family into clusters, so that the hard merges are those between them."""

import heapq
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from colinea import _core
from colinea.data.arrays import Columns, Doubles, Indices, Mask
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.stages.quick_tree import quick_distances, spanning_edges, tree_of_joins

MOST_CELLS = 25_000_000  # of one pair of clusters, at 8 bytes each
_SIZE_POWER = 0.4  # how much the number of sequences counts, beside their divergence


@dataclass(frozen=True, eq=False)
class Clusters:
    """A forest over the sequences, with nodes numbered as in a Tree. Each root is a cluster."""

    sequence_count: int
    joins: Indices
    heights: Doubles  # of each join
    tree: Tree | None = None  # over the clusters, if it was given

    def __len__(self) -> int:
        return self.sequence_count - len(self.joins)

    @cached_property
    def _tops(self) -> Indices:
        """The root above each node. Each pass doubles the distance that a node sees."""
        above = np.arange(self.sequence_count + len(self.joins))
        above[self.joins] = above[self.sequence_count :, None].copy()
        while ((further := above[above]) != above).any():
            above = further
        return above

    @cached_property
    def roots(self) -> Indices:
        return np.flatnonzero(self._tops == np.arange(len(self._tops)))

    @property
    def labels(self) -> Indices:
        """The cluster of each sequence."""
        return np.searchsorted(self.roots, self._tops[: self.sequence_count])

    @property
    def members(self) -> list[Indices]:
        """The sequences of each cluster."""
        labels = self.labels
        return np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels))[:-1])

    def under(self, top: Tree) -> Tree:
        """The whole family's tree, given one whose leaves are the clusters."""
        numbers = np.concatenate([self.roots, len(self._tops) + np.arange(len(top.joins))])
        heights = [float(self.heights.max(initial=0))] * top.leaf_count
        for left, _ in top.joins:
            heights.append(heights[left] + top.branch_lengths[left])
        joins = np.vstack([self.joins, numbers[np.array(top.joins, np.int64).reshape(-1, 2)]])
        return tree_of_joins(joins, np.concatenate([self.heights, heights[top.leaf_count :]]))


def columns_within(clusters: Clusters, whole: Layout) -> Columns:
    """Each residue's column, counting only those that its own cluster fills."""
    within = Layout(np.empty_like(whole.columns), whole.starts, whole.width)
    for members in clusters.members:
        own = whole.take(members).without_empty_columns()
        for row, member in enumerate(members.tolist()):
            within[member][:] = own[row]
    return within.columns


def too_long_to_compare(family: Family) -> Mask:
    """Those whose DP with the longest would take too much memory; they join its cluster."""
    return family.lengths > MOST_CELLS // int(family.lengths.max())


def _smaller_sides(joins: Indices) -> Indices:
    sizes = [1] * (len(joins) + 1)
    for left, right in joins.tolist():
        sizes.append(sizes[left] + sizes[right])
    smaller: Indices = np.array(sizes)[joins].min(axis=1)
    return smaller


def divide_family(family: Family, most: int, easy: float, runtime: Runtime, seed: int) -> Clusters:
    """Cuts the spanning tree where much is at stake: between large and distant groups.

    An edge of less divergence than `easy` is never cut.
    """
    distances = quick_distances(family, runtime)
    candidates = spanning_edges(distances, len(family), runtime, seed)
    joins, edges = _core.single_linkage(len(family), candidates)
    pairs = np.stack([edges["row"], edges["column"]], axis=1, dtype=np.int64)
    stakes = (distances.divergences(runtime.native, pairs) - easy) * _smaller_sides(
        joins
    ) ** _SIZE_POWER
    hardest = np.argsort(-stakes, kind="stable")[: most - 1]
    is_cut: Mask = np.zeros(len(edges), np.bool_)
    is_cut[hardest] = stakes[hardest] > 0
    is_long = too_long_to_compare(family)
    kept = [edges[~is_cut | (is_long[edges["row"]] & is_long[edges["column"]])]]
    if np.count_nonzero(is_long) > 1:
        ties = np.empty(np.count_nonzero(is_long), _core.CELL)
        ties["row"], ties["column"] = np.flatnonzero(is_long), is_long.argmax()
        ties["value"] = 2 * edges["value"].max()
        kept.append(ties)
    joins, edges = _core.single_linkage(len(family), np.concatenate(kept))
    return Clusters(len(family), joins, edges["value"] / 2)


def divide_tree(family: Family, tree: Tree, most: int) -> Clusters:
    """Keeps to a given tree, and splits its largest subtree until there are `most`."""
    count = len(family)
    has_long = too_long_to_compare(family).tolist()
    for left, right in tree.joins:
        has_long.append(has_long[left] or has_long[right])
    is_split: Mask = np.zeros(len(tree.joins), np.bool_)
    largest = [(-count, tree.root)]
    for _ in range(most - 1):
        while largest and all(has_long[child] for child in tree.children(largest[0][1])):
            heapq.heappop(largest)
        if not largest:
            break
        _, node = heapq.heappop(largest)
        is_split[node - count] = True
        for child in tree.children(node):
            if child >= count:
                heapq.heappush(largest, (-tree.sizes[child], child))

    # Number the joins within clusters first, and those between them after.
    order = np.argsort(is_split, kind="stable")
    numbers = np.concatenate([np.arange(count), count + np.argsort(order)])
    inner, outer = np.split(numbers[np.array(tree.joins)[order]], [np.count_nonzero(~is_split)])
    roots = Clusters(count, inner, np.zeros(len(inner))).roots
    top_nodes = np.concatenate([roots, count + len(inner) + np.arange(len(outer))])
    branch_lengths = np.array(tree.branch_lengths)[np.argsort(numbers)][top_nodes]
    top_joins = [(left, right) for left, right in np.searchsorted(top_nodes, outer).tolist()]
    return Clusters(count, inner, np.zeros(len(inner)), Tree(top_joins, branch_lengths.tolist()))
