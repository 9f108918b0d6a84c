"""Adding sequences to an alignment, and merging two alignments. Existing columns stay intact."""

from collections.abc import Callable

import numpy as np

from colinea import _core
from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.arrays import Columns, Doubles, Indices
from colinea.data.family import Family
from colinea.data.layout import ColumnMerge, Layout
from colinea.data.runtime import Runtime
from colinea.engine.neighbours import pairs_of, quick_distances
from colinea.engine.parameters import Adding
from colinea.engine.quick_merges import letter_scoring
from colinea.engine.voting import Votes, elect_columns, groups_of_new
from colinea.models.scoring import Scoring
from colinea.stages.weights import position_weights


class Backbone:
    """An alignment that new sequences are aligned to."""

    def __init__(self, family: Family, layout: Layout, scoring: Scoring, runtime: Runtime) -> None:
        self._family, self._layout, self._runtime = family, layout, runtime
        native = letter_scoring(family.alphabet, scoring, Adding.least_occupancy)
        weights = position_weights(family, layout)
        self._native = _core.Backbone(
            native, family.codes, family.starts, layout.columns, weights, layout.width
        )
        self._keeper = None
        if family.alphabet is NUCLEOTIDE:
            from colinea.engine.whole_codons import FrameKeeper

            self._keeper = FrameKeeper(family, layout, runtime.without_progress())
        rows = np.flatnonzero((family.lengths > 0) & (family.lengths <= Adding.longest_searched))
        step = 1 + int(family.lengths[rows].sum()) // Adding.most_searched
        self._candidate_rows = rows[::step]
        self._candidates = family.take(self._candidate_rows) if len(rows) > 1 else None

    def _relatives(self, new: Family) -> tuple[Indices, Doubles]:
        """The nearest rows to each new sequence, and their divergences from it."""
        candidates, runtime = self._candidates, self._runtime
        if candidates is None:
            return np.empty((len(new), 0), np.int64), np.empty((len(new), 0))
        both = candidates.followed_by(new)
        distances = quick_distances(both, runtime, may_sketch=False)
        pivots, members = np.split(np.arange(len(both)), [len(candidates)])
        each = min(Adding.relatives, len(pivots))
        edges = distances.nearest_pivots(runtime.native, members, pivots, each)
        rows = self._candidate_rows.take(edges["column"].reshape(len(new), -1))
        return rows, distances.divergences(runtime.native, pairs_of(edges)).reshape(rows.shape)

    def place(self, new: Family, fragments: bool) -> Columns:
        """Places each sequence on its own. Gives each residue's column, or -1 for an insertion."""
        return self._place_near(new, self._relatives(new)[0], fragments)

    def _place_near(self, new: Family, relatives: Indices, fragments: bool) -> Columns:
        weights = [Adding.nearest_weight]
        while len(weights) < relatives.shape[1]:
            weights.append(weights[-1] * Adding.weight_decay)
        native = self._runtime.native_for("adding")
        placed = self._native.place(native, new.codes, new.starts, relatives, weights, fragments)
        return self._keeper.mend(new, placed) if self._keeper else placed

    def place_together(self, new: Family, align: Callable[[Family], Layout]) -> Columns:
        """Places sequences as `align` first aligns them with each other and their relatives.

        Where the old alignment disagrees with that, the nearer relatives have the larger vote.
        """
        if self._candidates is None:
            return self.place(new, fragments=False)
        relatives, apart = self._relatives(new)
        placed = Layout(self._place_near(new, relatives, False), new.starts, self._layout.width)
        rows, numbers = np.unique(relatives.ravel(), return_inverse=True)
        both = new.followed_by(self._family.take(rows))
        fresh, old = align(both), placed.followed_by(self._layout.take(rows))

        # Each new sequence's voters are itself and its relatives, numbered as rows of `both`.
        voters = np.column_stack([np.arange(len(new)), len(new) + numbers.reshape(relatives.shape)])
        shares = 1 / (apart.clip(0) + Adding.least_divergence) ** Adding.vote_power
        shares /= shares.sum(axis=1, keepdims=True)
        shares = np.column_stack([np.full(len(new), Adding.own_vote), shares])
        for members in groups_of_new(both, len(new), self._runtime):
            chosen, which = np.unique(voters[members].ravel(), return_inverse=True)
            weights = np.repeat(np.bincount(which, shares[members].ravel()), both.lengths[chosen])
            votes = Votes(fresh.take(chosen).columns, old.take(chosen).columns, weights)
            group = fresh.take(members)
            elected = elect_columns(group, votes, placed.width, self._runtime)
            for member, columns in zip(members, np.split(elected, group.starts[1:-1]), strict=True):
                placed[member][:] = columns
        return placed.columns

    def merge_with(self, other: "Backbone") -> Layout:
        """Aligns the two alignments. Returns this one's rows, and then the other's."""
        merge = ColumnMerge(*self._native.merge_with(self._runtime.native, other._native))
        if self._keeper and other._keeper:
            merge = self._keeper.mend_merge(merge, other._keeper)
        return merge.stack(self._layout, other._layout)
