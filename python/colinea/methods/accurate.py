"""Posterior consistency over all pairs of sequences."""

from dataclasses import dataclass
from typing import ClassVar

from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.methods.base import Method, Result
from colinea.models.published import PairHmm, PartitionFunction
from colinea.stages.consistency import ConsistencyAligner
from colinea.stages.guide_tree import cluster
from colinea.stages.posteriors import blend, compute_posteriors, posterior_memory
from colinea.stages.progressive import align_progressively
from colinea.stages.refinement import random_splits, refine
from colinea.stages.similarity import expected_accuracy
from colinea.stages.weights import tree_weights


@dataclass(frozen=True, kw_only=True)
class Accurate(Method):
    ignores_order: ClassVar[bool] = True

    refinements: int = 2

    def __post_init__(self) -> None:
        self.require_at_least(0, "refinements")

    def align(self, family: Family, runtime: Runtime, tree: Tree | None = None) -> Result:
        posteriors = blend(
            compute_posteriors(family, PairHmm(), runtime),
            compute_posteriors(family, PartitionFunction(), runtime),
            runtime,
        )
        tree = tree or cluster(1 - expected_accuracy(family, posteriors, runtime))
        aligner = ConsistencyAligner(family, posteriors, tree_weights(tree), runtime)
        layout = align_progressively(tree, aligner, runtime)
        splits = random_splits(len(family), self.refinements, self.seed)
        return Result(refine(layout, splits, aligner.profile_of, aligner.align, runtime), tree)

    def memory_needed(self, family: Family, threads: int) -> float:
        return posterior_memory(family, threads, copies=3)
