"""The automata against the models as their papers define them, by listing every state path."""

import math
from itertools import groupby, pairwise, product

import numpy as np
import pytest

from colinea.data.alphabets import NUCLEOTIDE, PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.models.published import PairHmm, PartitionFunction
from colinea.stages.posteriors import compute_posteriors
from oracles.paths import BOTH, ONLY_X, ONLY_Y, all_paths
from oracles.sparse import dense

X, Y = "CAACA", "ACC"


def posteriors_by_enumeration(weigh_gaps, odds):
    through, total = np.zeros((len(X), len(Y))), 0
    for path in all_paths(len(X), len(Y)):
        runs = [(step, len(list(run))) for step, run in groupby(path)]
        if any(BOTH not in (a, b) for (a, _), (b, _) in pairwise(runs)):
            continue
        steps = np.array(path)
        cells = [np.cumsum(steps != gap)[steps == BOTH] - 1 for gap in (ONLY_Y, ONLY_X)]
        weight = weigh_gaps(runs) * math.prod(
            odds[X[i] + Y[j]] for i, j in zip(*cells, strict=True)
        )
        through[*cells] += weight
        total += weight
    return through / total


def posteriors_of(model):
    found = compute_posteriors(Family.of_text(PROTEIN, [X, Y]), model, Runtime(), threshold=0)
    return dense(found.cells(0), (len(X), len(Y)))


def test_pair_hmm_is_the_five_state_model():
    model = PairHmm()
    start = {"M": 1 - 2 * sum(model.start), **dict(enumerate(model.start))}

    def transition(a, b):
        if a == "M":
            return 1 - 2 * sum(model.open) if b == "M" else model.open[b]
        return 1 - model.extend[a] if b == "M" else model.extend[a]

    def weigh_gaps(runs):
        total = 0
        for choice in product(*(["M"] if step == BOTH else [0, 1] for step, _ in runs)):
            states = [s for s, (_, length) in zip(choice, runs, strict=True) for _ in range(length)]
            inner = math.prod(transition(a, b) for a, b in pairwise(states))
            total += start[states[0]] * inner * start[states[-1]]
        return total

    a, c, mixed = 0.07831005, 0.02189704, 0.00145515
    odds = {
        "AA": 0.02373072 / a / a,
        "CC": 0.0101347 / c / c,
        "AC": mixed / a / c,
        "CA": mixed / a / c,
    }
    np.testing.assert_allclose(
        posteriors_of(model), posteriors_by_enumeration(weigh_gaps, odds), atol=1e-5
    )


def test_partition_function_has_free_end_gaps():
    def weigh_gaps(runs):
        return math.exp(-sum(22 + length - 1 for step, length in runs[1:-1] if step != BOTH) / 5)

    scores = {"AA": 4.6, "CC": 13.5, "AC": 0.3, "CA": 0.3}
    expected = posteriors_by_enumeration(
        weigh_gaps, {k: math.exp(s / 5) for k, s in scores.items()}
    )
    np.testing.assert_allclose(posteriors_of(PartitionFunction()), expected, atol=1e-5)


def test_an_ambiguous_base_has_the_mean_odds_of_its_meanings():
    odds = PartitionFunction().automaton(Family.of_text(NUCLEOTIDE, ["A"])).odds
    a, g, r, n = NUCLEOTIDE.encode(b"AGRN")
    assert odds[a, r] == pytest.approx((odds[a, a] + odds[a, g]) / 2)
    assert odds[a, n] == 1
