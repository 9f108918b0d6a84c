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
from colinea.stages.profiles import ScoredProfile, align_profiles

_NativeGroup: TypeAlias = tuple[Codes, Indices, Doubles, Indices, Columns, int]


class Group(NamedTuple):
    members: Indices
    columns: Columns  # of each member's residues, one member after another
    width: int


def merging_memory(family: Family) -> float:
    """Bytes for the tables over all pairs of sequences, the groups, and the widest merge."""
    width = 1.5 * float(family.lengths.max())
    return 100.0 * len(family) ** 2 + 40.0 * len(family.codes) + 0.5 * width**2


def lone_group(family: Family, sequence: int) -> Group:
    length = int(family.lengths[sequence])
    return Group(np.array([sequence]), np.arange(length, dtype=np.int32), length)


def joined_group(first: Group, second: Group, merge: ColumnMerge) -> Group:
    columns = merge.first.take(first.columns), merge.second.take(second.columns)
    members = np.concatenate([first.members, second.members])
    return Group(members, np.concatenate(columns), merge.width)


class GroupAligner(ABC):
    """A profile aligner, for progressive alignment and refinement. Weights must be positive."""

    def __init__(self, family: Family, weights: Doubles, runtime: Runtime) -> None:
        self.family, self.weights, self.runtime = family, weights, runtime
        self._identity = np.eye(len(family.alphabet.letters), dtype=np.float32)

    @abstractmethod
    def align(self, first: Group, second: Group) -> ColumnMerge: ...

    def leaf(self, sequence: int) -> Group:
        return lone_group(self.family, sequence)

    def join(self, first: Group, second: Group, merge: ColumnMerge) -> Group:
        return joined_group(first, second, merge)

    def profile_of(self, sequences: Indices, layout: Layout) -> Group:
        return Group(sequences, layout.columns, layout.width)

    def native(self, group: Group) -> _NativeGroup:
        return self.family.codes, self.family.starts, self.weights, *group

    def mean_posteriors(self, posteriors: Posteriors, first: Group, second: Group) -> Cells:
        """For each two columns, the weighted mean over their pairs of rows. A gap counts as 0."""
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
        """Two columns score the weighted mean over their pairs of rows. A gap counts as 0.

        `gaps` has each group's opening and extension costs, by junction. The smaller group should
        be the first.
        """
        x, y = (
            ScoredProfile(
                _core.column_means(self.native(group), table),
                np.ones(group.width, np.float32),
                *costs,
            )
            for group, table, costs in zip(
                (first, second), (self._identity, scores), gaps, strict=True
            )
        )
        return align_profiles(x, y, self.runtime, bonus)[1]


def flipped(merge: ColumnMerge) -> ColumnMerge:
    return ColumnMerge(merge.second, merge.first, merge.width)


class PosteriorAligner(GroupAligner):
    """Maximises the summed mean posterior of the matched columns, with no gap cost."""

    def __init__(
        self, family: Family, posteriors: Posteriors, weights: Doubles, runtime: Runtime
    ) -> None:
        super().__init__(family, weights, runtime)
        self._posteriors = posteriors

    def align(self, first: Group, second: Group) -> ColumnMerge:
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
        if len(first.members) > len(second.members):
            return flipped(self.align(second, first))
        gaps = [self._gap_costs(first), self._gap_costs(second)]
        return self.align_by_scores(first, second, self._scores, gaps)

    def _gap_costs(self, group: Group) -> tuple[Floats, Floats]:
        opening, extension = np.zeros((2, group.width + 1), np.float32)
        opening[1:-1] = self._penalty / 2  # the kernel charges both profiles' costs
        return opening, extension
