"""Clustal W's profile stage, with T-Coffee's constraint list as an option."""

from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from colinea import _core
from colinea.data.alphabets import PROTEIN
from colinea.data.arrays import Floats
from colinea.data.family import Family
from colinea.data.layout import ColumnMerge
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.models.series import (
    Level,
    length_factor,
    level_for,
    profile_scores,
    residue_gap_tables,
)
from colinea.stages.groups import Group, GroupAligner
from colinea.stages.guide_tree import path_lengths
from colinea.stages.posteriors import THRESHOLD, Posteriors
from colinea.stages.weights import tree_weights

# Merges already made, by everything that decides them. It serves one family and one set of costs.
KnownMerges: TypeAlias = dict[tuple[object, ...], ColumnMerge]
# Two trees all but never give more sequences than this the same weights.
_MOST_SHARED_ROWS = 8


@dataclass(frozen=True)
class Library:
    """T-Coffee's extended weights for each two residues (Notredame et al. 2000). It pickles."""

    weights: Posteriors

    def __reduce__(self) -> tuple[object, ...]:
        return _unpack_library, _core.pack_posteriors(self.weights)


def _unpack_library(*arrays: Any) -> Library:
    return Library(_core.unpack_posteriors(*arrays))


def extend_library(family: Family, posteriors: Posteriors, runtime: Runtime) -> Library:
    """Adds to each posterior the weaker link of each path through a third sequence."""
    least = THRESHOLD * (len(family) - 1)
    return Library(_core.extend_library(runtime.native_for("consistency"), posteriors, least))


class ProfileCosts(NamedTuple):
    series: str
    gap_open: float
    gap_extend: float
    constraint_weight: float  # the bonus for two residues that every sequence is sure of


class ClustalAligner(GroupAligner):
    """The tree gives the sequences' weights, and the identity that picks each merge's matrix."""

    def __init__(
        self,
        family: Family,
        tree: Tree,
        costs: ProfileCosts,
        runtime: Runtime,
        library: Library | None = None,
        known: KnownMerges | None = None,
    ) -> None:
        super().__init__(family, tree_weights(tree), runtime)
        self._distances = path_lengths(tree)
        self._costs, self._library, self._known = costs, library, known

    def align(self, first: Group, second: Group) -> ColumnMerge:
        """Merges two groups under Clustal W's scoring, or recalls the same merge."""
        # Which child of a node is the first does not matter.
        excess = len(first.members) - len(second.members)
        if excess > 0 or (excess == 0 and first.members.min() > second.members.min()):
            return self.align(second, first).flipped()
        distances = self._distances.take(first.members, axis=0).take(second.members, axis=1)
        identity = 1 - float(distances.sum()) / distances.size
        level = level_for(self._costs.series, identity, min(first.width, second.width))
        if self._known is None or sum(distances.shape) > _MOST_SHARED_ROWS:
            return self._align(first, second, level)
        key = (level, self._library is None, *self._key(first), *self._key(second))
        if key not in self._known:
            self._known[key] = self._align(first, second, level)
        return self._known[key]

    def _key(self, group: Group) -> tuple[bytes, ...]:
        weights = self.weights[group.members]
        shares = (weights / weights.cumsum()[-1]).astype(np.float32)  # as the kernels see them
        return group.members.tobytes(), group.columns.tobytes(), shares.tobytes()

    def _align(self, first: Group, second: Group, level: Level) -> ColumnMerge:
        scores, mismatch = profile_scores(level.matrix, self.family.alphabet)
        opening = self._costs.gap_open
        if self.family.alphabet is PROTEIN:
            widths = sorted((first.width, second.width))
            opening *= level.gap_scale * mismatch * length_factor(*widths)
        bonus = None
        if self._library is not None:
            bonus = self.mean_posteriors(self._library.weights, first, second)
            bonus["value"] *= self._costs.constraint_weight / (len(self.family) - 1)
        gaps = [self._gap_costs(first, opening), self._gap_costs(second, opening)]
        return self.align_by_scores(first, second, scores, gaps, bonus)

    def _gap_costs(self, group: Group, opening: float) -> tuple[Floats, Floats]:
        tables = residue_gap_tables(self.family.alphabet)
        open_factors, extend_factors = _core.gap_factors(self.native(group), *tables)
        return open_factors * opening, extend_factors * self._costs.gap_extend
