"""Letting an aligned cluster stand as one sequence, by averaging descriptions over its columns."""

from dataclasses import dataclass

import numpy as np

from colinea import _core
from colinea.data.arrays import Columns, Floats, Indices, Mask, starts_of
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.stretches import stretch_blocks
from colinea.models.context import ContextModel

# Sparser columns are left out, and later packed into whatever room is near.
_LEAST_OCCUPANCY = 0.35
_MOST_RESIDUES = 500_000  # described in one cluster


@dataclass(frozen=True, eq=False)
class ClusterProfiles:
    outline: Family  # a placeholder residue for each kept column
    descriptions: Floats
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


def _sample(labels: Indices, most: int) -> Indices:
    """Up to `most` members of each cluster, spread evenly over them."""
    sizes = np.bincount(labels)
    members = np.split(np.argsort(labels, kind="stable"), np.cumsum(sizes)[:-1])
    steps = [(2 * np.arange(min(most, size)) + 1) * size // (2 * min(most, size)) for size in sizes]
    return np.concatenate([own[step] for own, step in zip(members, steps, strict=True)])


def describe_clusters(
    family: Family,
    labels: Indices,
    columns: Columns,
    widths: Indices,
    model: ContextModel,
    most_described: int,
    runtime: Runtime,
) -> ClusterProfiles:
    """`columns` has each residue's column within its cluster, and `widths` each cluster's width."""
    members, column_starts = Layout(columns, family.starts, int(widths.max())), starts_of(widths)
    chosen = _sample(
        labels, max(min(most_described, _MOST_RESIDUES // int(family.lengths.max())), 1)
    )
    sample = family.take(chosen)
    described = np.split(model.describe(sample, runtime), sample.starts[1:-1])
    sums = np.zeros((column_starts[-1], described[0].shape[1]), np.float32)
    filled, covered = np.zeros((2, len(sums)), np.float32)
    for sequence, rows in zip(chosen.tolist(), described, strict=True):
        own = column_starts[labels[sequence]] + members[sequence]
        sums[own] += rows
        filled[own] += 1
        covered[own[0] : own[-1] + 1] += 1

    is_kept = filled > _LEAST_OCCUPANCY * covered
    descriptions = np.divide(sums[is_kept], filled[is_kept, None], dtype=np.float32)
    starts = starts_of(np.add.reduceat(is_kept, column_starts[:-1], dtype=np.int64))
    outline = Family(family.alphabet, np.zeros(starts[-1], np.uint8), starts)
    return ClusterProfiles(outline, descriptions, is_kept, column_starts, labels, members)
