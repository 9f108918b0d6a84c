"""Several trees over one family's sequences, held as arrays so that a million leaves are cheap."""

from dataclasses import dataclass

import numpy as np

from colinea import _core
from colinea.data.arrays import Cells, Doubles, Indices
from colinea.data.caching import cached_property
from colinea.data.tree import Tree


@dataclass(frozen=True, eq=False)
class Forest:
    """Nodes are numbered as in a Tree, but the joins may leave several roots: the clusters."""

    leaf_count: int
    joins: Indices  # two columns
    heights: Doubles  # of each join

    @classmethod
    def of_leaves(cls, count: int) -> "Forest":
        """Each sequence as a cluster of its own."""
        return cls(count, np.empty((0, 2), np.int64), np.empty(0))

    @classmethod
    def of_tree(cls, tree: Tree) -> "Forest":
        """One cluster, with the tree's joins and no heights."""
        return cls(tree.leaf_count, np.array(tree.joins), np.zeros(len(tree.joins)))

    @classmethod
    def by_single_linkage(cls, count: int, edges: Cells) -> tuple["Forest", Cells]:
        """Joins along the shortest edges first (Kruskal). Also returns the edge of each join."""
        joins, used = _core.single_linkage(count, edges)
        return cls(count, joins, used["value"] / 2), used

    def __len__(self) -> int:
        return self.leaf_count - len(self.joins)

    def sum_below(self, values: Indices) -> Indices:
        """For each node, the sum of its leaves' values."""
        sums = values.tolist()
        for left, right in self.joins.tolist():
            sums.append(sums[left] + sums[right])
        return np.array(sums)

    @cached_property
    def _root_above(self) -> Indices:
        """By pointer jumping: each pass doubles the distance that a node sees."""
        above = np.arange(self.leaf_count + len(self.joins))
        above[self.joins] = above[self.leaf_count :, None].copy()
        while ((further := above[above]) != above).any():
            above = further
        return above

    @cached_property
    def roots(self) -> Indices:
        """The top node of each cluster, in the order of their first sequences."""
        tops, firsts = np.unique(self._root_above[: self.leaf_count], return_index=True)
        return tops[np.argsort(firsts)]

    @cached_property
    def labels(self) -> Indices:
        """The cluster of each sequence."""
        numbers = np.empty(len(self._root_above), np.int64)
        numbers[self.roots] = np.arange(len(self))
        return numbers[self._root_above[: self.leaf_count]]

    @property
    def members(self) -> list[Indices]:
        """The sequences of each cluster."""
        ends = np.cumsum(np.bincount(self.labels))
        return np.split(np.argsort(self.labels, kind="stable"), ends[:-1])

    def tree(self, top: Tree | None = None) -> Tree:
        """The whole family's tree. Several clusters need a `top`, whose leaves they are.

        A join that is below its child is taken to be level with it.
        """
        joins, heights = self.joins, np.concatenate([np.zeros(self.leaf_count), self.heights])
        if top:
            nodes = np.concatenate([self.roots, len(heights) + np.arange(len(top.joins))])
            top_heights = [float(heights.max())] * top.leaf_count
            for left, _ in top.joins:
                top_heights.append(top_heights[left] + top.branch_lengths[left])
            joins = np.vstack([joins, nodes[np.array(top.joins)]])
            heights = np.concatenate([heights, top_heights[top.leaf_count :]])
        branch_lengths = np.zeros_like(heights)
        branch_lengths[joins] = np.maximum(heights[self.leaf_count :, None] - heights[joins], 0)
        return Tree(list(zip(*joins.T.tolist(), strict=True)), branch_lengths.tolist())
