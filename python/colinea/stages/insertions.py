"""Aligning with each other what added sequences have and the alignment lacks."""

from collections.abc import Iterator

import numpy as np

from colinea import _core
from colinea.data.arrays import Columns, Indices, starts_of
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.stages.letter_profiles import letter_scoring, merge_up
from colinea.stages.quick_tree import quick_tree

_SHORTEST = 4  # residues; shorter insertions hold no evidence, and are only packed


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
    return np.stack([firsts, ends, earliest, latest], axis=1)[ends - firsts >= _SHORTEST]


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
    """From a column for each residue, or -1: the new ones of residues and of columns, and width."""
    scoring = letter_scoring(new.alphabet)
    quiet = Runtime(runtime.threads, simd=runtime.simd)
    added, columns, total = np.zeros(width + 1, np.int32), placed.copy(), 0
    for slot, group in _by_shared_slot(_insertions(placed, new.starts, width)):
        if len(group) == 1:
            continue
        lengths = group[:, 1] - group[:, 0]
        starts = starts_of(lengths)
        residues = np.repeat(group[:, 0] - starts[:-1], lengths) + np.arange(starts[-1])
        pieces = Family(new.alphabet, new.codes[residues], starts)
        layout = merge_up(pieces, quick_tree(pieces, quiet), scoring, quiet)
        columns[residues] = slot + total + layout.columns
        added[slot] = layout.width
        total += layout.width
    spread = np.arange(width, dtype=np.int32) + np.cumsum(added[:-1], dtype=np.int32)
    columns[placed >= 0] = spread[placed[placed >= 0]]
    columns, moved, final_width = _core.pack_insertions(columns, new.starts, width + total)
    return columns, moved[spread], final_width
