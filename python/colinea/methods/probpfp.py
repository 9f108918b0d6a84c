"""ProbPFP (Zhan et al. 2019): a pair-HMM that a particle swarm fits to the family, combined with
a partition function."""

import math
import random
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from colinea.data.arrays import Doubles, Indices
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.settings import Count, Positive
from colinea.data.tree import Tree
from colinea.methods.base import Method, Result
from colinea.models.published import PairHmm, PartitionFunction
from colinea.models.scoring import Scoring, matrix_for
from colinea.stages.consistency import relax
from colinea.stages.groups import PosteriorAligner
from colinea.stages.guide_tree import cluster
from colinea.stages.posteriors import all_pairs, blend, compute_posteriors, posterior_memory
from colinea.stages.progressive import align_progressively
from colinea.stages.refinement import random_splits, refine
from colinea.stages.similarity import expected_accuracy
from colinea.stages.swarm import fly_swarm
from colinea.stages.tallies import summed_chain_scores
from colinea.stages.weights import tree_weights

# Ours: where the swarm may search. Each of open, extend and start has a short and a long gap's.
PARAMETER_RANGES = np.array(
    [(0.004, 0.03), (0.002, 0.02), (0.2, 0.6), (0.8, 0.95), (1e-5, 0.05), (0.05, 0.25)]
)
# The swarm aligns its sample hundreds of times, so long sequences get fewer pairs.
_USUAL_PAIRS, _MOST_CELLS = 15, 3e7


def _hmm_at(position: Doubles) -> PairHmm:
    return PairHmm(*((short, long) for short, long in position.reshape(3, 2).tolist()))


@dataclass(frozen=True, kw_only=True)
class ProbPfp(Method):
    swarm: bool = True  # without it, the pair-HMM has ProbCons's parameters
    particles: Positive = 10
    iterations: Count = 30
    target_fitness: float = math.inf
    fitness_pairs: Count = 0  # how many pairs the fitness is summed over; 0 to choose
    consistency_rounds: Count = 2
    refinements: Count = 10

    def align(self, family: Family, runtime: Runtime, tree: Tree | None = None) -> Result:
        """Fits the pair-HMM to the family, and merges by the combined posteriors."""
        hmm, details = self._fit(family, runtime) if self.swarm else (PairHmm(), {})
        posteriors = blend(
            compute_posteriors(family, hmm, runtime),
            compute_posteriors(family, PartitionFunction(), runtime),
            runtime,
        )
        tree = tree or cluster(1 - expected_accuracy(family, posteriors, runtime))
        weights = tree_weights(tree)
        for _ in range(self.consistency_rounds):
            posteriors = relax(family, posteriors, weights, runtime)
        aligner = PosteriorAligner(family, posteriors, weights, runtime)
        layout = align_progressively(tree, aligner, runtime)
        splits = random_splits(len(family), self.refinements, self.seed)
        layout = refine(layout, splits, aligner.profile_of, aligner.align, runtime)
        return Result(layout, tree, details={"parameters": asdict(hmm), **details})

    def _fit(self, family: Family, runtime: Runtime) -> tuple[PairHmm, dict[str, Any]]:
        sample, pairs = self._sample(family)
        scoring = Scoring(matrix_for(family.alphabet, "BLOSUM62", "NUC.4.4"), 11, 1)
        silent = runtime.without_progress()

        def fitness(hmm: PairHmm) -> float:
            posteriors = compute_posteriors(sample, hmm, silent, pairs)
            return summed_chain_scores(sample, scoring, posteriors, silent)

        flight = fly_swarm(
            lambda position: fitness(_hmm_at(position)),
            PARAMETER_RANGES,
            self.particles,
            self.iterations,
            self.seed,
            runtime,
            self.target_fitness,
        )
        return _hmm_at(flight.position), {
            "fitness": flight.fitness,
            "published_fitness": fitness(PairHmm()),
            "fitness_pairs": len(pairs),
        }

    def _sample(self, family: Family) -> tuple[Family, Indices]:
        """The sequences in a fixed sample of the pairs, and those pairs."""
        pairs = all_pairs(len(family))
        affordable = math.ceil(_MOST_CELLS / family.lengths.mean() ** 2)
        count = min(self.fitness_pairs or min(_USUAL_PAIRS, affordable), len(pairs))
        pairs = pairs[sorted(random.Random(self.seed).sample(range(len(pairs)), count))]
        members = np.unique(pairs)
        sample = Family.of_codes(family.alphabet, [family[k].tobytes() for k in members])
        return sample, np.searchsorted(members, pairs)

    def memory_needed(self, family: Family, threads: int) -> float:
        """Bytes for the posteriors of all pairs, and for the swarm."""
        return posterior_memory(family, threads, copies=4) + 1000.0 * self.particles
