"""Mending the frame where a quick alignment of bases broke it, in time that follows the indels.

Scores of bases alone often split an indel of whole codons into two that are not. Wherever such
indels lie close together in a gene, the stretch around them is aligned again by its codons.
"""

from dataclasses import dataclass

import numpy as np

from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.arrays import Codes, Columns, Floats, Indices, all_but, evenly_spaced
from colinea.data.caching import cached_property
from colinea.data.family import Family
from colinea.data.layout import ColumnMerge, Layout
from colinea.data.runtime import Runtime
from colinea.data.stretches import count_in_stretches, take_stretches
from colinea.engine.codon_paths import WHOLE, align_to_codons
from colinea.engine.insertions import lay_out_insertions
from colinea.evidence.frame_parameters import Frames
from colinea.evidence.frames import gene_finder
from colinea.evidence.genetic_codes import codons_in_frame, other_strand


@dataclass(frozen=True, eq=False)
class FrameKeeper:
    """Mends rows against an alignment's consensus. All is found when a row first needs it."""

    family: Family
    layout: Layout
    runtime: Runtime

    @cached_property
    def _consensus(self) -> tuple[Codes, Columns]:
        """The commonest base of each column that most rows fill, and those columns."""
        rows = np.flatnonzero(self.family.lengths)
        rows = rows[evenly_spaced(len(rows), Frames.most_in_consensus)]
        layout = self.layout.take(rows)
        counts = layout.count_letters(self.family.take(rows))
        votes = 2 * counts.sum(axis=1)
        votes[layout[0]] += 1  # a tie goes to one row, so that two rows do not mix their frames
        columns = np.flatnonzero(votes > layout.coverage()).astype(np.int32)
        return counts[columns].argmax(axis=1).astype(np.uint8), columns

    @cached_property
    def _positions(self) -> Indices:
        """Each column's place in the consensus or -1, which is also that of column -1."""
        positions, columns = np.full(self.layout.width + 1, -1), self._consensus[1]
        positions[columns] = np.arange(len(columns))
        return positions

    @cached_property
    def _genes(self) -> tuple[int | str, Floats] | None:
        """The genetic code and the frames of the consensus, if it codes."""
        consensus = Family.of_codes(NUCLEOTIDE, [self._consensus[0].tobytes()])
        finder = gene_finder(consensus, self.runtime)
        return finder and (finder.code, finder.frames(consensus, self.runtime))

    def mend(self, new: Family, placed: Columns) -> Columns:
        """Takes and gives each residue's column, or -1 for an insertion."""
        mended = placed.copy()
        for row in range(len(new)):
            columns = mended[new.starts[row] : new.starts[row + 1]]
            if np.count_nonzero(np.diff(columns) != 1) > 1 and self._genes:
                self._mend_row(new[row], columns)
        return mended

    def mend_own(self) -> Layout:
        """The alignment itself, with its rows mended."""
        family, layout = self.family, self.layout
        placed = self.mend(family, layout.columns)
        rows = np.flatnonzero(count_in_stretches(placed != layout.columns, layout.starts))
        if not len(rows):
            return layout
        own, rest = family.take(rows), all_but(len(family), rows)
        placed = take_stretches(placed, layout.starts, rows)
        columns, moved, width = lay_out_insertions(own, placed, layout.width, self.runtime)
        both = layout.take(rest).moved(moved, width).followed_by(Layout(columns, own.starts, width))
        return both.take(np.argsort(np.concatenate([rest, rows])))

    def mend_merge(self, merge: ColumnMerge, other: "FrameKeeper") -> ColumnMerge:
        """Mends a merge with another alignment, whose consensus stands for it."""
        if not len(other.layout.columns):
            return merge
        bases, columns = other._consensus
        owners = np.full(merge.width, -1, np.int32)
        owners[merge.first] = np.arange(len(merge.first))
        partners = owners[merge.second]
        mended = self.mend(Family.of_codes(NUCLEOTIDE, [bases.tobytes()]), partners[columns])
        if np.array_equal(mended, partners[columns]):
            return merge
        fixed = np.full_like(partners, -1)
        fixed[columns], partners[columns] = mended, -1
        partners = _filled_in(fixed, partners)
        return _merge_of(partners, len(merge.first))

    def _mend_row(self, bases: Codes, columns: Columns) -> None:
        positions = self._positions[columns]
        own = np.flatnonzero(positions >= 0)
        positions = positions[own]
        breaks = np.flatnonzero(np.diff(own - positions) % 3)
        is_far = own[breaks[1:]] - own[breaks[:-1] + 1] > Frames.farthest_cancelling
        for group in np.split(breaks, np.flatnonzero(is_far) + 1):
            if len(group) > 1:
                reach = Frames.mended_flank
                window = slice(max(group[0] - reach, 0), group[-1] + reach)
                self._mend_stretch(bases, columns, own[window], positions[window], len(group))

    def _mend_stretch(
        self, bases: Codes, columns: Columns, own: Indices, positions: Indices, breaks: int
    ) -> None:
        """Aligns again between the outermost of these matches that bound a codon."""
        assert self._genes
        (code, frames), (consensus, old_columns) = self._genes, self._consensus
        inside = np.arange(positions[0], positions[-1])
        shares = np.array([np.bincount(inside % 3, each, 3) for each in frames[inside].T])
        strand, middle = np.unravel_index(shares.argmax(), shares.shape)
        bounds = np.flatnonzero((positions + 1) % 3 == middle)
        if shares.max() < Frames.least_mended * len(inside) / 3 or len(bounds) < 2:
            return
        (first, last), (start, end) = own[bounds[[0, -1]]], positions[bounds[[0, -1]]]
        if max(last - first, end - start) > Frames.longest_mended:
            return
        stretch, relative, targets = bases[first:last], consensus[start:end], old_columns[start:end]
        if strand:
            stretch, relative, targets = (
                other_strand(stretch),
                other_strand(relative),
                targets[::-1],
            )
        codons = codons_in_frame(relative)
        path = align_to_codons(stretch, codons, code, Frames.shift_cost_if_whole, self.runtime)
        if np.count_nonzero(path.places != WHOLE) < breaks:  # or else the shifts are real
            (paired, partners), old = path.pairs(), columns[first:last]
            fixed = np.full_like(old, -1)
            fixed[len(old) - 1 - paired if strand else paired] = targets[partners]
            # The consensus lacks the columns that few rows fill, which the row should keep.
            old[:] = _filled_in(fixed, np.where(self._positions[old] < 0, old, -1))


def _filled_in(fixed: Columns, old: Columns) -> Columns:
    """What has no fixed column gets its old one, if that lies between those of its neighbours."""
    latest = np.where(fixed < 0, np.iinfo(np.int32).max, fixed)
    is_between = np.maximum.accumulate(fixed) < old
    is_between &= old < np.minimum.accumulate(latest[::-1])[::-1]
    return np.where(is_between, old, fixed)


def _merge_of(partners: Columns, width: int) -> ColumnMerge:
    """From the partner of each of the second's columns among the first's, or -1."""
    is_alone = partners < 0
    # A column with no partner follows the last one that has one.
    slots = np.maximum.accumulate(partners) + is_alone
    added = np.cumsum(np.bincount(slots[is_alone], minlength=width + 1))
    first = np.arange(width) + added[:-1]
    second = slots + np.cumsum(is_alone) - is_alone
    return ColumnMerge(first.astype(np.int32), second.astype(np.int32), width + int(added[-1]))
