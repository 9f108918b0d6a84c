"""Distillation: what a stronger model says of sequences that have no reference.

References are too few to teach a network what a neighbourhood implies. A teacher supplies two
things more: its embedding of each residue, and its alignments of whole, natural proteins.
"""

from collections.abc import Iterator

import numpy as np

from colinea.data.arrays import Floats, Indices
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.evidence.base import Evidence
from colinea.evidence.language import source_of
from colinea.models.context import EXTRAS, ContextModel
from colinea.stages.consistency import best_merge
from colinea.stages.posteriors import THRESHOLD, all_pairs, run_automaton
from colinea.training.references import GAP, Reference

_EXTRAS_SCALE = 0.3  # the bias and gap costs matter less than the match vector
_NEIGHBOURS, _PARTNERS = 30, 6  # each sequence is aligned with a few of its nearest
_SURE = 0.55  # the posterior from which a match is trusted
# A pair counts as related with this share of the shorter sequence trusted, within these counts.
_SURE_SHARE, _SURE_COUNTS = 0.35, (30, 90)
_MOST_IDENTICAL = 0.75  # closer pairs teach little
_LONGEST_ALIGNED = 2000


class Distillation:
    def __init__(self, family: Family, teacher: ContextModel, runtime: Runtime) -> None:
        source = source_of(teacher)
        self._family, self._teacher, self._runtime = family, Evidence((source,)), runtime
        embeddings = source.embed(family, runtime)
        self._embeddings = np.split(embeddings, family.starts[1:-1])
        # Each number is scaled by its effect on the teacher's scores.
        gains = abs(teacher.arrays["gains"])
        scales = np.r_[np.sqrt(gains[:-EXTRAS]), _EXTRAS_SCALE * gains[-EXTRAS:]]
        variances = embeddings.var(axis=0, dtype=np.float64) * scales**2
        self._scales = (scales / np.sqrt(variances.mean())).astype(np.float32)
        self._centre = embeddings.mean(axis=0, dtype=np.float64).astype(np.float32)
        self.width = len(gains)

    def draw(self, count: int, generator: np.random.Generator) -> tuple[Family, Floats]:
        """Some sequences, and the standardised embeddings that a student should predict."""
        chosen = generator.integers(len(self._family), size=count)
        return self._family.take(chosen), (self._embedded(chosen) - self._centre) * self._scales

    def references(self, generator: np.random.Generator) -> Iterator[Reference]:
        """The teacher's alignments of those likely relatives that it is sure of."""
        pairs = self._likely_relatives(generator)
        for done, pair in enumerate(pairs, 1):
            if reference := self._align(pair):
                yield reference
            self._runtime.report("labelling", done, len(pairs))

    def _embedded(self, sequences: Indices) -> Floats:
        return np.concatenate([self._embeddings[k] for k in sequences])

    def _likely_relatives(self, generator: np.random.Generator) -> Indices:
        """Pairs whose mean embeddings point the same way."""
        means = np.array([rows.mean(axis=0) for rows in self._embeddings]) - self._centre
        means /= means.std(axis=0) + 1e-6
        directions = means / (np.linalg.norm(means, axis=1, keepdims=True) + 1e-6)
        pairs = []
        for x, direction in enumerate(directions):
            nearest = np.argsort(-(directions @ direction), kind="stable")[: _NEIGHBOURS + 1]
            partners = generator.permutation(nearest[nearest != x])[:_PARTNERS]
            pairs += [sorted((x, y)) for y in partners]
        distinct = np.unique(np.array(pairs, np.int64).reshape(-1, 2), axis=0)
        return distinct[(self._family.lengths[distinct] <= _LONGEST_ALIGNED).all(axis=1)]

    def _align(self, pair: Indices) -> Reference | None:
        both, runtime = self._family.take(pair), Runtime()
        automaton = self._teacher.automaton_of([self._embedded(pair)], both, runtime)
        cells = run_automaton(both, automaton, all_pairs(2), THRESHOLD, runtime)[0].cells(0)
        sure = cells[cells["value"] > _SURE]
        if len(sure) < np.clip(_SURE_SHARE * both.lengths.min(), *_SURE_COUNTS):
            return None
        if np.mean(both[0][sure["row"]] == both[1][sure["column"]]) > _MOST_IDENTICAL:
            return None
        merge = best_merge(cells, len(both[0]), len(both[1]), runtime)
        codes, is_core = np.full((2, merge.width), GAP, np.int8), np.zeros((2, merge.width), bool)
        codes[0, merge.first], codes[1, merge.second] = both[0], both[1]
        is_core[0, merge.first[sure["row"]]] = is_core[1, merge.second[sure["column"]]] = True
        is_core &= is_core.all(axis=0)
        return Reference(codes, is_core, group=str(pair[0]))
