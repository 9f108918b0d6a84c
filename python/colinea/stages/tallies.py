"""Pair statistics: the scores and counts of many pairwise alignments.

Each scoring is indexed by the family's codes, as `matrix_for` gives. End gaps are free unless said.
"""

import random
from typing import NamedTuple

import numpy as np

from colinea import _core
from colinea.data.arrays import Doubles, Indices
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.models.scoring import Scoring
from colinea.stages.pairwise import MOST_STORED_CELLS
from colinea.stages.posteriors import Posteriors, all_pairs

_FREE_ENDS = _core.Mode.SEMI_GLOBAL


class Tallies(NamedTuple):
    """Square tables."""

    scores: Doubles
    matches: Doubles  # columns with a residue of each sequence
    identities: Doubles  # those with the same residue


def tally_optimal(family: Family, scoring: Scoring, runtime: Runtime) -> Tallies:
    """Scores and counts each pair's best alignment. The diagonal has the lengths, and no score."""
    pairs = all_pairs(len(family))
    tallies = _core.tally_optimal(
        runtime.native_for("similarity"),
        scoring.native,
        _FREE_ENDS,
        family.codes,
        family.starts,
        pairs,
        MOST_STORED_CELLS,
    )
    tables = np.multiply.outer([0.0, 1.0, 1.0], np.diag(family.lengths))
    xs, ys = pairs.T
    tables[:, xs, ys] = tables[:, ys, xs] = tallies.T
    return Tallies(tables[0] / scoring.scale, tables[1], tables[2])


def weighted_pair_scores(
    family: Family,
    scoring: Scoring,
    weights: Doubles,
    runtime: Runtime,
    layout: Layout,
    pairs: Indices,
) -> Doubles:
    """The terms of the weighted sum of pairs: each pair's score, times its two weights."""
    tallies = _core.tally_rows(
        runtime.native,
        scoring.native,
        _FREE_ENDS,
        family.codes,
        family.starts,
        pairs,
        layout.columns,
    )
    scores: Doubles = tallies[:, 0] * weights[pairs[:, 0]] * weights[pairs[:, 1]] / scoring.scale
    return scores


def summed_chain_scores(
    family: Family, scoring: Scoring, posteriors: Posteriors, runtime: Runtime
) -> float:
    """The summed score of each pair's alignment of maximum expected accuracy, end gaps charged."""
    tallies = _core.tally_chains(
        runtime.native, scoring.native, _core.Mode.GLOBAL, family.codes, family.starts, posteriors
    )
    return float(tallies[:, 0].sum() / scoring.scale)


def z_scores(
    family: Family, scoring: Scoring, shuffles: int, seed: int, runtime: Runtime
) -> Doubles:
    """By how many standard deviations each pair's score beats those with its later one shuffled."""
    generator = random.Random(seed)
    table = np.zeros((len(family), len(family)))
    for y in range(1, len(family)):
        codes = family[y]
        # A random number above each code sorts it to a random place.
        keys = np.frombuffer(generator.randbytes(4 * shuffles * len(codes)), "<u4")
        shuffled = np.sort(keys.reshape(shuffles, -1) << 8 | codes).astype(np.uint8)
        scores = _core.cross_scores(
            runtime.native,
            scoring.native,
            _FREE_ENDS,
            family.codes[: family.starts[y]],
            family.starts[: y + 1],
            np.append(codes, shuffled),
            np.arange(shuffles + 2) * len(codes),
        )
        real, chance = scores[:, 0], scores[:, 1:]
        # Shuffling a run of one letter changes nothing; any true spread is above this.
        spread = np.maximum(chance.std(axis=1, ddof=1), 1 / shuffles)
        table[y, :y] = table[:y, y] = (real - chance.mean(axis=1)) / spread
        runtime.report("shuffling", y * y, (len(family) - 1) ** 2)
    return table
