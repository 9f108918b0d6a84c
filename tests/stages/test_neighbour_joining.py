import random

import numpy as np
import pytest

from colinea.data.tree import Tree
from colinea.stages.guide_tree import path_lengths
from colinea.stages.neighbour_joining import neighbour_joining


def random_tree(count, seed):
    generator, nodes, joins = random.Random(seed), list(range(count)), []
    while len(nodes) > 1:
        generator.shuffle(nodes)
        joins.append((nodes.pop(), nodes.pop()))
        nodes.append(count + len(joins) - 1)
    return Tree(joins, [generator.uniform(0.1, 1) for _ in range(2 * count - 2)] + [0])


@pytest.mark.parametrize("count", [2, 3, 4, 9, 30])
def test_additive_distances_are_recovered(count):
    distances = path_lengths(random_tree(count, count))
    np.testing.assert_allclose(path_lengths(neighbour_joining(distances)), distances)


def test_the_root_is_where_both_sides_are_equally_deep():
    tree = neighbour_joining(np.array([[0, 4, 11], [4, 0, 13], [11, 13, 0]]))
    far, near = sorted(tree.children(tree.root))
    assert (far, sorted(tree.leaves(near))) == (2, [0, 1])
    assert [tree.branch_lengths[node] for node in (0, 1, near, far)] == [1, 3, 4, 6]


@pytest.mark.parametrize("seed", range(3))
def test_any_distances_give_a_tree_without_negative_branches(seed):
    half = np.random.default_rng(seed).random((8, 8)) * seed
    tree = neighbour_joining(half + half.T)
    assert sorted(tree.leaves(tree.root)) == list(range(8))
    assert min(tree.branch_lengths) >= 0
