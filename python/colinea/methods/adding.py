"""Adding sequences to an alignment, and merging two alignments. Existing columns stay intact."""

import numpy as np

from colinea import _core
from colinea.data.arrays import Columns, Indices
from colinea.data.family import Family
from colinea.data.layout import ColumnMerge, Layout
from colinea.data.runtime import Runtime
from colinea.stages.insertions import lay_out_insertions
from colinea.stages.letter_profiles import letter_scoring
from colinea.stages.weights import position_weights

_RELATIVES = 10
# Relatives are sought among at most this many residues of the alignment's rows.
_MOST_SEARCHED = 300_000
# Longer rows are genomes, close enough that the whole alignment's profile serves every one.
_LONGEST_SEARCHED = 3000
# Sparser columns are left out of the DP, and take only insertions.
_LEAST_OCCUPANCY = 0.005


class Backbone:
    """An alignment that new sequences are aligned to, each on its own."""

    def __init__(self, family: Family, layout: Layout, runtime: Runtime) -> None:
        self._runtime, self.width = runtime, layout.width
        scoring = letter_scoring(family.alphabet, least_occupancy=_LEAST_OCCUPANCY)
        weights = position_weights(family, layout)
        self._native = _core.Backbone(
            scoring, family.codes, family.starts, layout.columns, weights, layout.width
        )
        rows = np.flatnonzero((family.lengths > 0) & (family.lengths <= _LONGEST_SEARCHED))
        self._candidate_rows = rows[:: 1 + int(family.lengths[rows].sum()) // _MOST_SEARCHED]
        self._candidates = family.take(self._candidate_rows) if len(rows) > 1 else None

    def _relatives(self, new: Family) -> Indices:
        """The nearest rows to each new sequence."""
        candidates, native = self._candidates, self._runtime.native
        if candidates is None:
            return np.empty((len(new), 0), np.int64)
        codes = np.concatenate([candidates.codes, new.codes])
        starts = np.concatenate([candidates.starts[:-1], len(candidates.codes) + new.starts])
        distances = _core.Distances(native, codes, starts, len(new.alphabet.definite), False)
        pivots, members = np.split(np.arange(len(starts) - 1), [len(candidates)])
        edges = distances.nearest_pivots(native, members, pivots, min(_RELATIVES, len(pivots)))
        return self._candidate_rows.take(edges["column"].reshape(len(new), -1))

    def place(self, new: Family, fragments: bool) -> Columns:
        """A column for each residue, or -1 for an insertion."""
        native = self._runtime.native_for("adding")
        return self._native.place(native, new.codes, new.starts, self._relatives(new), fragments)

    def merge_with(self, other: "Backbone") -> ColumnMerge:
        return ColumnMerge(*self._native.merge_with(self._runtime.native, other._native))


def _stacked(
    first: Columns, first_starts: Indices, second: Columns, second_starts: Indices, width: int
) -> Layout:
    starts = np.concatenate([first_starts[:-1], len(first) + second_starts])
    return Layout(np.concatenate([first, second]), starts, width)


def add_sequences(
    family: Family, layout: Layout, new: Family, fragments: bool, runtime: Runtime
) -> Layout:
    """The old rows, then the new."""
    placed = Backbone(family, layout, runtime).place(new, fragments)
    columns, moved, width = lay_out_insertions(new, placed, layout.width, runtime)
    return _stacked(moved[layout.columns], layout.starts, columns, new.starts, width)


def merge_alignments(
    family_a: Family, layout_a: Layout, family_b: Family, layout_b: Layout, runtime: Runtime
) -> Layout:
    """The first's rows, then the second's."""
    merge = Backbone(family_a, layout_a, runtime).merge_with(Backbone(family_b, layout_b, runtime))
    first, second = merge.first[layout_a.columns], merge.second[layout_b.columns]
    return _stacked(first, layout_a.starts, second, layout_b.starts, merge.width)
