"""AMPS (Barton and Sternberg 1987), with the settings that the OXBench paper found best."""

from dataclasses import dataclass
from typing import Annotated, Literal

import numpy as np

from colinea.data.alphabets import PROTEIN
from colinea.data.arrays import Doubles
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.settings import Cost, Count, Range
from colinea.data.tree import Tree
from colinea.methods.base import Method, Result
from colinea.models.scoring import MatrixLike, Scoring, matrix_for
from colinea.stages.groups import MatrixAligner, merging_memory
from colinea.stages.guide_tree import addition_order, cluster, ladder, single_linkage
from colinea.stages.progressive import align_progressively
from colinea.stages.refinement import refine
from colinea.stages.similarity import percent_identity
from colinea.stages.tallies import tally_optimal, z_scores


@dataclass(frozen=True, kw_only=True)
class Amps(Method):
    merging: Literal["tree", "single"] = "tree"  # "single" adds one sequence at a time
    ordering: Literal["z-score", "nas", "identity"] = "z-score"  # nas: normalised alignment score
    matrix: MatrixLike = "BLOSUM75"
    gap_penalty: Cost = 10.0
    nucleotide_matrix: MatrixLike = "NUC.4.4"
    nucleotide_gap_penalty: Cost = 20.0
    shuffles: Annotated[int, Range(2)] = 100
    iterations: Count = 0  # how often each sequence is realigned with the rest

    def align(self, family: Family, runtime: Runtime, tree: Tree | None = None) -> Result:
        """Adds the sequences one by one, or up a tree, in the order of their pairs' scores."""
        matrix = matrix_for(family.alphabet, self.matrix, self.nucleotide_matrix).non_negative()
        penalty = self.gap_penalty if family.alphabet is PROTEIN else self.nucleotide_gap_penalty
        scoring = Scoring(matrix, penalty, 0)
        tree = tree or self._guide_tree(self._pair_scores(family, scoring, runtime))
        aligner = MatrixAligner(family, matrix, penalty, runtime)
        layout = align_progressively(tree, aligner, runtime)
        if self.iterations:
            splits = [np.arange(len(family)) == leaf for leaf in tree.leaves(tree.root)]
            layout = refine(
                layout, splits * self.iterations, aligner.profile_of, aligner.align, runtime
            )
        return Result(layout, tree)

    def _pair_scores(self, family: Family, scoring: Scoring, runtime: Runtime) -> Doubles:
        if self.ordering == "z-score":
            return z_scores(family, scoring, self.shuffles, self.seed, runtime)
        if self.ordering == "identity":
            return percent_identity(family, scoring, runtime)
        scores, matches, _ = tally_optimal(family, scoring, runtime)
        return scores / np.maximum(matches, 1)

    def _guide_tree(self, scores: Doubles) -> Tree:
        if self.merging == "single":
            return ladder(addition_order(scores, np.maximum))
        return cluster(scores.max() - scores, single_linkage)

    def memory_needed(self, family: Family, threads: int) -> float:
        """Bytes for the merges, and for the shuffled copies."""
        # A vector of scores for each letter and residue of the shuffled sequence, on each thread.
        shuffling = float(family.lengths.max()) * (16 * self.shuffles + 2000 * threads)
        return merging_memory(family) + shuffling
