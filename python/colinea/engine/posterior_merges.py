"""Progressive alignment by maximum expected accuracy, with consistency over all pairs."""

from dataclasses import replace
from typing import NamedTuple

from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.engine.parameters import Consistency
from colinea.models.automaton import Automaton
from colinea.stages.consistency import ConsistencyAligner, relax
from colinea.stages.guide_tree import cluster
from colinea.stages.posteriors import all_pairs, run_automaton
from colinea.stages.progressive import align_progressively
from colinea.stages.refinement import random_splits, refine
from colinea.stages.similarity import expected_accuracy
from colinea.stages.weights import tree_weights


class PosteriorMerges(NamedTuple):
    """How posteriors become an alignment. docs/methods.md explains each setting."""

    rounds: int = 1
    refinements: int = 0
    unalign: float = 0
    seed: int = 0


def usual_rounds(family: Family, count: int) -> int:
    """The rounds of consistency for `count` sequences or clusters of this family."""
    if family.alphabet is NUCLEOTIDE and count <= Consistency.most_with_second_round:
        return 2
    return 1


def merge_by_posteriors(
    family: Family,
    automaton: Automaton,
    settings: PosteriorMerges,
    runtime: Runtime,
    tree: Tree | None = None,
) -> tuple[Layout, Tree]:
    """Compares all pairs, and merges up the given tree or else that of expected accuracy."""
    threshold = Consistency.threshold
    posteriors, _ = run_automaton(family, automaton, all_pairs(len(family)), threshold, runtime)
    tree = tree or cluster(1 - expected_accuracy(family, posteriors, runtime))
    weights = tree_weights(tree) ** Consistency.weight_power
    weights /= weights.sum()
    # The last round is implicit in the merges.
    for _ in range(settings.rounds - 1):
        posteriors = relax(family, posteriors, weights, runtime)

    def aligner_on(runtime: Runtime) -> ConsistencyAligner:
        return ConsistencyAligner(family, posteriors, weights, runtime, threshold, settings.unalign)

    aligner, single_threaded = aligner_on(runtime), None
    if runtime.threads > 1 and posteriors.cell_count > Consistency.cells_per_thread:
        single_threaded = aligner_on(replace(runtime, threads=1))
    layout = align_progressively(tree, aligner, runtime, single_threaded)
    splits = random_splits(len(family), settings.refinements, settings.seed)
    return refine(layout, splits, aligner.profile_of, aligner.align, runtime), tree
