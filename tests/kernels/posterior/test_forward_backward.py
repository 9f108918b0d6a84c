import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from colinea import _core
from colinea.data.alphabets import NUCLEOTIDE, PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.evidence.base import Evidence
from colinea.evidence.context import shipped_context
from colinea.models.automaton import X_UNITS, Y_UNITS, Automaton, Features
from colinea.models.published import PairHmm, PartitionFunction
from colinea.stages.posteriors import all_pairs, compute_posteriors, run_automaton
from oracles.automaton import Pair, by_enumeration, by_recurrence
from oracles.sparse import dense
from simulate import BASES, family, mutate, random_sequence


def random_automaton(sequences, local, seed):
    generator = np.random.default_rng(seed)
    letters = len(sequences.alphabet.letters)
    odds = np.exp(generator.normal(size=(letters, letters)) + 2 * np.eye(letters))
    weights = generator.uniform(0.01, 1, (len(sequences.codes), 4)) * [0.2, 0.02, 1, 1]
    return Automaton(
        np.float32(odds), np.float32(weights), (0.4, 0.9), local, seed % 2, 1 + seed % 3
    )


def random_features(sequences, local, seed):
    x, y = np.float32(np.random.default_rng(seed).normal(0, 0.8, (2, len(sequences.codes), 6)))
    return replace(random_automaton(sequences, local, seed), odds=Features.of_bits(x, y))


def assert_matches(expected, sequences, automaton, runtime, threshold=1e-4):
    posteriors, log_totals = run_automaton(sequences, automaton, all_pairs(2), threshold, runtime)
    found = dense(posteriors.cells(0), sequences.lengths)
    assert np.abs(found - expected[0]).max() < threshold + 1e-3
    assert log_totals[0] == pytest.approx(expected[1], abs=2e-3)
    assert (np.diff(posteriors.cells(0)["row"].astype(int)) >= 0).all()


@pytest.mark.parametrize("local", [False, True])
@pytest.mark.parametrize("lengths", [(1, 1), (1, 4), (3, 2), (5, 5), (6, 4)])
def test_oracle_agrees_with_enumeration(lengths, local):
    sequences = Family.of_text(PROTEIN, [random_sequence(n, n) for n in lengths])
    pair = Pair.of(sequences, random_automaton(sequences, local, sum(lengths)))
    for found, expected in zip(by_recurrence(pair), by_enumeration(pair), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-10)


@pytest.mark.parametrize("local", [False, True])
@pytest.mark.parametrize("make", [random_automaton, random_features])
def test_lengths_around_the_vector_width(runtime, local, make):
    for seed, columns in enumerate([1, 2, 3, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65, 130]):
        y = random_sequence(columns, seed)
        for x in (y[:1], mutate(y, seed) + "A", random_sequence(40, -seed)):
            sequences = Family.of_text(PROTEIN, [x, y])
            automaton = make(sequences, local, seed)
            assert_matches(
                by_recurrence(Pair.of(sequences, automaton)), sequences, automaton, runtime
            )


CORE, OTHER = random_sequence(150, 1), random_sequence(3000, 2)
HARD_PAIRS = {
    "overhang before x": (OTHER + CORE, mutate(CORE)),
    "overhang after y": (mutate(CORE), CORE + OTHER),
    "overhang before y": (mutate(CORE), OTHER + CORE),
    "insertion in y": (OTHER[:600], OTHER[:300] + OTHER[2000:2700] + OTHER[300:600]),
    "insertion in x": (OTHER[:300] + OTHER[2000:2700] + OTHER[300:600], OTHER[:600]),
    "identical": (OTHER[:1200], OTHER[:1200]),
    "the later repeat is better": (mutate(OTHER[:400], change=0.1) + OTHER[:400], OTHER[:400]),
    "equal repeats": (OTHER[:900] * 2, OTHER[:900]),
    "swapped halves": (OTHER[:500], OTHER[200:500] + OTHER[:200]),
    "tandem repeats": ("GPP" * 150, "GPP" * 110),
    "one letter": ("W" * 500, "W" * 300),
    "nothing in common": ("W" * 400, "D" * 400),
}


MODELS = {
    "hmm": PairHmm(),
    "partition": PartitionFunction(),
    "trained": Evidence((shipped_context("protein"),)),
}


@cache
def hard_case(name, model):
    sequences = Family.of_text(PROTEIN, HARD_PAIRS[name])
    automaton = MODELS[model].automaton(sequences)
    return by_recurrence(Pair.of(sequences, automaton)), sequences, automaton


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("name", HARD_PAIRS)
def test_pairs_beyond_the_range_of_single_precision(runtime, name, model):
    assert_matches(*hard_case(name, model), runtime)


