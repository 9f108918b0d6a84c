"""Profiles that are simply their rows: some of a family's sequences, aligned with each other."""

from abc import ABC, abstractmethod
from typing import NamedTuple, TypeAlias

import numpy as np

from colinea import _core
from colinea.data.arrays import Cells, Codes, Columns, Doubles, Floats, Indices
from colinea.data.family import Family
from colinea.data.layout import ColumnMerge, Layout
from colinea.data.runtime import Runtime
from colinea.models.scoring import SubstitutionMatrix
from colinea.stages.consistency import best_merge
from colinea.stages.posteriors import Posteriors

_NativeGroup: TypeAlias = tuple[Codes, Indices, Doubles, Indices, Columns, int]


class Group(NamedTuple):
    """Row k of the layout is sequence members[k]."""

    members: Indices
    layout: Layout

    @property
    def columns(self) -> Columns:
        """The column of each member's residues, one member after another."""
        return self.layout.columns

    @property
    def width(self) -> int:
        """The number of columns."""
        return self.layout.width


def merging_memory(family: Family) -> float:
    """Bytes for the tables over all pairs of sequences, the groups, and the widest merge."""
    width = 1.5 * float(family.lengths.max())
    return 100.0 * len(family) ** 2 + 40.0 * len(family.codes) + 0.5 * width**2


def lone_group(family: Family, sequence: int) -> Group:
    """The group of one sequence."""
    length = int(family.lengths[sequence])
    layout = Layout(np.arange(length, dtype=np.int32), np.array([0, length]), length)
    return Group(np.array([sequence]), layout)


def joined_group(first: Group, second: Group, merge: ColumnMerge) -> Group:
    """The group of both, once aligned."""
    members = np.concatenate([first.members, second.members])
    return Group(members, merge.stack(first.layout, second.layout))


def native_group(family: Family, weights: Doubles, group: Group) -> _NativeGroup:
    """A group as the kernels take it."""
    return family.codes, family.starts, weights, group.members, group.columns, group.width


class GroupAligner(ABC):
    """A profile aligner, for progressive alignment and refinement. Weights must be positive."""

    def __init__(self, family: Family, weights: Doubles, runtime: Runtime) -> None:
        self.family, self.weights, self.runtime = family, weights, runtime
        self._identity = np.eye(len(family.alphabet.letters), dtype=np.float32)

    @abstractmethod
    def align(self, first: Group, second: Group) -> ColumnMerge:
        """The best alignment of two groups."""

    def leaf(self, sequence: int) -> Group:
        """The group of one sequence."""
        return lone_group(self.family, sequence)

    def join(self, first: Group, second: Group, merge: ColumnMerge) -> Group:
        """The group of both, once aligned."""
        return joined_group(first, second, merge)

    def profile_of(self, sequences: Indices, layout: Layout) -> Group:
        """The group of these sequences, aligned as in the layout."""
        return Group(sequences, layout)

    def native(self, group: Group) -> _NativeGroup:
        """A group as the kernels take it, under this aligner's weights."""
        return native_group(self.family, self.weights, group)

    def mean_posteriors(self, posteriors: Posteriors, first: Group, second: Group) -> Cells:
        """Averages the posteriors of each two columns over their rows. A gap counts as 0."""
        groups = self.native(first), self.native(second)
        return _core.mean_posteriors(self.runtime.native, posteriors, *groups)

    def align_by_scores(
        self,
        first: Group,
        second: Group,
        scores: Floats,
        gaps: list[tuple[Floats, Floats]],
        bonus: Cells | None = None,
    ) -> ColumnMerge:
        """Aligns by affine gaps and the mean score of two columns' rows. A gap counts as 0.

        `gaps` has each group's opening and extension costs, by junction, as
        cpp/profile/kernels/profile.hpp defines. The smaller group should be the first.
        """
        x, y = (
            (
                _core.column_means(self.native(group), table),
                np.ones(group.width, np.float32),
                *costs,
            )
            for group, table, costs in zip(
                (first, second), (self._identity, scores), gaps, strict=True
            )
        )
        cells = np.empty(0, _core.CELL) if bonus is None else bonus
        return ColumnMerge(*_core.merge_profiles(self.runtime.native, x, y, cells)[1])


class PosteriorAligner(GroupAligner):
    """Maximises the summed mean posterior of the matched columns, with no gap cost."""

    def __init__(
        self, family: Family, posteriors: Posteriors, weights: Doubles, runtime: Runtime
    ) -> None:
        super().__init__(family, weights, runtime)
        self._posteriors = posteriors

    def align(self, first: Group, second: Group) -> ColumnMerge:
        """Merges two groups for the largest sum of posteriors."""
        support = self.mean_posteriors(self._posteriors, first, second)
        return best_merge(support, first.width, second.width, self.runtime)


class MatrixAligner(GroupAligner):
    """Unweighted mean scores. A gap of any length costs the penalty, but nothing at an end."""

    def __init__(
        self, family: Family, matrix: SubstitutionMatrix, penalty: float, runtime: Runtime
    ) -> None:
        super().__init__(family, np.ones(len(family)), runtime)
        self._scores, self._penalty = matrix.scores.astype(np.float32), penalty

    def align(self, first: Group, second: Group) -> ColumnMerge:
        """Merges two groups for the best score under the matrix and gap costs."""
        if len(first.members) > len(second.members):
            return self.align(second, first).flipped()
        gaps = [self._gap_costs(first), self._gap_costs(second)]
        return self.align_by_scores(first, second, self._scores, gaps)

    def _gap_costs(self, group: Group) -> tuple[Floats, Floats]:
        opening, extension = np.zeros((2, group.width + 1), np.float32)
        opening[1:-1] = self._penalty / 2  # the kernel charges both profiles' costs
        return opening, extension
