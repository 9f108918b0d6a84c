"""`accurate` for the hard merges, as many as time allows, and `fast` for the others.

The family is divided into a bounded number of clusters. Each is aligned quickly, and then meets the
others as one profile. A small and varied family has a cluster for each sequence, and a set of whole
genomes has only one, so the route changes by degrees.
"""

import math
from dataclasses import dataclass

import numpy as np

from colinea.data.alphabets import PROTEIN
from colinea.data.arrays import Columns
from colinea.data.errors import OptionError
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.methods.accurate import Accurate
from colinea.methods.base import Result
from colinea.methods.fast import Fast
from colinea.stages.cluster_profiles import describe_clusters
from colinea.stages.clusters import (
    MOST_CELLS,
    Clusters,
    divide_family,
    divide_tree,
    too_long_to_compare,
)
from colinea.stages.letter_profiles import letter_scoring, merge_joins
from colinea.stages.posteriors import BYTES_PER_DENSE_CELL

_CELLS = 3e8  # of DP, spent on the hard merges of one family
_USUAL_LENGTH = 400  # longer sequences get more, in proportion
# The cost of one pair of clusters in DP cells, apart from their DP, for each of their columns.
_CELLS_PER_COLUMN = 250
_FEWEST_CLUSTERS = 6
_ALWAYS_ACCURATE = 2000  # residues, whose posteriors take a few milliseconds
# The default of `easy` for proteins, by the number of sequences. Deeper profiles merge more surely.
_EASY_BY_COUNT = (150, 600), (0.35, 0.58)
# Bytes. Posteriors are bounded by the effort; the DP of the longest pair comes on top.
_BYTES_PER_EFFORT = 250e6


@dataclass(frozen=True, kw_only=True)
class Auto(Accurate):
    effort: float = 1  # scales the time spent on hard merges
    easy: float | None = None  # the divergence, from 0 to 1, below which a merge is quick
    described: int = 32  # the most sequences that stand for one cluster

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require_at_least(0, "effort")
        self.require_at_least(1, "described")

    def cluster_count(self, family: Family) -> int:
        length = len(family.codes) / len(family)
        pairs = (
            self.effort
            * _CELLS
            * max(length / _USUAL_LENGTH, 1)
            / (length * (length + _CELLS_PER_COLUMN))
        )
        return max(int(min(math.sqrt(2 * pairs), len(family))), _FEWEST_CLUSTERS)

    def usual_easy(self, family: Family) -> float:
        # These settings act on hard merges, so asking for one makes as many hard as can be.
        is_tailored = self.unalign or self.model or self.rounds or self.refinements
        if is_tailored or family.alphabet is not PROTEIN:
            return 0
        return float(np.interp(len(family), *_EASY_BY_COUNT))

    def divide(self, family: Family, runtime: Runtime, tree: Tree | None) -> Clusters:
        most = self.cluster_count(family)
        if tree:
            return divide_tree(family, tree, most)
        easy = self.usual_easy(family) if self.easy is None else self.easy
        return divide_family(family, most, easy, runtime, self.seed)

    def align(self, family: Family, runtime: Runtime, tree: Tree | None = None) -> Result:
        clusters = self.divide(family, runtime, tree)
        is_small_and_close = len(clusters) == 1 and len(family.codes) <= _ALWAYS_ACCURATE
        if len(clusters) == len(family) or is_small_and_close:
            return super().align(family, runtime, tree)
        if (
            len(clusters) == 1
            and (self.unalign or self.model)
            and too_long_to_compare(family).any()
        ):
            raise OptionError(
                f"{'unalign' if self.unalign else 'model'} would have no effect, since these "
                "sequences are too long for auto to use it; leave it out, or use --method accurate"
            )
        scoring = letter_scoring(family.alphabet)
        columns, widths = merge_joins(family, clusters.joins, scoring, runtime)
        if len(clusters) == 1:
            layout = Layout(columns, family.starts, int(widths[-1]))
            return Result(layout, tree or clusters.under(Tree([], [0.0])))
        return self.align_clusters(family, clusters, columns, runtime, tree)

    def align_clusters(
        self,
        family: Family,
        clusters: Clusters,
        columns: Columns,
        runtime: Runtime,
        tree: Tree | None,
    ) -> Result:
        """`columns` has each residue's column within its own cluster."""
        model = self.pair_model(family, runtime)
        profiles = describe_clusters(family, clusters, columns, model, self.described, runtime)
        top = self.align_under(profiles.automaton, profiles.outline, runtime, clusters.tree)
        assert top.tree is not None
        return Result(profiles.spread(top.layout), tree or clusters.under(top.tree))

    def memory_needed(self, family: Family, threads: int) -> float:
        dense = BYTES_PER_DENSE_CELL * min(int(family.lengths.max()) ** 2, MOST_CELLS) * threads
        sparse = min(_BYTES_PER_EFFORT * self.effort, super().memory_needed(family, 1))
        return Fast().memory_needed(family, threads) + dense + sparse
