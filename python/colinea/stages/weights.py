"""Sequence weights, which keep a crowd of close relatives from outvoting the rest."""

import numpy as np

from colinea.data.arrays import Doubles
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.tree import Tree

# As a share of the mean weight. Branches of length 0 would otherwise silence a sequence.
_LEAST_WEIGHT = 0.01


def position_weights(family: Family, layout: Layout) -> Doubles:
    """Henikoff's weights: a column is shared among its letters, and a letter among its rows."""
    counts = layout.count_letters(family)
    # Sparse columns count for little, or every insertion would make its row look distinct.
    filled = counts.sum(axis=1) / len(family)
    per_letter = filled / np.maximum(np.count_nonzero(counts, axis=1), 1)
    per_residue = per_letter[:, None] / np.maximum(counts, 1)
    rows = np.repeat(np.arange(len(family)), family.lengths)
    sums = np.bincount(rows, per_residue[layout.columns, family.codes], len(family))
    weights = sums / np.maximum(family.lengths, 1)
    return _normalised(weights)


def _normalised(weights: Doubles) -> Doubles:
    weights = np.maximum(weights, _LEAST_WEIGHT * weights.mean() or 1)
    normalised: Doubles = weights / weights.sum()
    return normalised


def tree_weights(tree: Tree) -> Doubles:
    """Clustal W's weights: the leaves below a branch share its length equally. They sum to 1."""
    shares = [0.0] * (tree.root + 1)
    for node, *children in tree.top_down():
        for child in children:
            shares[child] = shares[node] + max(tree.branch_lengths[child], 0) / tree.sizes[child]
    return _normalised(np.array(shares[: tree.leaf_count]))
