"""A last check of the rows that quick merges placed, in time linear in the rows.

An early merge knows only two sequences, and can stack what the rest of the family would have kept
apart, or miss their one shared domain. Such rows are placed again on the profile of all the others.
"""

from typing import Any

import numpy as np

from colinea import _core
from colinea.data.arrays import Columns, Doubles, Indices
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.stretches import stretch_blocks
from colinea.engine.insertions import lay_out_insertions
from colinea.engine.parameters import Polishing
from colinea.engine.placement import Backbone
from colinea.models.scoring import Scoring


def polish(
    family: Family, layout: Layout, neighbours: Indices, scoring: Scoring, runtime: Runtime
) -> Layout:
    """Moves the rows that fit much better elsewhere. `neighbours` are the pairs merged quickly."""
    if len(family) < 3 or not len(neighbours):
        return layout
    counts = layout.count_letters(family)
    mismatched = _mismatched(family, layout, neighbours, runtime)
    lost = np.intersect1d(_lost(family, layout, counts, scoring), neighbours)
    # The longest stays, since it may alone show the order of the others' exons.
    suspects = np.setdiff1d(np.union1d(mismatched, lost), family.lengths.argmax())
    if not len(suspects):
        return layout
    others = np.setdiff1d(np.arange(len(family)), suspects)
    rest, rest_layout = family.take(others), layout.take(others)
    own, old = family.take(suspects), layout.take(suspects)
    quiet = runtime.without_progress()
    new = Backbone(rest, rest_layout, scoring, quiet).place(own, fragments=False)
    counts -= old.count_letters(own)
    gains = _fits(own, new, counts, scoring) - _fits(own, old.columns, counts, scoring)
    least = np.where(np.isin(suspects, mismatched), Polishing.least_gain, Polishing.lost_gain)
    is_moved = gains > least * scoring.gap_open
    if not is_moved.any():
        return layout
    placed = np.where(is_moved.repeat(own.lengths), new, old.columns)
    columns, moved, width = lay_out_insertions(own, placed, layout.width, quiet)
    rows = rest_layout.moved(moved, width).followed_by(Layout(columns, own.starts, width))
    return rows.take(np.argsort(np.concatenate([others, suspects])))


def gather_shared_gaps(family: Family, layout: Layout, runtime: Runtime) -> Layout:
    """Puts an indel within a repeat at one place, in all the rows that have it."""
    columns = _core.gather_shared_gaps(
        runtime.native, family.codes, family.starts, layout.columns, layout.width
    )
    return Layout(columns, layout.starts, layout.width).without_empty_columns()


def _most_checked(family: Family) -> int:
    return Polishing.fewest_checked + int(Polishing.share_checked * len(family))


def _mismatched(family: Family, layout: Layout, neighbours: Indices, runtime: Runtime) -> Indices:
    """The rows that disagree with a near copy in one stretch."""
    identities, stretches = _core.count_mismatches(
        runtime.native,
        family.codes,
        family.starts,
        neighbours,
        layout.columns,
        len(family.alphabet.definite),
        Polishing.match_credit,
    ).T
    stretches = stretches * (identities > Polishing.near_identity)
    worst = np.argsort(-stretches, kind="stable")[: _most_checked(family)]
    return np.unique(neighbours[worst[stretches[worst] >= Polishing.bad_stretch]])


def _lost(family: Family, layout: Layout, counts: Indices, scoring: Scoring) -> Indices:
    """The rows that share far less with the others than most rows do."""
    fits = _fits(family, layout.columns, counts, scoring, with_gaps=False)
    least = np.argsort(fits, kind="stable")[: _most_checked(family)]
    return least[fits[least] < Polishing.lost * np.median(fits)]


def _fits(
    family: Family, columns: Columns, counts: Indices, scoring: Scoring, with_gaps: bool = True
) -> Doubles:
    """Each row's mean score against rows with these letter counts. An insertion is at column -1.

    Without gaps, the rows are among those counted, and only their good columns are summed.
    """
    matrix = scoring.matrix.over(family.alphabet).scores.copy()
    matrix[-1] = matrix[:, -1] = 0
    depths = counts.sum(axis=1)
    table = np.einsum("ca,ab->cb", counts, matrix)
    table = table if with_gaps else (table - np.diag(matrix)).clip(0)
    table = np.pad(table / depths.max(), ((0, 1), (0, 0)))
    # The occupancy before each column, which is what a gap across it faces.
    before = np.append(0, np.cumsum(depths / depths.max()))
    fits = []
    for first, last in stretch_blocks(family.starts):
        block = slice(family.starts[first], family.starts[last])
        own, rows = columns[block], np.arange(last - first).repeat(family.lengths[first:last])
        fit: Any = np.bincount(rows, table[own, family.codes[block]], last - first)
        if with_gaps:
            placed = np.flatnonzero(own >= 0)
            skipped = before[own[placed[1:]]] - before[own[placed[:-1]] + 1]
            gaps = np.minimum(skipped + (np.diff(placed) > 1), 1) * (np.diff(rows[placed]) == 0)
            fit = fit - scoring.gap_open * np.bincount(rows[placed[1:]], gaps, last - first)
        fits.append(fit)
    return np.concatenate(fits)
