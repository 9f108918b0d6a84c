"""Guide trees from a square table of distances."""

from collections.abc import Callable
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
