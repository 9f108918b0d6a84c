"""Making the user's constraints hold in any layout, with as little else moved as can be."""

import numpy as np

from colinea import _core
from colinea.data.arrays import Columns, Doubles, Indices, Mask, starts_of
from colinea.data.cells import cells_of
from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.tracks import TIES, count_known
from colinea.engine.insertions import lay_out_insertions
from colinea.engine.neighbours import pairs_of, spanning_tree
from colinea.engine.parameters import Known


def enforce_ties(family: Family, layout: Layout, runtime: Runtime) -> Layout:
    """Gives each tie one column, and those of one group of rows columns in their order.

    The near relatives of a row that moves go with it.
    """
    ties = family.tracks[TIES]
    tied = np.flatnonzero(ties)
    if not len(tied):
        return layout
    numbers, group_starts = _by_group(family, tied, ties[tied])
    elected = _elect_columns(numbers, layout.columns[tied], group_starts, layout.width, runtime)
    if (elected[numbers] == layout.columns[tied]).all():
        return layout
    tie_columns, moved, width = _core.pack_insertions(elected, group_starts, layout.width)
    old = moved[layout.columns]
    pins = np.full(len(old), -1, np.int32)
    pins[tied] = tie_columns[numbers]
    new = _around_pins(old, pins, family.starts, width)

    has_moved = count_known(new != old, family.starts) > 0
    for follower, leader in _followers(family, layout, has_moved, runtime).tolist():
        own, led = (slice(*family.starts[row : row + 2]) for row in (follower, leader))
        _, mine, theirs = np.intersect1d(old[own], old[led], True, return_indices=True)
        pins[own][mine] = new[led][theirs]
    new = _around_pins(old, pins, family.starts, width)
    columns, _, width = lay_out_insertions(family, new, width, runtime)
    return Layout(columns, family.starts, width).without_empty_columns()


def _forest(count: int, pairs: Indices, lengths: Doubles | float = 0) -> tuple[Forest, Indices]:
    edges = cells_of(pairs[:, 0], pairs[:, 1], lengths)
    forest, used = Forest.by_single_linkage(count, edges)
    return forest, pairs_of(used)


def _by_group(family: Family, tied: Indices, ties: Columns) -> tuple[Indices, Indices]:
    """Renumbers the ties from 0, group by group, and gives where each group starts.

    Rows that share a tie are of one group. Different groups may share columns.
    """
    rows = np.searchsorted(family.starts, tied, "right") - 1
    holder = np.empty(ties.max() + 1, np.int64)
    holder[ties] = rows
    links = np.stack(np.divmod(np.unique(rows * len(family) + holder[ties]), len(family)), axis=1)
    groups = _forest(len(family), links)[0].labels[rows]
    keys, numbers = np.unique(groups * len(holder) + ties, return_inverse=True)
    return numbers, starts_of(np.unique(keys // len(holder), return_counts=True)[1])


def _elect_columns(
    numbers: Indices, columns: Columns, group_starts: Indices, width: int, runtime: Runtime
) -> Columns:
    """Each tie's column, on the chain that keeps most residues in place; -1 for a new one."""
    keys, votes = np.unique(numbers * width + columns, return_counts=True)
    cells = cells_of(keys // width, keys % width, votes)
    elected = np.empty(group_starts[-1], np.int32)
    parts = np.split(cells, np.searchsorted(cells["row"], group_starts[1:-1]))
    for first, last, own in zip(group_starts[:-1], group_starts[1:], parts, strict=True):
        own["row"] -= np.uint32(first)
        _, (tie_places, places, merged_width) = _core.merge_by_best_chain(
            runtime.native, own, last - first, width, False
        )
        column_at = np.full(merged_width, -1, np.int32)
        column_at[places] = np.arange(width)
        elected[first:last] = column_at[tie_places]
    return elected


def _around_pins(old: Columns, pins: Columns, starts: Indices, width: int) -> Columns:
    """Puts residues at their pins. Another stays if it is still in order, and else becomes -1."""
    # Rows are set end to end, so that one running maximum serves them all.
    offsets = (np.arange(len(starts) - 1) * width).repeat(np.diff(starts))
    is_pinned = pins >= 0
    after = np.maximum.accumulate(np.where(is_pinned, pins, -1) + offsets)
    before = np.minimum.accumulate((np.where(is_pinned, pins, width) + offsets)[::-1])[::-1]
    is_in_order = (after < old + offsets) & (old + offsets < before)
    return np.where(is_pinned, pins, np.where(is_in_order, old, np.int32(-1)))


def _followers(family: Family, layout: Layout, has_moved: Mask, runtime: Runtime) -> Indices:
    """Each free row, with the constrained one nearest in the spanning tree, if that is close."""
    is_tied = count_known(family.tracks[TIES], family.starts) > 0
    if is_tied.all():
        return np.empty((0, 2), np.int64)
    leaders, edges = np.flatnonzero(is_tied), spanning_tree(family, runtime).edges
    # With the constrained rows joined beforehand, no path of the other edges has two of them.
    joined = np.stack([leaders[:-1], leaders[1:]], axis=1)
    lengths = np.append(np.zeros(len(joined)), 1 + edges["value"])
    _, used = _forest(len(family), np.vstack([joined, pairs_of(edges)]), lengths)
    labels = _forest(len(family), used[len(joined) :])[0].labels
    leader_of = leaders[np.argsort(labels[leaders])][labels]
    pairs = np.stack([np.arange(len(family)), leader_of], axis=1)[~is_tied & has_moved[leader_of]]
    letters = len(family.alphabet.definite)
    identities, _ = _core.count_mismatches(
        runtime.native, family.codes, family.starts, pairs, layout.columns, letters, 0
    ).T
    return pairs.compress(identities >= Known.following[family.alphabet], axis=0)
