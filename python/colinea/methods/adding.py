"""Adding sequences to an alignment, and merging two alignments. Existing columns stay intact."""

import numpy as np

from colinea import _core
from colinea.data.arrays import Columns, Doubles, Indices, starts_of
from colinea.data.family import Family
from colinea.data.layout import ColumnMerge, Layout
from colinea.data.runtime import Runtime
from colinea.methods.auto import Auto
from colinea.stages.insertions import lay_out_insertions
from colinea.stages.letter_profiles import letter_scoring
from colinea.stages.transfer import Votes, elect_columns, groups_of_new
from colinea.stages.weights import position_weights

_RELATIVES = 10
_EFFORT = 0.25  # of the fresh alignment; the old one has settled most of the hard merges
# A relative's say falls with this power of its divergence. All of them together have a say of 1.
_SAY_POWER = 4
_SAY_OF_LONE_PLACEMENT = 0.2
# Relatives are sought among at most this many residues of the alignment's rows.
_MOST_SEARCHED = 300_000
# Longer rows are genomes, close enough that the whole alignment's profile serves every one.
_LONGEST_SEARCHED = 3000
# Sparser columns are left out of the DP, and take only insertions.
_LEAST_OCCUPANCY = 0.005


class Backbone:
    """An alignment that new sequences are aligned to."""

    def __init__(self, family: Family, layout: Layout, runtime: Runtime) -> None:
        self._runtime, self.width = runtime, layout.width
        self._family, self._layout = family, layout
        scoring = letter_scoring(family.alphabet, least_occupancy=_LEAST_OCCUPANCY)
        weights = position_weights(family, layout)
        self._native = _core.Backbone(
            scoring, family.codes, family.starts, layout.columns, weights, layout.width
        )
        rows = np.flatnonzero((family.lengths > 0) & (family.lengths <= _LONGEST_SEARCHED))
        self._candidate_rows = rows[:: 1 + int(family.lengths[rows].sum()) // _MOST_SEARCHED]
        self._candidates = family.take(self._candidate_rows) if len(rows) > 1 else None

    def _relatives(self, new: Family) -> tuple[Indices, Doubles]:
        """The nearest rows to each new sequence, and their divergences from it."""
        candidates, native = self._candidates, self._runtime.native
        if candidates is None:
            return np.empty((len(new), 0), np.int64), np.empty((len(new), 0))
        both = _followed_by(candidates, new)
        letters = len(new.alphabet.definite)
        distances = _core.Distances(native, both.codes, both.starts, letters, False)
        pivots, members = np.split(np.arange(len(both)), [len(candidates)])
        edges = distances.nearest_pivots(native, members, pivots, min(_RELATIVES, len(pivots)))
        pairs = np.stack([edges["row"], edges["column"]], axis=1, dtype=np.int64)
        rows = self._candidate_rows.take(edges["column"].reshape(len(new), -1))
        return rows, distances.divergences(native, pairs).reshape(rows.shape)

    def place(self, new: Family, fragments: bool) -> Columns:
        """A column for each residue, or -1 for an insertion. Each sequence is placed on its own."""
        return self._place_near(new, self._relatives(new)[0], fragments)

    def _place_near(self, new: Family, relatives: Indices, fragments: bool) -> Columns:
        native = self._runtime.native_for("adding")
        return self._native.place(native, new.codes, new.starts, relatives, fragments)

    def place_together(self, new: Family) -> Columns:
        """As `place`, but `auto` first aligns the sequences with each other and their relatives.

        Where the old alignment disagrees with that, the nearer relatives have the larger say.
        """
        present = new.take(np.flatnonzero(new.lengths))
        if self._candidates is None:
            return self.place(new, fragments=False)
        relatives, divergences = self._relatives(present)
        placed = Layout(self._place_near(present, relatives, False), present.starts, self.width)
        rows, voters = np.unique(relatives.ravel(), return_inverse=True)
        both = _followed_by(present, self._family.take(rows))
        fresh = Auto(effort=_EFFORT).align(both, self._runtime).layout
        old = _stacked(placed, self._layout.take(rows))

        voters = np.c_[range(len(present)), len(present) + voters.reshape(relatives.shape)]
        says = 1 / (divergences.clip(0) + 0.01) ** _SAY_POWER
        says = np.c_[
            np.full(len(present), _SAY_OF_LONE_PLACEMENT), says / says.sum(axis=1, keepdims=True)
        ]
        for members in groups_of_new(both, len(present), self._runtime):
            chosen, which = np.unique(voters[members].ravel(), return_inverse=True)
            weights = np.repeat(np.bincount(which, says[members].ravel()), both.lengths[chosen])
            votes = Votes(fresh.take(chosen).columns, old.take(chosen).columns, weights)
            group = fresh.take(members)
            elected = elect_columns(group, votes, self.width, self._runtime)
            for member, columns in zip(members, np.split(elected, group.starts[1:-1]), strict=True):
                placed[member][:] = columns
        return placed.columns

    def merge_with(self, other: "Backbone") -> ColumnMerge:
        return ColumnMerge(*self._native.merge_with(self._runtime.native, other._native))


def _followed_by(first: Family, second: Family) -> Family:
    starts = starts_of(np.r_[first.lengths, second.lengths])
    return Family(first.alphabet, np.r_[first.codes, second.codes], starts)


def _stacked(upper: Layout, lower: Layout) -> Layout:
    starts = np.r_[upper.starts[:-1], len(upper.columns) + lower.starts]
    return Layout(np.r_[upper.columns, lower.columns], starts, upper.width)


def _moved(layout: Layout, columns: Columns, width: int) -> Layout:
    return Layout(columns[layout.columns], layout.starts, width)


def add_sequences(
    family: Family, layout: Layout, new: Family, fragments: bool, runtime: Runtime
) -> Layout:
    """The old rows, then the new."""
    backbone = Backbone(family, layout, runtime)
    placed = backbone.place(new, fragments) if fragments else backbone.place_together(new)
    columns, moved, width = lay_out_insertions(new, placed, layout.width, runtime)
    return _stacked(_moved(layout, moved, width), Layout(columns, new.starts, width))


def merge_alignments(
    family_a: Family, layout_a: Layout, family_b: Family, layout_b: Layout, runtime: Runtime
) -> Layout:
    """The first's rows, then the second's."""
    first, second = Backbone(family_a, layout_a, runtime), Backbone(family_b, layout_b, runtime)
    moved_a, moved_b, width = first.merge_with(second)
    return _stacked(_moved(layout_a, moved_a, width), _moved(layout_b, moved_b, width))
