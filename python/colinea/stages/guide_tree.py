"""Guide trees from a square table of distances."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from colinea.data.arrays import Doubles
from colinea.data.tree import Tree

# From two clusters' distances to all others, and their sizes, the distances of their union.
# The result must never be below the smaller of the two.
Linkage: TypeAlias = Callable[[Doubles, Doubles, int, int], Doubles]


def average_linkage(first: Doubles, second: Doubles, first_size: int, second_size: int) -> Doubles:
    """UPGMA: the mean over all pairs of leaves."""
    return (first_size * first + second_size * second) / (first_size + second_size)


def plain_average_linkage(first: Doubles, second: Doubles, *_: int) -> Doubles:
    """WPGMA: both clusters count alike, whatever their sizes."""
    return (first + second) / 2


def single_linkage(first: Doubles, second: Doubles, *_: int) -> Doubles:
    """The distance to a merged cluster, as that to its nearer part."""
    return np.minimum(first, second)


def complete_linkage(first: Doubles, second: Doubles, *_: int) -> Doubles:
    """The distance to a merged cluster, as that to its farther part."""
    return np.maximum(first, second)


def cluster(distances: Doubles, linkage: Linkage = average_linkage) -> Tree:
    """Joins the nearest two clusters until one is left. A node's height is half their distance.

    Following a chain of nearest neighbours until two choose each other takes quadratic time in all.
    """
    count = len(distances)
    table = distances.astype(np.float64)
    np.fill_diagonal(table, np.inf)
    nodes, sizes = list(range(count)), [1] * count  # of the cluster in each row of the table
    heights, branch_lengths = [0.0] * count, [0.0] * (2 * count - 1)
    joins: list[tuple[int, int]] = []
    chain: list[int] = []
    while len(joins) < count - 1:
        chain = chain or [0]
        row = table[chain[-1]]
        nearest = int(row.argmin())
        if len(chain) < 2 or row[nearest] < row[chain[-2]]:
            chain.append(nearest)
            continue
        kept, dropped = sorted((chain.pop(), chain.pop()))
        children = nodes[kept], nodes[dropped]
        heights.append(max(float(table[kept, dropped]) / 2, *(heights[node] for node in children)))
        for node in children:
            branch_lengths[node] = heights[-1] - heights[node]
        joined = linkage(table[kept], table[dropped], sizes[kept], sizes[dropped])
        joined[kept] = np.inf
        table[kept] = table[:, kept] = joined
        table[:, dropped] = np.inf
        nodes[kept], sizes[kept] = count + len(joins), sizes[kept] + sizes[dropped]
        joins.append(children)
    return Tree(joins, branch_lengths)


def ladder(order: Sequence[int]) -> Tree:
    """Joins the leaves one at a time, in this order. Each join is one unit above the last."""
    count = len(order)
    joins = list(zip([order[0], *range(count, 2 * count - 2)], order[1:], strict=True))
    branch_lengths = [1.0] * (2 * count - 2) + [0.0]
    for height, leaf in enumerate(order[1:], 1):
        branch_lengths[leaf] = float(height)
    return Tree(joins, branch_lengths)


def addition_order(scores: Doubles, combine: Callable[[Doubles, Doubles], Doubles]) -> list[int]:
    """The best-scoring pair, and then each time the sequence that scores best with those chosen.

    `combine` folds a sequence's scores with the chosen ones: np.add for their mean, or np.maximum.
    """
    count = len(scores)
    first, second = divmod(int(np.where(np.tri(count), -np.inf, scores).argmax()), count)
    order, affinity = [first, second], scores[first]
    is_left = np.ones(count, np.bool_)
    is_left[first] = False
    while len(order) < count:
        is_left[order[-1]] = False
        affinity = combine(affinity, scores[order[-1]])
        order.append(int(np.where(is_left, affinity, -np.inf).argmax()))
    return order


def path_lengths(tree: Tree) -> Doubles:
    """The distance along the tree between each two leaves."""
    distances = np.zeros((tree.leaf_count, tree.leaf_count))
    depths = np.zeros(tree.leaf_count)  # of each leaf, below the highest node yet joined
    leaves = {leaf: np.array([leaf]) for leaf in range(tree.leaf_count)}
    for node, (left, right) in enumerate(tree.joins, tree.leaf_count):
        xs, ys = leaves.pop(left), leaves.pop(right)
        depths[xs] += tree.branch_lengths[left]
        depths[ys] += tree.branch_lengths[right]
        distances[xs[:, None], ys] = depths[xs, None] + depths[ys]
        leaves[node] = np.concatenate([xs, ys])
    return distances + distances.T
