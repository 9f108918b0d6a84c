"""Keeping outliers from moving the other rows, and from lowering their confidence."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from colinea import _core
from colinea.data.arrays import Floats, Indices, Mask, all_but, positions_of
from colinea.data.cells import cells_of
from colinea.data.family import Family
from colinea.data.layout import ColumnMerge, Layout
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.data.selection import Selection
from colinea.data.tree import Tree
from colinea.data.tree_builder import TreeBuilder
from colinea.engine.parameters import Anchors
from colinea.methods.base import Method, Result
from colinea.pipeline.memory import runtime_that_fits
from colinea.pipeline.outliers import OUTLIER_WARNING, Outliers, copies_of, find_outliers


def set_outliers_apart(
    records: Records,
    selection: Selection,
    result: Result,
    method: Method,
    tree: Tree | None,
    runtime: Runtime,
) -> tuple[Result, tuple[str, ...]]:
    """Checks what a method made of the records, by the user's `tree` if any, for outliers.

    Returns a result in which they move no other row, and a warning that names them. A large
    family keeps its result, as does a published method, which is to stay as it was published.
    """
    family = selection.family
    outliers = find_outliers(family, result.layout, runtime)
    if not len(outliers):
        return result, ()
    is_small = (
        len(family) <= Outliers.most_realigned_rows
        and len(family.codes) <= Outliers.most_realigned_residues
    )
    if is_small and method.ignores_order:
        runtime = runtime_that_fits(method, family, runtime, records.source)
        tree = tree and selection.reduce_tree(tree)
        result = _align_apart(family, result, outliers, method, tree, runtime)
    named = records.describe(*copies_of(outliers, selection.origins).tolist())
    return result, (f"{named}: {OUTLIER_WARNING}",)


def _align_apart(
    family: Family,
    first: Result,
    outliers: Indices,
    method: Method,
    tree: Tree | None,
    runtime: Runtime,
) -> Result:
    """Aligns the other rows again on their own.

    Each outlier then goes back beside the residues that it had in `first`, as far as they have
    stayed together. So a remote homologue that was taken for an outlier keeps its alignment.
    """
    others = all_but(len(family), outliers)
    rest = method.align(family.take(others), runtime, tree and _pruned(tree, others))
    outlying = first.layout.take(outliers)
    merge = _best_merge(outlying, first.layout.take(others), rest.layout, runtime)
    stacked = merge.stack(outlying.without_empty_columns(), rest.layout)
    layout = stacked.take(np.argsort(np.concatenate([outliers, others])))
    return replace(rest, layout=layout, tree=rest.tree and _regrown(rest.tree, others, outliers))


def _best_merge(outlying: Layout, before: Layout, after: Layout, runtime: Runtime) -> ColumnMerge:
    """Aligns the outliers' columns with those of `after`, keeping most pairs that `before` had."""
    is_used: Mask = np.bincount(outlying.columns, minlength=outlying.width) > 0
    is_partner = is_used[before.columns]
    rows = (is_used.cumsum() - 1)[before.columns[is_partner]]
    keys, counts = np.unique(rows * after.width + after.columns[is_partner], return_counts=True)
    cells = cells_of(keys // after.width, keys % after.width, counts / len(after))
    filled = (np.bincount(after.columns, minlength=after.width) / len(after)).astype(np.float32)
    full = np.ones(is_used.sum(), np.float32)
    gap = Outliers.gap
    return ColumnMerge(*_core.merge_by_support(runtime.native, cells, full, filled, gap, Anchors))


def _pruned(tree: Tree, kept: Indices) -> Tree:
    builder = TreeBuilder(len(kept))
    builder.graft(tree, {row: leaf for leaf, row in enumerate(kept.tolist())})
    return builder.finish()


def _regrown(tree: Tree, others: Indices, outliers: Indices) -> Tree:
    """The tree of the others, with the outliers joined at its root by its longest path."""
    depths = [0.0] * (tree.root + 1)
    for node, *children in tree.top_down():
        for child in children:
            depths[child] = depths[node] + tree.branch_lengths[child]
    builder = TreeBuilder(len(others) + len(outliers))
    top = builder.graft(tree, dict(enumerate(others.tolist())))
    for row in outliers.tolist():
        builder.branch_lengths[row] = max(depths)
        top = builder.join_all([top, row])
    return builder.finish()


def confidence_apart(
    family: Family, layout: Layout, estimate: Callable[[Family, Layout], Floats], runtime: Runtime
) -> Floats:
    """Estimates each residue's confidence as if the outliers were not there, and gives them 0.

    A residue whose only partners are outliers has 0 too, and one that is alone has NaN.
    """
    outliers = find_outliers(family, layout, runtime)
    if not len(outliers):
        return estimate(family, layout)
    others = all_but(len(family), outliers)
    found = estimate(family.take(others), layout.take(others).without_empty_columns())
    confidence = np.zeros(len(family.codes), np.float32)
    confidence[positions_of(family.starts, others)] = np.nan_to_num(found)
    confidence[np.bincount(layout.columns)[layout.columns] < 2] = np.nan
    return confidence
