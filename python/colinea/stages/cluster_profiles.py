"""Letting an aligned cluster stand as one sequence, by averaging descriptions over its columns."""

from dataclasses import dataclass

import numpy as np

from colinea import _core
from colinea.data.arrays import Columns, Indices, Mask, starts_of
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.stretches import stretch_blocks
from colinea.models.automaton import OPEN_LONG, OPEN_SHORT, Automaton
from colinea.models.context import EXTRAS, ContextModel
from colinea.stages.clusters import Clusters

# Sparser columns are left out, and later packed into whatever room is near.
_LEAST_OCCUPANCY = 0.35
_MOST_RESIDUES = 500_000  # described in one cluster
# A mean of many vectors is less noisy than one, so its scores may count for this share more.
_SHARPENING = 0.15
# A new gap is this many times likelier where all of a cluster's rows start or end an indel.
_GAP_ATTRACTION = 40


@dataclass(frozen=True, eq=False)
class ClusterProfiles:
    outline: Family  # a placeholder residue for each kept column
    automaton: Automaton
    is_kept: Mask  # of all the clusters' columns, end to end
    column_starts: Indices
    labels: Indices
    members: Layout  # each sequence within its own cluster

    def spread(self, top: Layout) -> Layout:
        """From a layout of the outline, that of the sequences."""
        placed = np.full(len(self.is_kept), -1, np.int32)
        placed[self.is_kept] = top.columns
        final, _, width = _core.pack_insertions(placed, self.column_starts, top.width)
        starts, columns = self.members.starts, np.empty_like(self.members.columns)
        offsets, lengths = self.column_starts[self.labels], np.diff(starts)
        for first, last in stretch_blocks(starts):
            block = slice(starts[first], starts[last])
            own = np.repeat(offsets[first:last], lengths[first:last]) + self.members.columns[block]
            columns[block] = final[own]
        return Layout(columns, starts, width)


def _sample(clusters: Clusters, members: Layout, most: int) -> Indices:
    """Up to `most` of each cluster: those that reach furthest each way, then an even spread."""
    firsts, lasts = members.columns[members.starts[:-1]], members.columns[members.starts[1:] - 1]
    chosen: list[int] = []
    for own in clusters.members:
        if len(own) > most:
            ends = np.unique(own[[firsts[own].argmin(), lasts[own].argmax()]])[:most]
            count = most - len(ends)
            rest = own[(own[:, None] != ends).all(axis=1)]
            own = np.r_[ends, rest[(2 * np.arange(count) + 1) * len(rest) // (2 * count or 1)]]
        chosen += own.tolist()
    return np.array(chosen)


def _breaks(placed: Layout, is_kept: Mask) -> Indices:
    """For each kept column, how many rows have an indel that starts or ends just after it."""
    rows = np.repeat(np.arange(len(placed)), np.diff(placed.starts))
    residues = np.flatnonzero(is_kept[placed.columns])
    columns = (np.cumsum(is_kept) - 1)[placed.columns[residues]]
    is_one_row = np.diff(rows[residues]) == 0
    skips_columns, skips_residues = np.diff(columns) > 1, np.diff(residues) > 1
    before = columns[:-1][is_one_row & (skips_columns | skips_residues)]
    after = columns[1:][is_one_row & skips_columns] - 1
    return np.bincount(np.r_[before, after], minlength=np.count_nonzero(is_kept))


def describe_clusters(
    family: Family,
    clusters: Clusters,
    columns: Columns,
    model: ContextModel,
    most_described: int,
    runtime: Runtime,
) -> ClusterProfiles:
    """`columns` has each residue's column within its cluster."""
    labels, widths = clusters.labels, np.zeros(len(clusters), np.int64)
    np.maximum.at(widths, labels, columns[family.starts[1:] - 1] + 1)
    members, column_starts = Layout(columns, family.starts, int(widths.max())), starts_of(widths)
    most = max(min(most_described, _MOST_RESIDUES // int(family.lengths.max())), 1)
    chosen = _sample(clusters, members, most)
    sample = family.take(chosen)
    offsets = np.repeat(column_starts[labels[chosen]].astype(np.int32), sample.lengths)
    placed = Layout(members.take(chosen).columns + offsets, sample.starts, int(column_starts[-1]))

    described = np.split(model.describe(sample, runtime), sample.starts[1:-1])
    sums = np.zeros((placed.width, described[0].shape[1]), np.float32)
    filled, covered = np.zeros((2, len(sums)), np.float32)
    for row, descriptions in enumerate(described):
        own = placed[row]
        sums[own] += descriptions
        filled[own] += 1
        covered[own[0] : own[-1] + 1] += 1

    is_kept = filled > _LEAST_OCCUPANCY * covered
    counts = filled[is_kept, None]
    means = sums[is_kept] / counts
    means[:, :-EXTRAS] *= 1 + _SHARPENING * (1 - 1 / counts)
    starts = starts_of(np.add.reduceat(is_kept, column_starts[:-1], dtype=np.int64))
    automaton = model.automaton_of(means, starts)
    broken = _breaks(placed, is_kept) / (covered[is_kept] + 1)
    automaton.weights[:, [OPEN_SHORT, OPEN_LONG]] *= 1 + _GAP_ATTRACTION * broken[:, None]
    outline = Family(family.alphabet, np.zeros(starts[-1], np.uint8), starts)
    return ClusterProfiles(outline, automaton, is_kept, column_starts, labels, members)
