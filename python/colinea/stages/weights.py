"""Sequence weights, which keep a crowd of close relatives from outvoting the rest."""

import numpy as np

from colinea.data.arrays import Doubles
from colinea.data.tree import Tree

# As a share of the mean weight. Branches of length 0 would otherwise silence a sequence.
_LEAST_WEIGHT = 0.01


def tree_weights(tree: Tree) -> Doubles:
    """Clustal W's: the leaves below a branch share its length equally. The weights sum to 1."""
    shares = [0.0] * (tree.root + 1)
    for node, *children in tree.top_down():
        for child in children:
            shares[child] = shares[node] + max(tree.branch_lengths[child], 0) / tree.sizes[child]
    weights = np.array(shares[: tree.leaf_count])
    weights = np.maximum(weights, _LEAST_WEIGHT * weights.mean() or 1)
    normalised: Doubles = weights / weights.sum()
    return normalised
