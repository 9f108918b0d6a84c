"""The posteriors of a family's pairs, each under the model that suits its identity."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from colinea import _core
from colinea.data.arrays import Columns, Doubles, Indices, Mask
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.stretches import count_in_stretches
from colinea.engine.model_choice import Level, PairModels, guess_identities, is_distant
from colinea.engine.neighbours import spanning_tree
from colinea.engine.parameters import Consistency, ModelChoice
from colinea.engine.priors import Priors
from colinea.engine.quick_merges import letter_scoring, merge_quickly
from colinea.evidence.base import Evidence
from colinea.models.automaton import Automaton
from colinea.stages.posteriors import Posteriors, Tiling, fill_posteriors


class Comparisons(NamedTuple):
    posteriors: Posteriors
    identities: Doubles  # of each pair, where it is aligned


def compare_pairs(
    family: Family,
    pairs: Indices,
    models: PairModels,
    threshold: float,
    runtime: Runtime,
    automaton_of: Callable[[Evidence], Automaton] | None = None,
    priors: Priors = Priors(),
) -> Comparisons:
    """Runs forward-backward on each pair, on tiles if it is long.

    A quick distance picks each pair's model. It takes long gaps for divergence, so a pair whose
    sure matches then prove much more identical is run again. `automaton_of` serves a family whose
    sequences stand for profiles.
    """

    @cache
    def automaton(evidence: Evidence) -> Automaton:
        if evidence.kmer_odds != 1:  # it shares its embeddings with the same model without
            return replace(automaton(replace(evidence, kmer_odds=1)), kmer_odds=evidence.kmer_odds)
        return automaton_of(evidence) if automaton_of else evidence.automaton(family, runtime)

    @cache
    def guide() -> Columns:
        quiet = runtime.without_progress()
        forest = spanning_tree(family, quiet).forest
        return merge_quickly(family, forest, letter_scoring(family.alphabet), quiet)

    def fill(target: Posteriors, is_chosen: Mask, level: Level) -> None:
        identity, evidence, side = level
        if len(chosen := np.flatnonzero(is_chosen)):
            is_long = family.lengths[pairs[chosen]].prod(axis=1).max() > 4 * side**2
            tiling = Tiling(guide(), side) if is_long else None
            known = priors.distant if is_distant(identity, family.alphabet) else priors.close
            model = automaton(evidence)
            fill_posteriors(target, chosen, family, model, threshold, runtime, tiling, known)

    posteriors = _core.empty_posteriors(family.starts, pairs)
    guesses = guess_identities(family, pairs, runtime)
    levels = models.level_of(guesses)
    for number, level in enumerate(models.levels):
        fill(posteriors, levels == number, level)

    letters = len(family.alphabet.definite)
    sure, identical = _core.sure_matches(posteriors, family.codes, letters, ModelChoice.sure).T
    measured = identical / (sure + ModelChoice.doubted_matches)
    is_closer = models.level_of(measured - ModelChoice.slack) < levels
    is_closer &= measured >= ModelChoice.least_measured
    identities = np.where(is_closer, measured, guesses)
    levels = models.level_of(identities)
    for number, level in enumerate(models.levels):
        fill(posteriors, is_closer & (levels == number), level)

    if models.holes:
        known = count_in_stretches(family.codes < letters, family.starts)
        has_holes = known[pairs].min(axis=1) - sure >= ModelChoice.least_hole
        has_holes &= identities >= Consistency.near_identity
        others = _core.empty_posteriors(family.starts, pairs)
        fill(others, has_holes, models.levels[0]._replace(evidence=models.holes))
        _core.fill_holes(posteriors, others)
    return Comparisons(posteriors, identities)
