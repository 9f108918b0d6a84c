"""Letting an aligned cluster stand as one sequence, by averaging evidence over its columns."""

from dataclasses import dataclass, replace

import numpy as np

from colinea import _core
from colinea.data.arrays import Columns, Doubles, Floats, Indices, Mask, starts_of
from colinea.data.caching import cached_property
from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.stretches import stretch_blocks
from colinea.data.tracks import EVIDENCE, PAIRING, TIES, Tracks, count_known, is_known
from colinea.engine.parameters import ClusterProfile
from colinea.evidence.base import Evidence
from colinea.models.automaton import OPEN_LONG, OPEN_SHORT, Automaton


@dataclass(frozen=True, eq=False)
class ClusterProfiles:
    """Each cluster as one sequence, and what it takes to put its members back."""

    consensus: Family  # for each cluster, the commonest letter of each kept column
    sample: Family  # the rows that stand for the clusters
    placed: Layout  # those rows, in all the clusters' columns end to end
    is_kept: Mask  # of all the clusters' columns, end to end
    column_starts: Indices
    labels: Indices
    members: Layout  # each sequence within its own cluster

    def automaton(self, evidence: Evidence, runtime: Runtime) -> Automaton:
        """The automaton over the kept columns. Gaps are cheaper where a cluster has indels."""
        embeddings, depths = evidence.embed(self.sample, runtime), self._depths
        means = [_core.mean_rows(each, self._places, len(depths)) for each in embeddings]
        sharpness = 1 + ClusterProfile.sharpening * depths[:, None]
        biases = ClusterProfile.match_bits[self.sample.alphabet] / 2 * depths
        automaton = evidence.automaton_of(means, self.consensus, runtime, sharpness, biases)
        automaton.weights[:, [OPEN_SHORT, OPEN_LONG]] *= self._attraction[:, None]
        return automaton

    @cached_property
    def _places(self) -> Indices:
        """Each sampled residue's number among the kept columns, or -1."""
        return np.where(self.is_kept, np.cumsum(self.is_kept) - 1, -1).take(self.placed.columns)

    @cached_property
    def _depths(self) -> Floats:
        """For each kept column, from 0 for one residue or for copies, to 1 for many varied rows."""
        counts = np.bincount(self._places + 1)[1:]
        codes = self.consensus.codes[self._places]
        agreeing = np.bincount(self._places + 1, codes == self.sample.codes)[1:]
        firsts = self.consensus.starts[:-1]
        differing = 1 - np.add.reduceat(agreeing, firsts) / np.add.reduceat(counts, firsts)
        shares = np.minimum(differing / ClusterProfile.diverse, 1)
        depths: Floats = (shares.repeat(self.consensus.lengths) * (1 - 1 / counts)).astype(
            np.float32
        )
        return depths

    @cached_property
    def _attraction(self) -> Doubles:
        """For each kept column, the odds by which a gap is likelier just after it."""
        broken = _breaks(self.placed, self._places) / (self.placed.coverage()[self.is_kept] + 1)
        return 1 + ClusterProfile.gap_attraction * broken

    def spread(self, top: Layout) -> Layout:
        """Turns a layout of the consensus sequences into that of the whole family."""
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


def profile_clusters(
    family: Family,
    clusters: Forest,
    columns: Columns,
    representatives: int,
) -> ClusterProfiles:
    """Sums up each cluster by some of its rows. `columns` count within each cluster."""
    labels, widths = clusters.labels, np.zeros(len(clusters), np.int64)
    np.maximum.at(widths, labels, columns[family.starts[1:] - 1] + 1)
    members, column_starts = Layout(columns, family.starts, int(widths.max())), starts_of(widths)
    chosen = _representatives(clusters, members, min(representatives, _worth_embedding(family)))
    sample = family.take(chosen)
    offsets = np.repeat(column_starts[labels[chosen]].astype(np.int32), sample.lengths)
    placed = Layout(members.take(chosen).columns + offsets, sample.starts, int(column_starts[-1]))

    letters = placed.count_letters(sample)
    occupancy = np.bincount(placed.columns, minlength=placed.width)
    is_kept = occupancy > ClusterProfile.least_occupancy * placed.coverage()
    starts = starts_of(np.add.reduceat(is_kept, column_starts[:-1], dtype=np.int64))
    consensus = Family(family.alphabet, letters.argmax(axis=1)[is_kept].astype(np.uint8), starts)
    if family.tracks:
        numbers = np.where(is_kept, np.cumsum(is_kept) - 1, -1)
        places = numbers[column_starts[labels].repeat(family.lengths) + columns]
        consensus = replace(consensus, tracks=_cluster_tracks(family, clusters, places, starts[-1]))
    return ClusterProfiles(consensus, sample, placed, is_kept, column_starts, labels, members)


def _worth_embedding(family: Family) -> int:
    """How many of a cluster's members, by the lengths of the family's sequences."""
    usual = ClusterProfile.usual_residues * len(family) // len(family.codes)
    affordable = ClusterProfile.most_residues // int(family.lengths.max())
    return max(min(max(usual, ClusterProfile.fewest), affordable), 1)


def _cluster_tracks(family: Family, clusters: Forest, places: Indices, total: int) -> Tracks:
    """The ties of all of a cluster's members, and the structure of the one that is best known.

    `places` has each residue's place among the `total` kept columns, or -1.
    """
    tracks = {}
    for name in EVIDENCE & family.tracks.keys():
        track = family.tracks[name]
        is_taken = is_known(track) & (places >= 0)
        if name != TIES:
            counts, is_best = count_known(track, family.starts), np.zeros(len(family), np.bool_)
            is_best[[members[counts[members].argmax()] for members in clusters.members]] = True
            is_taken &= is_best.repeat(family.lengths)
        taken, values = np.flatnonzero(is_taken), track[is_taken]
        if name == PAIRING:
            partners = places[taken[:, None] + values[:, :, 0].astype(np.int64)]
            values[:, :, 0] = np.where(partners >= 0, partners - places[taken, None], 0)
        tracks[name] = np.zeros((total, *track.shape[1:]), track.dtype)
        tracks[name][places[taken]] = values
    return tracks


def _representatives(clusters: Forest, members: Layout, most: int) -> Indices:
    """Up to `most` of each cluster: those that reach furthest each way, then an even spread."""
    firsts, lasts = members.columns[members.starts[:-1]], members.columns[members.starts[1:] - 1]
    chosen: list[int] = []
    for own in clusters.members:
        if len(own) <= most:
            chosen += own.tolist()
            continue
        ends = np.array(sorted({own[firsts[own].argmin()], own[lasts[own].argmax()]})[:most])
        rest = own[(own[:, None] != ends).all(axis=1)]
        parts = most - len(ends)
        middles = [(2 * part + 1) * len(rest) // (2 * parts) for part in range(parts)]
        chosen += [*ends.tolist(), *rest[middles].tolist()]
    return np.array(chosen)


def _breaks(placed: Layout, places: Indices) -> Indices:
    """For each kept column, how many rows have an indel that starts or ends just after it."""
    rows = np.repeat(np.arange(len(placed)), np.diff(placed.starts))
    residues = np.flatnonzero(places >= 0)
    columns = places[residues]
    is_one_row = np.diff(rows[residues]) == 0
    skips_columns, skips_residues = np.diff(columns) > 1, np.diff(residues) > 1
    before = columns[:-1][is_one_row & (skips_columns | skips_residues)]
    after = columns[1:][is_one_row & skips_columns] - 1
    return np.bincount(np.concatenate([before, after]), minlength=columns.max() + 1)
