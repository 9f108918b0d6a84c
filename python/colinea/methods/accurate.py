"""Posterior consistency over all pairs of sequences, under a trained pair model."""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.errors import OptionError
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.methods.base import Method, Result
from colinea.models.automaton import Automaton
from colinea.models.context import ContextModel, load_model
from colinea.stages.consistency import ConsistencyAligner, relax
from colinea.stages.guide_tree import cluster
from colinea.stages.model_choice import default_model
from colinea.stages.posteriors import all_pairs, posterior_memory, run_automaton
from colinea.stages.progressive import align_progressively
from colinea.stages.refinement import random_splits, refine
from colinea.stages.similarity import expected_accuracy
from colinea.stages.weights import tree_weights

_THRESHOLD = 0.02  # keeping weaker posteriors takes a third longer, and gains nothing
_BYTES_PER_DESCRIBED_RESIDUE = 1000
_MOST_RELAXED = 40
_CELLS_PER_MERGING_THREAD = 100_000  # of posteriors; fewer do not pay for a Python thread


@dataclass(frozen=True, kw_only=True)
class Accurate(Method):
    ignores_order: ClassVar[bool] = True

    model: str = ""  # a file from `colinea train`; by default the one shipped for the type
    unalign: float = 0  # leave apart what is not homologous with at least this probability
    rounds: int = 0  # of consistency, or 0 to choose; each after the first takes cubic time
    refinements: int = 0

    def __post_init__(self) -> None:
        self.require_at_least(0, "refinements", "unalign", "rounds")
        if self.unalign >= 1:
            raise OptionError(f"unalign is a probability below 1, not {self.unalign}")

    def _rounds_for(self, family: Family) -> int:
        """Pairs of nucleotide sequences say little alone, so a small family gets a second."""
        return self.rounds or 1 + (family.alphabet is NUCLEOTIDE and len(family) <= _MOST_RELAXED)

    def pair_model(self, family: Family, runtime: Runtime) -> ContextModel:
        return (
            load_model(self.model, family.alphabet)
            if self.model
            else default_model(family, runtime)
        )

    def align(self, family: Family, runtime: Runtime, tree: Tree | None = None) -> Result:
        automaton = self.pair_model(family, runtime).automaton(family, runtime)
        return self.align_under(automaton, family, runtime, tree)

    def align_under(
        self, automaton: Automaton, family: Family, runtime: Runtime, tree: Tree | None
    ) -> Result:
        """Only the family's lengths count here, so each sequence may stand for a profile."""
        posteriors, _ = run_automaton(
            family, automaton, all_pairs(len(family)), _THRESHOLD, runtime
        )
        tree = tree or cluster(1 - expected_accuracy(family, posteriors, runtime))
        weights = np.sqrt(tree_weights(tree))
        weights /= weights.sum()
        for _ in range(self._rounds_for(family) - 1):
            posteriors = relax(family, posteriors, weights, runtime)
        aligner = ConsistencyAligner(family, posteriors, weights, runtime, _THRESHOLD, self.unalign)
        at_once = min(runtime.threads, 1 + posteriors.cell_count // _CELLS_PER_MERGING_THREAD)
        layout = align_progressively(tree, aligner, runtime, at_once)
        splits = random_splits(len(family), self.refinements, self.seed)
        return Result(refine(layout, splits, aligner.profile_of, aligner.align, runtime), tree)

    def memory_needed(self, family: Family, threads: int) -> float:
        copies = 1.2 if self._rounds_for(family) == threads == 1 and not self.refinements else 3.5
        described = _BYTES_PER_DESCRIBED_RESIDUE * len(family.codes)
        return described + posterior_memory(family, threads, copies)