def test_a_local_path_may_start_far_behind(runtime):
    sequences = Family.of_text(PROTEIN, HARD_PAIRS["swapped halves"])
    automaton = replace(PartitionFunction(temperature=3).automaton(sequences), local=True)
    assert_matches(by_recurrence(Pair.of(sequences, automaton)), sequences, automaton, runtime)


@pytest.mark.parametrize(
    "sequences",
    [
        Family.of_text(PROTEIN, [*family(7, 140), *HARD_PAIRS["swapped halves"]]),
        Family.of_text(NUCLEOTIDE, family(5, 200, letters=BASES)),
    ],
)
def test_a_pair_gives_the_same_bits_in_any_batch_and_on_any_target(runtime, sequences):
    together = compute_posteriors(sequences, PairHmm(), replace(runtime, threads=3))
    for k, pair in enumerate(together.pairs):
        alone = compute_posteriors(sequences, PairHmm(), Runtime(simd="baseline"), pair[None])
        assert alone.cells(0).tobytes() == together.cells(k).tobytes()


def counts_of(sequences, automaton, runtime, partners=(), reward=1):
    partners = np.int32([*partners, *[-1] * (len(sequences.codes) - len(partners))])
    return _core.expected_counts(runtime.native, sequences.starts, automaton, 0, partners, reward)


@pytest.mark.parametrize("local", [False, True])
def test_expected_counts_are_the_gradient_of_the_log_total(runtime, local):
    sequences = Family.of_text(PROTEIN, [random_sequence(7), random_sequence(9)])
    automaton = random_features(sequences, local, 0)
    pair, step = Pair.of(sequences, automaton), 1e-6
    posteriors, log_total = by_recurrence(pair)
    _, uses, extensions, matched = counts_of(sequences, automaton, runtime)

    def slope(**changes):
        return (by_recurrence(pair._replace(**changes))[1] - log_total) / step

    for place in np.ndindex(uses.shape):
        weights = np.vstack([pair.x, pair.y])
        weights[place] *= 1 + step
        assert uses[place] == pytest.approx(slope(x=weights[:7], y=weights[7:]), abs=1e-4)
    for factors, count in zip(1 + step * np.eye(2), extensions, strict=True):
        assert count == pytest.approx(slope(extend=factors * pair.extend), abs=1e-4)
    x, y = automaton.odds.x[:7] / X_UNITS, automaton.odds.y[7:] / Y_UNITS
    np.testing.assert_allclose(matched[:7] / Y_UNITS, posteriors @ y, atol=1e-4)
    np.testing.assert_allclose(matched[7:] / X_UNITS, posteriors.T @ x, atol=1e-4)


def test_a_reward_multiplies_the_odds_of_partners(runtime):
    sequences = Family.of_text(PROTEIN, [random_sequence(12), random_sequence(40)])
    automaton = random_features(sequences, True, 0)
    pair = Pair.of(sequences, automaton)
    pair.odds[[1, 9], [3, 33]] *= 500
    found = counts_of(sequences, automaton, runtime, [-1, 3, *[-1] * 7, 33], 500)[0][0]
    assert found == pytest.approx(by_recurrence(pair)[1], abs=1e-4)


def test_features_too_long_for_the_kernel_are_shortened(runtime):
    sequences = Family.of_text(PROTEIN, ["ACD", "ACD"])
    huge = np.full((6, 8), 50, np.float32)
    automaton = replace(random_automaton(sequences, True, 0), odds=Features.of_bits(huge, huge))
    assert_matches(by_recurrence(Pair.of(sequences, automaton)), sequences, automaton, runtime)


def test_denormals_survive_in_the_host(runtime):
    compute_posteriors(Family.of_text(PROTEIN, family(3)), PairHmm(), runtime)
    assert math.ldexp(1, -1070) * 2 > 0


def test_faulty_arrays_are_refused():
    sequences = Family.of_text(PROTEIN, family(2))
    automaton = PairHmm().automaton(sequences)

    def run(sequences=sequences, pairs=((0, 1),), **changes):
        run_automaton(sequences, replace(automaton, **changes), np.array(pairs), 0.01, Runtime())

    with pytest.raises(ValueError, match="outside the alphabet"):
        run(replace(sequences, codes=sequences.codes + 100))
    with pytest.raises(ValueError, match="missing sequence"):
        run(pairs=[(0, 2)])
    with pytest.raises(ValueError, match="four values"):
        run(weights=automaton.weights[1:])
    with pytest.raises(TypeError):
        run(weights=automaton.weights.astype(float))
    with pytest.raises(ValueError, match="lacks"):
        _core.Runtime(1, "altivec", None)
