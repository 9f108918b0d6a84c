"""A last check of the rows that quick merges placed, in time linear in the rows.

An early merge knows only two sequences, and can stack what the rest of the family would have kept
apart, or miss their one shared domain. Such rows are placed again on the profile of all the others.
"""

import numpy as np

from colinea import _core
from colinea.data.arrays import Columns, Doubles, Indices, Mask, all_but, distinct, positions_of
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.stretches import stretch_blocks
from colinea.engine.insertions import lay_out_insertions
from colinea.engine.parameters import Polishing
from colinea.models.scoring import Scoring


def polish(
    family: Family, layout: Layout, neighbours: Indices, scoring: Scoring, runtime: Runtime
) -> Layout:
    """Moves the rows that fit much better elsewhere. `neighbours` are the pairs merged quickly."""
    if len(family) < 3 or not len(neighbours):
        return layout
    mismatched, is_near = _mismatched(family, layout, neighbours, runtime)
    lost = mismatched[:0] if is_near.all() else _lost(family, layout, neighbours[~is_near])
    # The longest stays, since it may alone show the order of the others' exons.
    suspects, longest = distinct(np.append(mismatched, lost)), family.lengths.argmax()
    suspects = suspects[suspects != longest]
    if not len(suspects):
        return layout
    from colinea.engine.placement import Backbone

    others = all_but(len(family), suspects)
    step = 1 + int(family.lengths[others].sum()) // Polishing.most_residues
    sample = distinct(np.append(others[:: min(step, -(-len(others) // 2))], longest))
    rest, rest_layout = family.take(sample), layout.take(sample)
    own, old = family.take(suspects), layout.take(suspects)
    quiet = runtime.without_progress()
    new = Backbone(rest, rest_layout, scoring, quiet).place(own, fragments=False)
    counts = rest_layout.count_letters(rest)
    gains = _fits(own, new, counts, scoring) - _fits(own, old.columns, counts, scoring)
    is_mismatched = np.isin(suspects, mismatched, kind="table")
    least = np.where(is_mismatched, Polishing.least_gain, Polishing.lost_gain)
    is_moved = gains > least * scoring.gap_open
    if not is_moved.any():
        return layout
    placed = np.where(is_moved.repeat(own.lengths), new, old.columns)
    columns, moved, width = lay_out_insertions(own, placed, layout.width, quiet)
    result = layout.moved(moved, width)
    result.columns[positions_of(layout.starts, suspects)] = columns
    return result


def gather_shared_gaps(family: Family, layout: Layout, runtime: Runtime) -> Layout:
    """Puts an indel within a repeat at one place in all its rows, which may empty columns."""
    columns = _core.gather_shared_gaps(
        runtime.native, family.codes, family.starts, layout.columns, layout.width
    )
    return Layout(columns, layout.starts, layout.width)


def _most_checked(family: Family) -> int:
    affordable = Polishing.most_residues * len(family) // (4 * len(family.codes))
    return min(Polishing.fewest_checked, affordable) + int(Polishing.share_checked * len(family))


def _mismatched(
    family: Family, layout: Layout, neighbours: Indices, runtime: Runtime
) -> tuple[Indices, Mask]:
    """The rows that disagree with a near copy in one stretch, and which pairs are near copies."""
    identities, stretches = _core.count_mismatches(
        runtime.native,
        family.codes,
        family.starts,
        neighbours,
        layout.columns,
        len(family.alphabet.definite),
        Polishing.match_credit,
    ).T
    is_near = identities > Polishing.near_identity
    stretches = stretches * is_near
    worst = np.argsort(-stretches, kind="stable")[: _most_checked(family)]
    return distinct(neighbours[worst[stretches[worst] >= Polishing.bad_stretch]]), is_near


def _lost(family: Family, layout: Layout, candidates: Indices) -> Indices:
    """Those of the candidates that share far fewer conserved letters than most rows do."""
    counts = layout.count_letters(family)
    table = np.square((counts - 1) / len(family), dtype=np.float32).ravel()
    agreement = np.empty(len(family))
    for first, last in stretch_blocks(family.starts):
        block = slice(family.starts[first], family.starts[last])
        shared = table.take(layout.columns[block] * np.int64(counts.shape[1]) + family.codes[block])
        agreement[first:last] = np.add.reduceat(
            shared, family.starts[first:last] - block.start, dtype=np.float64
        )
    order = np.argsort(agreement, kind="stable")
    least, median = order[: _most_checked(family)], agreement[order[len(order) // 2]]
    lost = least[agreement[least] < Polishing.lost * median]
    return np.asarray(lost[np.isin(lost, candidates, kind="table")])


def _fits(family: Family, columns: Columns, counts: Indices, scoring: Scoring) -> Doubles:
    """Each row's mean score against rows with these letter counts. An insertion is at column -1."""
    definite = list(scoring.matrix.encode(family.alphabet.definite.encode()))
    placed = np.flatnonzero(columns >= 0)
    rows = np.arange(len(family)).repeat(family.lengths)[placed]
    own, codes, depths = columns[placed], family.codes[placed], counts.sum(axis=1)
    scores = np.zeros((counts.shape[1], len(definite)))
    scores[: len(definite)] = scoring.matrix.scores[np.ix_(definite, definite)]
    by_column = np.einsum("ca,ba->cb", counts[:, : len(definite)], scores)
    matched = by_column[own, codes] / depths.max()

    # A gap is charged for the occupancy that it faces, up to that of one full column.
    before = np.append(0, np.cumsum(depths / depths.max()))
    skipped = before[own[1:]] - before[own[:-1] + 1]
    gaps = np.minimum(skipped + (np.diff(placed) > 1), 1) * (np.diff(rows) == 0)
    matched[1:] -= scoring.gap_open * gaps
    fits: Doubles = np.bincount(rows, matched, len(family)).astype(np.float64)
    return fits
