"""The posteriors of a family's pairs, each under the model that suits its identity."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from colinea import _core
from colinea.data.arrays import Columns, Doubles, Indices, Mask, distinct
from colinea.data.caching import cached_property
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.stretches import count_in_stretches
from colinea.engine.model_choice import Level, PairModels, guess_identities, is_distant
from colinea.engine.neighbours import quick_distances, spanning_tree
from colinea.engine.parameters import Consistency, ModelChoice, Scouts
from colinea.engine.priors import Priors
from colinea.engine.quick_merges import letter_scoring, merge_quickly
from colinea.engine.scouts import choose_scouts
from colinea.evidence.base import Evidence
from colinea.models.automaton import Automaton
from colinea.stages.posteriors import Posteriors, Tiling, fill_posteriors


class Comparisons(NamedTuple):
    posteriors: Posteriors
    identities: Doubles  # of each pair, where it is aligned
    accuracies: Doubles  # of each pair: its expected matches, over the shorter length


class Comparer:
    """Runs forward-backward on these pairs, on tiles if they are long. It may do so repeatedly.

    `divergences` are those of the pairs, if they are at hand. `automaton_of` serves a family
    whose sequences stand for profiles.
    """

    def __init__(
        self,
        family: Family,
        pairs: Indices,
        models: PairModels,
        runtime: Runtime,
        divergences: Doubles | None = None,
        automaton_of: Callable[[Evidence], Automaton] | None = None,
    ) -> None:
        self._family, self._pairs, self._models, self._runtime = family, pairs, models, runtime
        self._automaton_of = automaton_of or (lambda evidence: evidence.automaton(family, runtime))
        self._automata: dict[Evidence, Automaton] = {}
        if divergences is None:
            divergences = quick_distances(family, runtime).divergences(runtime.native, pairs)
        self._guesses = guess_identities(divergences, family.alphabet)

    def compare(
        self, threshold: float, priors: Priors = Priors(), with_scouts: bool = False
    ) -> Comparisons:
        """The posteriors above the threshold. With scouts, most pairs fill only part of their DP.

        A quick distance picks each pair's model. It takes long gaps for divergence, so a pair whose
        sure matches then prove much more identical is run again.
        """
        family, pairs, models = self._family, self._pairs, self._models
        posteriors = _core.empty_posteriors(family.starts, pairs)
        fill = partial(self._fill, threshold, priors)

        def fill_levels(is_chosen: Mask, levels: Indices, sure: Columns | None = None) -> None:
            for number in distinct(levels[is_chosen]).tolist():
                fill(posteriors, is_chosen & (levels == number), models.levels[number], sure)

        levels, is_any = models.level_of(self._guesses), np.ones(len(pairs), np.bool_)
        if with_scouts and (joinings := choose_scouts(len(family), pairs, self._guesses)):
            # A close pair tells its repeats and duplicated exons apart better than any third does.
            is_whole = self._guesses >= ModelChoice.context_below[family.alphabet]
            is_whole[[pair for each in joinings for pair in each.pairs]] = True
            fill_levels(is_whole, levels)
            fill_levels(~is_whole, levels, _core.sure_columns(posteriors, joinings))
        else:
            fill_levels(is_any, levels)

        sure, identical, expected = self._count_matches(posteriors, is_any).T
        measured = identical / (sure + ModelChoice.doubted_matches)
        is_closer = models.level_of(measured - ModelChoice.slack) < levels
        is_closer &= measured >= ModelChoice.least_measured
        identities = np.where(is_closer, measured, self._guesses)
        fill_levels(is_closer, models.level_of(identities))

        has_holes = identities >= Consistency.near_identity
        if models.holes and has_holes.any():
            letters = len(family.alphabet.definite)
            known = count_in_stretches(family.codes < letters, family.starts)
            has_holes &= known[pairs].min(axis=1) - sure >= ModelChoice.least_hole
            others = _core.empty_posteriors(family.starts, pairs)
            fill(others, has_holes, models.levels[0]._replace(evidence=models.holes))
            _core.fill_holes(posteriors, others)
        if (is_changed := is_closer | has_holes).any():
            expected[is_changed] = self._count_matches(posteriors, is_changed)[:, -1]
        # Two rows may have their best match in one column.
        accuracies = np.minimum(expected / family.lengths[pairs].min(axis=1), 1)
        return Comparisons(posteriors, identities, accuracies)

    def _count_matches(self, posteriors: Posteriors, is_chosen: Mask) -> Doubles:
        family, chosen = self._family, np.flatnonzero(is_chosen)
        letters, native = len(family.alphabet.definite), self._runtime.native
        return _core.count_matches(
            native, posteriors, chosen, family.codes, letters, ModelChoice.sure
        )

    def _fill(
        self,
        threshold: float,
        priors: Priors,
        target: Posteriors,
        is_chosen: Mask,
        level: Level,
        sure_columns: Columns | None = None,
    ) -> None:
        family, (identity, evidence, side) = self._family, level
        if len(chosen := np.flatnonzero(is_chosen)):
            is_long = family.lengths[self._pairs[chosen]].prod(axis=1).max() > 4 * side**2
            guide = self._guide if is_long else None
            tiling = Tiling(guide, side, sure_columns, Scouts.loose_end, Scouts.shortest_run)
            known = priors.distant if is_distant(identity, family.alphabet) else priors.close
            automaton = self._automaton(evidence)
            fill_posteriors(
                target, chosen, family, automaton, threshold, self._runtime, tiling, known
            )

    def _automaton(self, evidence: Evidence) -> Automaton:
        plain = replace(evidence, kmer_odds=1)  # which has the same embeddings
        if plain not in self._automata:
            self._automata[plain] = self._automaton_of(plain)
        return replace(self._automata[plain], kmer_odds=evidence.kmer_odds)

    @cached_property
    def _guide(self) -> Columns:
        family, quiet = self._family, self._runtime.without_progress()
        forest = spanning_tree(family, quiet).forest
        return merge_quickly(family, forest, letter_scoring(family.alphabet), quiet)
