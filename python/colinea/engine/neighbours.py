"""A family's minimum spanning tree, and so its single-linkage tree, in nearly linear time.

The tree's edges mostly join near neighbours. So a large family is divided around random pivots
until the groups are small, and only pairs within a group are compared.
"""

import random
from typing import NamedTuple

import numpy as np

from colinea import _core
from colinea.data.arrays import Cells, Doubles, Indices
from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.data.runtime import Runtime
from colinea.engine.parameters import Distance, Neighbours


class SpanningTree(NamedTuple):
    forest: Forest  # of one cluster; a join's height is half its edge's distance
    edges: Cells  # the one that made each join
    distances: _core.Distances


def quick_distances(family: Family, runtime: Runtime, may_sketch: bool = True) -> _core.Distances:
    """Prepares the family for comparing its pairs, as cpp/distance/distances.hpp defines."""
    alphabet = family.alphabet
    return _core.Distances(
        runtime.native,
        family.codes,
        family.starts,
        len(alphabet.definite),
        may_sketch and len(family.codes) > Distance.shortest_sketched[alphabet] * len(family),
        Distance.kmer_agreement[alphabet],
        Distance.lcs_agreement[alphabet],
        Distance,
    )


def divergences(distances: _core.Distances, edges: Cells, runtime: Runtime) -> Doubles:
    """The divergence across each edge: 0 for identical sequences, and about 1 for unrelated."""
    pairs = np.stack([edges["row"], edges["column"]], axis=1, dtype=np.int64)
    return distances.divergences(runtime.native, pairs)


def spanning_tree(family: Family, runtime: Runtime, seed: int = 0) -> SpanningTree:
    """The minimum spanning tree under quick distances. In a large family it is approximate."""
    distances, count = quick_distances(family, runtime), len(family)
    if count <= Neighbours.most_compared_whole:
        edges = [distances.spanning_edges(runtime.native_for("guide tree"), [np.arange(count)])]
    else:
        generator, edges = random.Random(seed), []
        for division in range(Neighbours.divisions):
            runtime.report("guide tree", division, Neighbours.divisions)
            edges += _edges_of_one_division(distances, count, generator, runtime)
    return SpanningTree(*Forest.by_single_linkage(count, np.concatenate(edges)), distances)


def _edges_of_one_division(
    distances: _core.Distances, count: int, generator: random.Random, runtime: Runtime
) -> list[Cells]:
    """Each member's edge to its pivot, and the pivots' own spanning tree, keep the graph whole."""
    edges, groups, pending = [], [], [np.arange(count)]
    while pending:
        members = pending.pop()
        if len(members) <= Neighbours.largest_group:
            groups.append(members)
            continue
        pivot_count = min(Neighbours.pivots, 3 * len(members) // Neighbours.largest_group)
        pivots = members[sorted(generator.sample(range(len(members)), pivot_count))]
        edges.append(distances.nearest_pivots(runtime.native, members, pivots))
        groups.append(pivots)
        pending += _split(edges[-1])
    groups.sort(key=len, reverse=True)
    return [*edges, distances.spanning_edges(runtime.native, groups)]


def _split(edges: Cells) -> list[Indices]:
    """The members by nearest pivot. If one pivot takes nearly all, its nearer half is set apart."""
    edges = edges[np.argsort(edges["column"], kind="stable")]
    groups = []
    for cell in np.split(edges, np.flatnonzero(np.diff(edges["column"])) + 1):
        if len(cell) > Neighbours.lopsided * len(edges):
            by_distance = cell["row"][np.argsort(cell["value"], kind="stable")]
            groups += [np.sort(half) for half in np.array_split(by_distance, 2)]
        else:
            groups.append(cell["row"])
    return [group.astype(np.int64) for group in groups]
