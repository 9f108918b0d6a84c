"""Neighbour joining (Saitou and Nei 1987), rooted as Clustal W roots it."""

from typing import TypeAlias

import numpy as np

from colinea.data.arrays import Doubles
from colinea.data.tree import Tree

# For each node, its neighbours and the lengths of the edges to them.
_Edges: TypeAlias = list[dict[int, float]]


def neighbour_joining(distances: Doubles) -> Tree:
    """Takes cubic time. A negative branch length becomes 0."""
    edges = _unrooted(distances)
    return _rooted(edges, len(distances), *_balance_point(edges, len(distances)))


def _unrooted(distances: Doubles) -> _Edges:
    count = len(distances)
    whole = distances.astype(np.float64)
    np.fill_diagonal(whole, 0)
    nodes = list(range(count))  # of each row of the table
    edges: _Edges = [{} for _ in nodes]

    def connect(first: int, second: int, length: float) -> None:
        edges[first][second] = edges[second][first] = max(0.0, float(length))

    for size in range(count, 2, -1):
        table = whole[:size, :size]
        spans = table.sum(axis=1) / (size - 2)
        costs = table - spans
        np.fill_diagonal(costs, np.inf)
        row = int((costs.min(axis=1) - spans).argmin())
        kept, dropped = sorted((row, int(costs[row].argmin())))
        apart = table[kept, dropped]
        to_kept = (apart + spans[kept] - spans[dropped]) / 2
        edges.append({})
        connect(nodes[kept], len(edges) - 1, to_kept)
        connect(nodes[dropped], len(edges) - 1, apart - to_kept)
        table[kept] = table[:, kept] = (table[kept] + table[dropped] - apart) / 2
        # The last row fills the hole, so that the table shrinks.
        table[dropped] = table[-1]
        table[:, dropped] = table[:, -1]
        nodes[kept] = len(edges) - 1
        nodes[dropped] = nodes[size - 1]
    connect(nodes[0], nodes[1], whole[0, 1])
    return edges


def _outwards(edges: _Edges, *steps: tuple[int, int]) -> list[tuple[int, int]]:
    """These (node, parent) steps and all that lead on from them, parents first."""
    order = list(steps)
    for node, parent in order:
        order += [(child, node) for child in edges[node] if child != parent]
    return order


def _balance_point(edges: _Edges, count: int) -> tuple[int, int, float]:
    """Where the leaves on both sides are equally far on average (Thompson et al. 1994).

    Returns an edge, and how far the point is from its first end. Of several such points it takes
    the one with the nearest leaves.
    """
    order = _outwards(edges, (next(iter(edges[0])), 0))
    sizes = [int(node < count) for node in range(len(edges))]
    below = [0.0] * len(edges)  # summed distance to the leaves beyond each node
    for node, parent in reversed(order):
        sizes[parent] += sizes[node]
        below[parent] += below[node] + sizes[node] * edges[node][parent]
    everywhere = below.copy()  # summed distance to all leaves
    points = []
    for node, parent in order:
        length, size = edges[node][parent], sizes[node]
        everywhere[node] = everywhere[parent] + (count - 2 * size) * length
        inside, outside = below[node] / size, (everywhere[node] - below[node]) / (count - size)
        ideal = (outside - inside) / 2
        offset = min(max(ideal, 0), length)
        points.append((abs(ideal - offset), inside + outside, node, parent, offset))
    return min(points)[2:]


def _rooted(edges: _Edges, count: int, first: int, second: int, offset: float) -> Tree:
    numbers = list(range(len(edges)))  # in the rooted tree
    joins: list[tuple[int, int]] = []
    branch_lengths = [0.0] * (2 * count - 1)
    for node, parent in reversed(_outwards(edges, (first, second), (second, first))):
        if node >= count:
            left, right = (numbers[child] for child in edges[node] if child != parent)
            numbers[node] = count + len(joins)
            joins.append((left, right))
        branch_lengths[numbers[node]] = edges[node][parent]
    branch_lengths[numbers[first]] = offset
    branch_lengths[numbers[second]] -= offset
    return Tree([*joins, (numbers[first], numbers[second])], branch_lengths)
