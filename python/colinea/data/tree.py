"""A rooted binary tree over a family's sequences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from colinea.data.caching import cached_property

# Of a branch or a distance that is read. Sums of such lengths still fit in single precision.
LONGEST_BRANCH = 1e30


@dataclass(frozen=True)
class Tree:
    """Of n leaves, leaf k is node k, and joins[k] has the two children of node n + k.

    Children come before their parents, so the last node is the root. Each node has the length of
    the branch above it. Nothing here recurses: a tree may be as deep as it has leaves.
    """

    joins: Sequence[tuple[int, int]]
    branch_lengths: Sequence[float]

    @property
    def leaf_count(self) -> int:
        """The number of sequences."""
        return len(self.joins) + 1

    @property
    def root(self) -> int:
        """The number of the top node."""
        return 2 * len(self.joins)

    def children(self, node: int) -> tuple[int, int]:
        """The two nodes that an inner node joins."""
        return self.joins[node - self.leaf_count]

    @cached_property
    def sizes(self) -> list[int]:
        """The number of leaves below each node."""
        sizes = [1] * self.leaf_count
        for left, right in self.joins:
            sizes.append(sizes[left] + sizes[right])
        return sizes

    def top_down(self) -> Iterator[tuple[int, int, int]]:
        """Each inner node and its two children, parents first."""
        for node in range(self.root, self.leaf_count - 1, -1):
            yield node, *self.children(node)

    def bottom_up(self, top: int | None = None) -> list[int]:
        """The nodes from `top` down, children first, with the larger subtree before the smaller.

        In this order at most log2(n) finished subtrees wait for their sibling.
        """
        order, pending = [], [self.root if top is None else top]
        while pending:
            order.append(node := pending.pop())
            if node >= self.leaf_count:
                pending += sorted(self.children(node), key=self.sizes.__getitem__, reverse=True)
        return order[::-1]

    def leaves_in_order(self) -> list[int]:
        """All the leaves from left to right, as Newick lists them."""
        leaves, pending = [], [self.root]
        while pending:
            if (node := pending.pop()) < self.leaf_count:
                leaves.append(node)
            else:
                pending += self.children(node)[::-1]
        return leaves

    def leaves(self, node: int) -> list[int]:
        """The leaves below a node, in the order of `bottom_up`."""
        return [below for below in self.bottom_up(node) if below < self.leaf_count]
