import math

import numpy as np
import pytest
from scipy.sparse.csgraph import minimum_spanning_tree

from colinea.data.alphabets import NUCLEOTIDE, PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.engine.clusters import usual_easy
from colinea.engine.neighbours import quick_distances, spanning_tree
from oracles.sparse import dense
from simulate import BASES, family, mutate, random_sequence


def quick_tree(sequences, runtime):
    return spanning_tree(sequences, runtime).forest.tree()


def test_the_tree_is_single_linkage_over_all_pairs(runtime):
    sequences = Family.of_text(PROTEIN, family(21, 80, change=0.4))
    everyone = np.arange(21)
    edges = quick_distances(sequences, runtime).nearest_pivots(
        runtime.native, everyone, everyone, 21
    )
    expected = np.sort(minimum_spanning_tree(dense(edges, (21, 21))).data)
    tree = quick_tree(sequences, runtime)
    heights = [0.0] * 21
    for left, _ in tree.joins:
        heights.append(heights[left] + tree.branch_lengths[left])
    np.testing.assert_allclose(2 * np.array(heights[21:]), expected, rtol=1e-5)


def test_a_large_family_keeps_its_clades_at_any_thread_count():
    clades = [family(200, 50, seed, change=0.15) for seed in range(9)]
    sequences = Family.of_text(PROTEIN, [member for clade in clades for member in clade])
    tree = quick_tree(sequences, Runtime(1))
    assert tree == quick_tree(sequences, Runtime(3))
    whole = [node for node, size in enumerate(tree.sizes) if size == 200]
    assert sum(len({leaf // 200 for leaf in tree.leaves(node)}) == 1 for node in whole) == 9


def test_sequences_with_nothing_in_common_still_give_a_tree():
    tree = quick_tree(
        Family.of_text(PROTEIN, ["W"] * 1000 + ["A" * k for k in range(1, 700)]), Runtime()
    )
    assert sorted(tree.leaves(tree.root)) == list(range(1699))


@pytest.mark.parametrize(
    ("alphabet", "length"), [(PROTEIN, 300), (NUCLEOTIDE, 300), (NUCLEOTIDE, 20_000)]
)
def test_divergence_runs_from_identical_to_unrelated(runtime, alphabet, length):
    letters = alphabet.definite if alphabet is PROTEIN else BASES
    root = random_sequence(length, 1, letters)
    others = [mutate(root, 2, change, 0, letters) for change in (0, 0.05, 0.2)]
    sequences = Family.of_text(alphabet, [root, *others, random_sequence(length, 3, letters)])
    pairs = np.array([(0, k) for k in range(1, 5)])
    found = quick_distances(sequences, runtime).divergences(runtime.native, pairs)
    assert found[0] == pytest.approx(0, abs=1e-3)
    assert (np.diff(found) > 0).all()
    assert found[-1] == pytest.approx(1, abs=0.25)


def test_fragments_do_not_hide_that_a_family_is_saturated():
    lengths = [1000, 200] * 150
    reads = [random_sequence(length, k, BASES) for k, length in enumerate(lengths)]
    sequences = Family.of_text(NUCLEOTIDE, reads)
    assert usual_easy(sequences, spanning_tree(sequences, Runtime()), 40) == math.inf
