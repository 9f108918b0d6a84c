"""Aligning with each other what added sequences have and the alignment lacks."""

from collections.abc import Iterator

import numpy as np

from colinea import _core
from colinea.data.arrays import Columns, Indices, starts_of
from colinea.data.family import Family, positions_between
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.engine.neighbours import spanning_tree
from colinea.engine.parameters import Adding
from colinea.engine.quick_merges import letter_scoring, merge_quickly


def _insertions(placed: Columns, starts: Indices, width: int) -> Indices:
    """Rows: the first residue, the one past the last, and the first and last slot it may take.

    Slot k is just before column k.
    """
    is_border = np.zeros(len(placed) + 1, np.bool_)
    is_border[starts] = True
    is_break = is_border | np.r_[True, placed >= 0]
    firsts = np.flatnonzero((placed < 0) & is_break[:-1])
    is_break = is_border | np.r_[placed >= 0, True]
    ends = np.flatnonzero((placed < 0) & is_break[1:]) + 1
    earliest = np.where(is_border[firsts], 0, placed[firsts - 1] + 1)
    latest = np.where(is_border[ends], width, placed[ends % len(placed)])
    is_long = ends - firsts >= Adding.shortest_insertion
    return np.stack([firsts, ends, earliest, latest], axis=1)[is_long]


def _by_shared_slot(insertions: Indices) -> Iterator[tuple[int, Indices]]:
    """The fewest slots that serve all, in rising order, each with its insertions."""
    insertions = insertions[np.argsort(insertions[:, 2], kind="stable")]
    earliest = insertions[:, 2].copy()
    first_due = np.minimum.accumulate(insertions[::-1, 3])[::-1]
    start = 0
    while start < len(insertions):
        slot = int(first_due[start])
        end = int(np.searchsorted(earliest, slot, "right"))
        yield slot, insertions[start:end]
        start = end


def lay_out_insertions(
    new: Family, placed: Columns, width: int, runtime: Runtime
) -> tuple[Columns, Columns, int]:
    """Makes room for the residues that `placed` has at -1, and aligns those inserted together.

    Returns the new column of each residue and of each old column, and the new width.
    """
    scoring = letter_scoring(new.alphabet)
    quiet = runtime.without_progress()
    added, columns, total = np.zeros(width + 1, np.int32), placed.copy(), 0
    for slot, group in _by_shared_slot(_insertions(placed, new.starts, width)):
        if len(group) == 1:
            continue
        residues = positions_between(group[:, 0], group[:, 1])
        starts = starts_of(group[:, 1] - group[:, 0])
        pieces = new.pieces(residues, starts)
        forest = spanning_tree(pieces, quiet).forest
        layout = Layout.of_columns(merge_quickly(pieces, forest, scoring, quiet), starts)
        columns[residues] = slot + total + layout.columns
        added[slot] = layout.width
        total += layout.width
    spread = np.arange(width, dtype=np.int32) + np.cumsum(added[:-1], dtype=np.int32)
    columns[placed >= 0] = spread[placed[placed >= 0]]
    columns, moved, final_width = _core.pack_insertions(columns, new.starts, width + total)
    return columns, moved[spread], final_width
