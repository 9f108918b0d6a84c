"""The framework of "On closing the inopportune gap with consistency transformation and iterative
refinement": a similarity, a tree, constraints or none, Clustal W's profiles, refinement or none."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal, TypeAlias

import numpy as np

from colinea.data.alphabets import PROTEIN
from colinea.data.arrays import Doubles
from colinea.data.caching import cached_property
from colinea.data.errors import OptionError
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.settings import Cost, Count
from colinea.data.tree import Tree
from colinea.methods.base import Method, Result
from colinea.methods.registry import ClusteringName, SimilarityName
from colinea.models.published import PairHmm
from colinea.models.series import SeriesName, pair_scoring
from colinea.stages import guide_tree, similarity
from colinea.stages.clustal import (
    ClustalAligner,
    KnownMerges,
    Library,
    ProfileCosts,
    extend_library,
)
from colinea.stages.groups import GroupAligner, merging_memory
from colinea.stages.neighbour_joining import neighbour_joining
from colinea.stages.posteriors import Posteriors, compute_posteriors, posterior_memory
from colinea.stages.progressive import align_progressively
from colinea.stages.refinement import refine_while_better, tree_splits
from colinea.stages.tallies import weighted_pair_scores

# A square, symmetric table from 0 to 1.
Similarity: TypeAlias = Callable[[Family, Runtime], Doubles]
# From distances, which are 1 - similarity.
Clustering: TypeAlias = Callable[[Doubles], Tree]
Refiner: TypeAlias = Callable[[Layout, Tree, GroupAligner], Layout]

CLUSTERINGS: dict[str, Clustering] = {
    "NJ": neighbour_joining,
    "UPGMA": partial(guide_tree.cluster, linkage=guide_tree.plain_average_linkage),
    "SLMIN": partial(guide_tree.cluster, linkage=guide_tree.single_linkage),
    "SLMAX": partial(guide_tree.cluster, linkage=guide_tree.complete_linkage),
}


@dataclass(eq=False)
class Pieces:
    """What strategies can share on one family. Each piece is computed when first needed."""

    family: Family
    runtime: Runtime

    @cached_property
    def posteriors(self) -> Posteriors:
        """The match posteriors of all pairs, under the published pair-HMM."""
        return compute_posteriors(self.family, PairHmm(), self.runtime)

    @cached_property
    def library(self) -> Library:
        """Those posteriors, extended by consistency."""
        return extend_library(self.family, self.posteriors, self.runtime)


@dataclass(frozen=True, kw_only=True)
class Strategy(Method):
    similarity: SimilarityName | Similarity = "FULL"
    clustering: ClusteringName | Clustering = "NJ"
    consistency: bool = False
    refinement: bool | Refiner = False
    passes: Count = 100
    identity: Literal["shorter", "columns"] = "columns"  # the length that FULL divides by
    series: SeriesName = "gonnet"
    gap_open: Cost = 10.0
    gap_extend: Cost = 0.2
    nucleotide_gap_open: Cost = 15.0
    nucleotide_gap_extend: Cost = 6.66
    constraint_weight: Cost = 30.0

    def align(self, family: Family, runtime: Runtime, tree: Tree | None = None) -> Result:
        """Runs the strategy's stages in order."""
        pieces = Pieces(family, runtime)
        tree = tree or self.guide_tree(self.similarities(pieces))
        aligner = self.aligner(family, tree, pieces.library if self.consistency else None, runtime)
        return Result(self.refine(align_progressively(tree, aligner, runtime), tree, aligner), tree)

    def similarities(self, pieces: Pieces) -> Doubles:
        """The first stage: a symmetric table of the sequences' similarities."""
        family, runtime = pieces.family, pieces.runtime
        match self.similarity:
            case "FULL":
                scoring = pair_scoring(family.alphabet)
                return similarity.percent_identity(
                    family, scoring, runtime, self.identity == "shorter"
                )
            case "QUICK":
                return similarity.quick_similarity(family, runtime)
            case "LCS":
                return similarity.lcs_similarity(family, runtime)
            case "KMERS":
                return similarity.kmer_similarity(family, runtime)
            case str():
                return similarity.expected_accuracy(family, pieces.posteriors, runtime)
        table = np.asarray(self.similarity(family, runtime), np.float64)
        count = len(family)
        if (
            table.shape != (count, count)
            or not np.isfinite(table).all()
            or not np.allclose(table, table.T)
        ):
            raise OptionError(f"similarity must give a finite, symmetric {count} x {count} table")
        return (table + table.T) / 2

    def guide_tree(self, similarities: Doubles) -> Tree:
        """The second stage: the tree that orders the merges."""
        build = self.clustering if callable(self.clustering) else CLUSTERINGS[self.clustering]
        tree = build(1 - similarities)
        if not isinstance(tree, Tree) or tree.leaf_count != len(similarities):
            raise OptionError(f"clustering must give a Tree of {len(similarities)} leaves")
        return tree

    def aligner(
        self,
        family: Family,
        tree: Tree,
        library: Library | None,
        runtime: Runtime,
        known: KnownMerges | None = None,
    ) -> ClustalAligner:
        """Makes what merges two groups under this strategy's scoring."""
        gaps = self.gap_open, self.gap_extend
        if family.alphabet is not PROTEIN:
            gaps = self.nucleotide_gap_open, self.nucleotide_gap_extend
        costs = ProfileCosts(self.series, *gaps, self.constraint_weight)
        return ClustalAligner(family, tree, costs, runtime, library, known)

    def refine(self, layout: Layout, tree: Tree, aligner: GroupAligner) -> Layout:
        """The last stage: realigns splits of the alignment, if the strategy iterates."""
        if callable(self.refinement):
            refined = self.refinement(layout, tree, aligner)
            if not isinstance(refined, Layout) or not np.array_equal(refined.starts, layout.starts):
                raise OptionError("refinement must give a Layout of the same sequences")
            return refined.without_empty_columns()
        if not self.refinement:
            return layout
        family, runtime = aligner.family, aligner.runtime
        score = partial(
            weighted_pair_scores, family, pair_scoring(family.alphabet), aligner.weights, runtime
        )
        splits = tree_splits(tree)
        return refine_while_better(
            layout, splits, aligner.profile_of, aligner.align, score, self.passes, runtime
        )

    def memory_needed(self, family: Family, threads: int) -> float:
        """Bytes for the merges, and for any posteriors."""
        copies = 8 if self.consistency else 1 if self.similarity == "PROBA" else 0
        return merging_memory(family) + (copies and posterior_memory(family, threads, copies))
