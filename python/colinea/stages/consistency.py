"""Aligning profiles by the posteriors of their residues, through every third sequence.

cpp/posterior/kernels/links.hpp defines links. A merged profile's links are the sum of its parts',
so one round of consistency costs no more than the merges: quadratic in the sequences, not cubic.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from colinea import _core
from colinea.data.arrays import Cells, Doubles, Floats, Indices
from colinea.data.family import Family
from colinea.data.layout import ColumnMerge, Layout
from colinea.data.runtime import Runtime
from colinea.stages.posteriors import THRESHOLD, Posteriors


class LinkedProfile(NamedTuple):
    links: _core.Links  # the weighted mean over its sequences
    weight: float  # the sum of its sequences' weights


def _per_residue(family: Family, weights: Doubles) -> Floats:
    return np.repeat(weights.astype(np.float32), family.lengths)


def relax(family: Family, posteriors: Posteriors, weights: Doubles, runtime: Runtime) -> Posteriors:
    """The weighted consistency transformation (MSAProbs), in cubic time. Weights sum to 1."""
    native = runtime.native_for("consistency")
    return _core.relax(native, posteriors, _per_residue(family, weights), THRESHOLD)


def best_merge(
    support: Cells, first_width: int, second_width: int, runtime: Runtime, pack: bool = True
) -> ColumnMerge:
    """Maximum expected accuracy: the alignment with the largest summed support, and no gap cost.

    With `pack`, what has no support on either side shares columns, and so takes less room.
    """
    _, merge = _core.merge_by_best_chain(runtime.native, support, first_width, second_width, pack)
    return ColumnMerge(*merge)


class ConsistencyAligner:
    """A profile aligner. Merging drops links weaker than `threshold`.

    Two columns stay apart unless their residues are homologous with a probability above `unalign`.
    """

    def __init__(
        self,
        family: Family,
        posteriors: Posteriors,
        weights: Doubles,
        runtime: Runtime,
        threshold: float = THRESHOLD,
        unalign: float = 0,
    ) -> None:
        self._posteriors = posteriors
        self._weights: list[float] = weights.tolist()
        self._residue_weights = _per_residue(family, weights)
        self.runtime = runtime
        self._threshold = threshold
        self.unalign = unalign

    def leaf(self, sequence: int) -> LinkedProfile:
        """The profile of one sequence."""
        links = _core.sequence_links(self._posteriors, sequence)
        return LinkedProfile(links, self._weights[sequence])

    def support(self, first: LinkedProfile, second: LinkedProfile) -> Cells:
        """For each two columns, the mean probability that their residues are homologous."""
        native = self.runtime.native
        return _core.column_support(native, first.links, second.links, self._residue_weights)

    def align(self, first: LinkedProfile, second: LinkedProfile) -> ColumnMerge:
        """The alignment of maximum expected accuracy."""
        # The second is the one transposed, so it should have the fewer links.
        if first.links.count < second.links.count:
            return self.align(second, first).flipped()
        return self.choose_merge(self.support(first, second), first, second)

    def choose_merge(
        self, support: Cells, first: LinkedProfile, second: LinkedProfile
    ) -> ColumnMerge:
        """The chain of columns with the most support."""
        x, y = first.links, second.links
        if self.unalign:
            pairs = x.occupancy[support["row"]] * y.occupancy[support["column"]]
            support["value"] -= np.float32(self.unalign) * pairs
            support = support[support["value"] > 0]
        return best_merge(support, x.width, y.width, self.runtime, pack=not self.unalign)

    def join(
        self, first: LinkedProfile, second: LinkedProfile, merge: ColumnMerge
    ) -> LinkedProfile:
        """The profile of both, once aligned."""
        return self.combine(
            [first, second], Layout.of_rows([merge.first, merge.second], merge.width)
        )

    def profile_of(self, sequences: Indices, layout: Layout) -> LinkedProfile:
        """The profile of these sequences, aligned as in the layout."""
        return self.combine([self.leaf(sequence) for sequence in sequences.tolist()], layout)

    def combine(self, profiles: Sequence[LinkedProfile], layout: Layout) -> LinkedProfile:
        """Sums profiles. Row k of the layout has the new numbers of profile k's columns."""
        total = sum(profile.weight for profile in profiles)
        parts = [(each.links, layout[k], each.weight / total) for k, each in enumerate(profiles)]
        links = _core.combine_links(self.runtime.native, parts, layout.width, self._threshold)
        return LinkedProfile(links, total)
