from itertools import combinations

import numpy as np
import pytest

from colinea.data.tree import Tree
from colinea.stages.guide_tree import (
    addition_order,
    cluster,
    complete_linkage,
    ladder,
    path_lengths,
    plain_average_linkage,
    single_linkage,
)
from colinea.stages.weights import tree_weights


def plain_upgma(distances):
    clusters, made = {(k,) for k in range(len(distances))}, set()
    while len(clusters) > 1:
        a, b = min(combinations(clusters, 2), key=lambda pair: distances[np.ix_(*pair)].mean())
        clusters ^= {a, b, joined := tuple(sorted(a + b))}
        made.add(joined)
    return made


@pytest.mark.parametrize("count", [2, 3, 12])
def test_upgma_joins_the_nearest_clusters(count):
    points = np.random.default_rng(count).random((count, 3))
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    tree = cluster(distances)
    made = {tuple(sorted(tree.leaves(node))) for node, _, _ in tree.top_down()}
    assert made == plain_upgma(distances)


def test_heights_are_half_the_distance():
    tree = cluster(np.array([[0, 2, 8], [2, 0, 12], [8, 12, 0]]))
    assert tree == Tree([(0, 1), (3, 2)], [1, 1, 5, 4, 0])


def test_equal_distances_give_a_tree_and_equal_weights():
    tree = cluster(np.zeros((6, 6)))
    assert sorted(tree.leaves(tree.root)) == list(range(6))
    np.testing.assert_allclose(tree_weights(tree), 1 / 6)


def test_leaves_share_the_branches_above_them():
    weights = tree_weights(Tree([(0, 1), (3, 2)], [1, 1, 5, 4, 0]))
    np.testing.assert_allclose(weights, np.array([3, 3, 5]) / 11)


def test_a_deep_tree_needs_no_recursion():
    count = 5000
    joins = [(0, 1)] + [(count + k, k + 2) for k in range(count - 2)]
    tree = Tree(joins, [1.0] * (2 * count - 1))
    assert len(tree.bottom_up()) == 2 * count - 1
    assert tree_weights(tree).sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("linkage", "height"),
    [(single_linkage, 10), (complete_linkage, 20), (plain_average_linkage, 16)],
)
def test_linkages(linkage, height):
    distances = np.array([[0, 1, 3, 10], [1, 0, 3, 14], [3, 3, 0, 20], [10, 14, 20, 0]])
    assert path_lengths(cluster(distances, linkage))[3].tolist() == [height] * 3 + [0]


def test_sequences_are_added_by_their_mean_or_their_best_score():
    scores = np.array([[99, 1, 4, 0], [1, 99, 0, 9], [4, 0, 99, 6], [0, 9, 6, 99]])
    assert addition_order(scores, np.maximum) == [1, 3, 2, 0]
    scores[0, 1] = scores[1, 0] = scores[0, 3] = scores[3, 0] = 5
    assert addition_order(scores, np.add) == [1, 3, 0, 2]
    assert addition_order(scores, np.maximum) == [1, 3, 2, 0]


def test_a_ladder_keeps_its_order():
    tree = ladder([2, 0, 3, 1])
    assert tree == Tree([(2, 0), (4, 3), (5, 1)], [1, 3, 1, 2, 1, 1, 0])
    assert tree.leaves(tree.root) == [2, 0, 3, 1]
