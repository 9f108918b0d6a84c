"""Putting a tree together from its leaves up."""

from collections.abc import Mapping, Sequence

from colinea.data.tree import Tree


class TreeBuilder:
    """A tree under construction. Nodes are numbered as in `Tree`."""

    def __init__(self, leaf_count: int) -> None:
        self.joins: list[tuple[int, int]] = []
        self.branch_lengths = [0.0] * leaf_count

    def join_all(self, nodes: Sequence[int]) -> int:
        """Adds a node above all these, at no distance. Joining in pairs keeps the tree shallow."""
        queue = list(nodes)
        for first in range(0, 2 * len(nodes) - 2, 2):
            self.joins.append((queue[first], queue[first + 1]))
            queue.append(len(self.branch_lengths))
            self.branch_lengths.append(0.0)
        return queue[-1]

    def graft(self, tree: Tree, nodes_of_leaves: Mapping[int, int]) -> int:
        """Joins nodes as the tree joins its leaves, and gives the top. Other leaves are pruned."""
        tops = [nodes_of_leaves.get(leaf) for leaf in range(tree.leaf_count)]
        for children in tree.joins:
            kept = []
            for child in children:
                if (top := tops[child]) is not None:
                    self.branch_lengths[top] += tree.branch_lengths[child]
                    kept.append(top)
            tops.append(self.join_all(kept) if kept else None)
        assert tops[-1] is not None
        return tops[-1]

    def finish(self) -> Tree:
        """Makes the tree, whose root is the last node that was added."""
        self.branch_lengths[-1] = 0.0
        return Tree(self.joins, self.branch_lengths)
