"""Progressive alignment by maximum expected accuracy, with consistency over all pairs."""

from typing import NamedTuple

import numpy as np

from colinea import _core
from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.arrays import Cells, Doubles
from colinea.data.cells import cells_of
from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.data.layout import ColumnMerge, Layout
from colinea.data.runtime import Runtime
from colinea.data.tracks import BACKBONE, count_known
from colinea.data.tree import Tree
from colinea.engine.comparisons import Comparisons
from colinea.engine.pair_choice import fill_in
from colinea.engine.parameters import Anchors, Consistency, Known, ModelChoice
from colinea.stages.consistency import ConsistencyAligner, LinkedProfile, relax
from colinea.stages.guide_tree import addition_order, cluster
from colinea.stages.posteriors import Posteriors
from colinea.stages.progressive import align_progressively
from colinea.stages.refinement import random_splits, refine
from colinea.stages.weights import tree_weights


class PosteriorMerges(NamedTuple):
    """How posteriors become an alignment. docs/methods.md explains each setting."""

    rounds: int = 1
    refinements: int = 0
    unalign: float = 0
    seed: int = 0
    partners: int = 0  # as in choose_pairs
    scouts: bool = False  # whether most pairs take their sure matches from a few

    @property
    def is_one_pass(self) -> bool:
        """Whether the posteriors are used once, which takes the least memory."""
        return self.rounds == 1 and not self.refinements


class Merged(NamedTuple):
    layout: Layout
    tree: Tree
    posteriors: Posteriors  # after all but the last round of consistency


class _TidyAligner(ConsistencyAligner):
    """Charges for gaps, so that what has no support lies in one block."""

    def choose_merge(
        self, support: Cells, first: LinkedProfile, second: LinkedProfile
    ) -> ColumnMerge:
        if self.unalign:
            return super().choose_merge(support, first, second)
        occupancies = first.links.occupancy, second.links.occupancy
        merge = _core.merge_by_support(
            self.runtime.native, support, *occupancies, Consistency.gap, Anchors
        )
        return ColumnMerge(*merge)


def usual_rounds(family: Family, count: int) -> int:
    """The rounds of consistency for `count` sequences or clusters of this family."""
    gains = family.alphabet is NUCLEOTIDE or BACKBONE in family.tracks
    if gains and count <= Consistency.most_with_second_round:
        return 2
    return 1


def merge_by_posteriors(
    family: Family,
    comparisons: Comparisons,
    settings: PosteriorMerges,
    runtime: Runtime,
    tree: Tree | None = None,
) -> Merged:
    """Merges up the given tree, or else that of expected accuracy, which gives the weights too."""
    posteriors = comparisons.posteriors
    identities, accuracies = np.eye(len(family)), np.eye(len(family))
    xs, ys = posteriors.pairs.T
    identities[xs, ys] = identities[ys, xs] = comparisons.identities
    accuracies[xs, ys] = accuracies[ys, xs] = comparisons.accuracies
    accuracies = fill_in(accuracies, posteriors.pairs)
    upgma = cluster(1 - accuracies)
    tree = tree or _with_isoforms_in_order(family, accuracies, identities) or upgma
    weights = tree_weights(upgma) ** Consistency.weight_power
    if BACKBONE in family.tracks:
        weights[count_known(family.tracks[BACKBONE], family.starts) > 0] *= Known.backbone_weight
    weights /= weights.sum()
    # The last round is implicit in the merges.
    for _ in range(settings.rounds - 1):
        posteriors = relax(family, posteriors, weights, runtime)
    # Each further round squares the support.
    unalign = settings.unalign ** (2 ** min(settings.rounds - 1, 4))

    def aligner_on(runtime: Runtime) -> _TidyAligner:
        return _TidyAligner(family, posteriors, weights, runtime, Consistency.threshold, unalign)

    aligner, single_threaded = aligner_on(runtime), None
    if runtime.threads > 1 and posteriors.cell_count > Consistency.cells_per_thread:
        single_threaded = aligner_on(runtime.on_one_thread)
    layout = align_progressively(tree, aligner, runtime, single_threaded)
    splits = random_splits(len(family), settings.refinements, settings.seed)
    layout = refine(layout, splits, aligner.profile_of, aligner.align, runtime)
    return Merged(layout, tree, posteriors)


def _with_isoforms_in_order(
    family: Family, accuracies: Doubles, identities: Doubles
) -> Tree | None:
    """A tree in which isoforms join the longest of them one by one; None if there are none.

    Two isoforms with different exons cannot tell their order. One that has both can.
    """
    shorter = np.minimum.outer(family.lengths, family.lengths)
    is_near = identities >= Consistency.near_identity
    has_conflict = is_near & ((1 - accuracies) * shorter >= ModelChoice.least_hole)
    if not has_conflict.any():
        return None
    rows, columns = np.nonzero(is_near)
    edges = cells_of(rows, columns)
    distances = 1 - accuracies
    for members in Forest.by_single_linkage(len(family), edges)[0].members:
        if has_conflict[block := np.ix_(members, members)].any():
            ranks = np.argsort(addition_order((accuracies * shorter)[block], np.maximum))
            distances[block] = 1e-6 * np.maximum.outer(ranks, ranks)
    return cluster(distances)
