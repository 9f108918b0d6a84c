"""A single-linkage guide tree in nearly linear time.

Single linkage needs only the minimum spanning tree, whose edges mostly join near neighbours. So a
large family is divided around random pivots until the groups are small, and only pairs within a
group are compared. That is done several times over, since each division parts some neighbours.
"""

import random

import numpy as np

from colinea import _core
from colinea.data.alphabets import PROTEIN
from colinea.data.arrays import Cells, Doubles, Indices
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree

# Up to this many sequences, comparing all pairs is as quick.
_MOST_COMPARED_WHOLE = 1500
_LARGEST_GROUP = 600
_DIVISIONS = 3
_PIVOTS = 16
# Past these mean lengths, shared words tell as much as a common subsequence, far sooner.
_LONG_PROTEIN, _LONG_NUCLEOTIDE = 2000, 800


def quick_distances(family: Family, runtime: Runtime) -> _core.Distances:
    """cpp/drivers/distances.hpp defines them."""
    long = _LONG_PROTEIN if family.alphabet is PROTEIN else _LONG_NUCLEOTIDE
    by_words = len(family.codes) > long * len(family)
    letters = len(family.alphabet.definite)
    return _core.Distances(runtime.native, family.codes, family.starts, letters, by_words)


def _split(edges: Cells) -> list[Indices]:
    """The members by nearest pivot. If one pivot takes nearly all, its nearer half is set apart."""
    edges = edges[np.argsort(edges["column"], kind="stable")]
    groups = []
    for cell in np.split(edges, np.flatnonzero(np.diff(edges["column"])) + 1):
        if len(cell) > 0.8 * len(edges):
            by_distance = cell["row"][np.argsort(cell["value"], kind="stable")]
            groups += [np.sort(half) for half in np.array_split(by_distance, 2)]
        else:
            groups.append(cell["row"])
    return [group.astype(np.int64) for group in groups]


def _edges_of_one_division(
    distances: _core.Distances, count: int, generator: random.Random, runtime: Runtime
) -> list[Cells]:
    """Each member's edge to its pivot, and the pivots' own spanning tree, keep the graph whole."""
    edges, groups, pending = [], [], [np.arange(count)]
    while pending:
        members = pending.pop()
        if len(members) <= _LARGEST_GROUP:
            groups.append(members)
            continue
        pivot_count = min(_PIVOTS, 3 * len(members) // _LARGEST_GROUP)
        pivots = members[sorted(generator.sample(range(len(members)), pivot_count))]
        edges.append(distances.nearest_pivots(runtime.native, members, pivots))
        groups.append(pivots)
        pending += _split(edges[-1])
    groups.sort(key=len, reverse=True)
    return [*edges, distances.spanning_edges(runtime.native, groups)]


def spanning_edges(distances: _core.Distances, count: int, runtime: Runtime, seed: int) -> Cells:
    """Edges that connect the family, and hold most or all of its minimum spanning tree."""
    if count <= _MOST_COMPARED_WHOLE:
        return distances.spanning_edges(runtime.native_for("guide tree"), [np.arange(count)])
    generator, found = random.Random(seed), []
    for division in range(_DIVISIONS):
        runtime.report("guide tree", division, _DIVISIONS)
        found += _edges_of_one_division(distances, count, generator, runtime)
    return np.concatenate(found)


def tree_of_joins(joins: Indices, heights: Doubles) -> Tree:
    """From the height of each join. One that is below its child's is taken to be level with it."""
    all_heights = np.concatenate([np.zeros(len(joins) + 1), heights])
    branch_lengths = np.zeros_like(all_heights)
    branch_lengths[joins] = np.maximum(heights[:, None] - all_heights[joins], 0)
    return Tree(list(zip(*joins.T.tolist(), strict=True)), branch_lengths.tolist())


def quick_tree(family: Family, runtime: Runtime, seed: int = 0) -> Tree:
    """A node's height is half the distance between its nearest two leaves on either side."""
    candidates = spanning_edges(quick_distances(family, runtime), len(family), runtime, seed)
    joins, edges = _core.single_linkage(len(family), candidates)
    return tree_of_joins(joins, edges["value"] / 2)
