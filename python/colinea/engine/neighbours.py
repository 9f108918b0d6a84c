"""A family's minimum spanning tree, and so its single-linkage tree, in nearly linear time.

The tree's edges mostly join near neighbours. So a large family is divided around random pivots
until the groups are small, and only pairs within a group are compared.
"""

import random
from typing import NamedTuple

import numpy as np

from colinea import _core
from colinea.data.arrays import Cells, Doubles, Indices, Mask, all_but, distinct, evenly_spaced
from colinea.data.cells import cells_of
from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.data.runtime import Runtime
from colinea.engine.homology import cross_significance, pair_significance
from colinea.engine.parameters import Distance, Homology, Neighbours


class SpanningTree(NamedTuple):
    forest: Forest  # of one cluster; a join's height is half its edge's distance
    edges: Cells  # the one that made each join
    divergences: Doubles  # across each edge


def is_sketched(family: Family) -> bool:
    """Whether the sequences are so long that their distances come from a sample of k-mers."""
    return len(family.codes) > Distance.shortest_sketched[family.alphabet] * len(family)


def is_near_chance(family: Family, divergences: Doubles) -> Mask:
    """Which of the family's quick divergences unrelated sequences could have too."""
    return divergences > (
        Homology.sure_sketched if is_sketched(family) else Homology.sure_divergence
    )


def quick_distances(family: Family, runtime: Runtime, may_sketch: bool = True) -> _core.Distances:
    """Prepares the family for comparing its pairs, as cpp/distance/distances.hpp defines."""
    alphabet = family.alphabet
    return _core.Distances(
        runtime.native,
        family.codes,
        family.starts,
        len(alphabet.definite),
        may_sketch and is_sketched(family),
        Distance.kmer_agreement[alphabet],
        Distance.lcs_agreement[alphabet],
        Distance,
    )


def pairs_of(edges: Cells) -> Indices:
    """The two sequences of each edge."""
    return np.stack([edges["row"], edges["column"]], axis=1, dtype=np.int64)


def spanning_tree(
    family: Family, runtime: Runtime, seed: int = 0, verified: bool = False
) -> SpanningTree:
    """The minimum spanning tree under quick distances. In a large family it is approximate.

    If `verified`, an edge that shows no homology gives way to the best that a wider search finds.
    """
    distances, count = quick_distances(family, runtime), len(family)
    if count <= Neighbours.most_compared_whole:
        edges = [distances.spanning_edges(runtime.native_for("guide tree"), [np.arange(count)])]
    else:
        generator, edges = random.Random(seed), []
        for division in range(Neighbours.divisions):
            runtime.report("guide tree", division, Neighbours.divisions)
            edges += _edges_of_one_division(distances, count, generator, runtime)

    def span(candidates: Cells) -> SpanningTree:
        forest, used = Forest.by_single_linkage(count, candidates)
        return SpanningTree(forest, used, distances.divergences(runtime.native, pairs_of(used)))

    tree = span(np.concatenate(edges))
    if verified and count > 2 and (is_weak := _weak_edges(family, tree, runtime)).any():
        return span(_with_wider_search(family, tree.edges, is_weak, runtime))
    return tree


def _weak_edges(family: Family, tree: SpanningTree, runtime: Runtime) -> Mask:
    """The edges whose quick distance is near chance, and whose local alignment is too."""
    is_weak = is_near_chance(family, tree.divergences)
    if is_weak.any():
        middles = family.middles(Homology.longest)
        bits = pair_significance(middles, pairs_of(tree.edges[is_weak]), runtime)
        is_weak[is_weak] = bits < Neighbours.least_bits
    return is_weak


def _with_wider_search(family: Family, edges: Cells, is_weak: Mask, runtime: Runtime) -> Cells:
    """The sound edges, then the best local alignments of the weak ones' ends, and then those."""
    labels = Forest.by_single_linkage(len(family), edges[~is_weak])[0].labels
    ends = pairs_of(edges[is_weak])
    smaller = np.bincount(labels)[labels[ends]].argmin(axis=1)
    queries = _spread(distinct(ends[np.arange(len(ends)), smaller]), Neighbours.most_searched)
    most = min(Neighbours.targets_per_query * len(queries), Neighbours.most_searched)
    others = _spread(all_but(len(family), queries), most)
    sequences = family.take(queries).middles(Homology.longest)
    bits = np.hstack(
        [
            cross_significance(sequences, None, runtime),
            cross_significance(sequences, family.take(others).middles(Homology.longest), runtime),
        ]
    )
    targets = np.concatenate([queries, others])
    rows, columns = np.nonzero((labels[queries, None] != labels[targets]) & (bits > 0))
    longest = float(edges["value"][~is_weak].max(initial=edges["value"].min()))
    lengths = longest * (1 + 1 / np.log2(2 + bits[rows, columns]))
    found = cells_of(queries[rows], targets[columns], lengths)
    edges = edges.copy()
    edges["value"][is_weak] += 2 * longest
    return np.concatenate([edges, found])


def _spread(members: Indices, most: int) -> Indices:
    return members[evenly_spaced(len(members), most)]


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
