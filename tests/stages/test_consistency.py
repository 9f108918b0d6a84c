from dataclasses import replace

import numpy as np
import pytest

from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.models.published import PairHmm, PartitionFunction
from colinea.stages.consistency import ConsistencyAligner, relax
from colinea.stages.posteriors import THRESHOLD, blend, compute_posteriors
from colinea.stages.similarity import expected_accuracy
from oracles.sparse import best_chain_sum, dense, family_matrix
from simulate import family

FAMILY = Family.of_text(PROTEIN, family(5, 40, change=0.6, indel=0.1))
POSTERIORS = compute_posteriors(FAMILY, PairHmm(), Runtime())
MATRIX = family_matrix(FAMILY, POSTERIORS)
WEIGHTS = np.array([0.1, 0.3, 0.15, 0.25, 0.2])
RELAXED = MATRIX @ np.diag(np.repeat(WEIGHTS, FAMILY.lengths)) @ MATRIX


def residues(sequence):
    return slice(*FAMILY.starts[sequence : sequence + 2])


def test_an_explicit_round_is_a_matrix_product(runtime):
    relaxed = relax(FAMILY, POSTERIORS, WEIGHTS, runtime)
    for k, (x, y) in enumerate(relaxed.pairs):
        expected = RELAXED[residues(x), residues(y)]
        found = dense(relaxed.cells(k), expected.shape)
        np.testing.assert_allclose(found, expected * (expected > THRESHOLD), atol=1e-5)


def test_support_is_the_mean_of_the_relaxed_posteriors(runtime):
    aligner = ConsistencyAligner(FAMILY, POSTERIORS, WEIGHTS, runtime, threshold=0)
    generator = np.random.default_rng(0)
    profiles, memberships = [], []
    for members in np.array([0, 2, 3]), np.array([4, 1]):
        rows = [np.sort(generator.choice(60, n, replace=False)) for n in FAMILY.lengths[members]]
        profiles.append(aligner.profile_of(members, Layout.of_rows(list(map(np.int32, rows)), 60)))
        memberships.append(np.zeros((60, len(MATRIX))))
        for member, row in zip(members, rows, strict=True):
            share = WEIGHTS[member] / WEIGHTS[members].sum()
            memberships[-1][row, residues(member)] = share * np.eye(len(row))
    expected = memberships[0] @ RELAXED @ memberships[1].T
    np.testing.assert_allclose(dense(aligner.support(*profiles), (60, 60)), expected, atol=1e-5)


def test_threads_and_targets_give_the_same_bits(runtime):
    sequences = Family.of_text(PROTEIN, family(30, 300, change=0.7))
    posteriors = compute_posteriors(sequences, PairHmm(), Runtime())

    def support(runtime):
        aligner = ConsistencyAligner(sequences, posteriors, np.full(30, 1 / 30), runtime)
        rows = [np.arange(n, dtype=np.int32) for n in sequences.lengths]
        layout = Layout.of_rows(rows, int(sequences.lengths.max()))
        halves = np.arange(15), np.arange(15, 30)
        return aligner.support(*(aligner.profile_of(half, layout.take(half)) for half in halves))

    assert (
        support(replace(runtime, threads=4)).tobytes()
        == support(Runtime(simd="baseline")).tobytes()
    )


def test_blend_is_the_root_mean_square():
    other = compute_posteriors(FAMILY, PartitionFunction(), Runtime())
    expected = np.sqrt((MATRIX**2 + family_matrix(FAMILY, other) ** 2) / 2)
    found = family_matrix(FAMILY, blend(POSTERIORS, other, Runtime()))
    np.testing.assert_allclose(found, expected * (expected > THRESHOLD), atol=1e-6)


def test_expected_accuracy_is_the_best_chain_over_the_shorter_length(runtime):
    for (x, y), found in np.ndenumerate(expected_accuracy(FAMILY, POSTERIORS, runtime)):
        block = MATRIX[residues(x), residues(y)]
        assert found == pytest.approx(best_chain_sum(block) / min(block.shape), abs=1e-5)
