"""Priors against their definitions, and their effect on forward-backward."""

import numpy as np
import pytest

from colinea import _core
from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.evidence.base import Evidence
from colinea.evidence.contacts import Contacts
from colinea.evidence.context import shipped_context
from colinea.stages.posteriors import Tiling, all_pairs, fill_posteriors
from oracles.automaton import Pair, by_recurrence
from simulate import family

PAIR = all_pairs(2)


def dense(matrices, shape, empty=0.0):
    matrix, cells = np.full(shape, empty), matrices.cells(0)
    matrix[cells["row"], cells["column"]] = cells["value"]
    return matrix


def sparse(matrix, starts):
    cells = np.empty(np.count_nonzero(matrix), _core.CELL)
    (cells["row"], cells["column"]), cells["value"] = np.nonzero(matrix), matrix[matrix != 0]
    return _core.unpack_posteriors(starts, PAIR, np.array([0, len(cells)]), cells)


def test_shared_columns_are_marked(runtime):
    marked = _core.empty_posteriors(np.array([0, 4, 8]), PAIR)
    _core.mark_shared_columns(runtime.native, np.int32([0, -1, 3, 5, -1, 0, 4, 5]), 7, marked)
    assert marked.cells(0).tolist() == [(0, 1, 7), (3, 3, 7)]


@pytest.mark.parametrize("seed", range(10))
def test_contact_odds_follow_their_definition(runtime, seed):
    generator, starts = np.random.default_rng(seed), np.array([0, 9, 21])
    ends = np.vstack([generator.integers(0, 9, (30, 2)), generator.integers(9, 21, (40, 2))])
    contacts = Contacts(*ends.T, 2 * generator.random(70), 2 * generator.random(70))
    current = generator.random((9, 12)) * (generator.random((9, 12)) < 0.3)
    bits, listed = np.zeros((9, 12)), list(zip(*contacts, strict=True))
    for i, near_i, a, one in listed[:30]:
        for j, near_j, b, other in listed[30:]:
            fit = max(0, 1 - (one - other) ** 2) ** 2
            bits[i, j - 9] += current[near_i, near_j - 9] * a * b * fit
    whole, part = np.divmod(bits.clip(0, 3), 1)
    priors = _core.empty_posteriors(starts, PAIR)
    _core.add_contact_odds(
        runtime.native, *contacts.native(starts), sparse(current, starts), 0.2, 3, priors
    )
    expected = np.where(bits > 0.2, 2**whole * (1 + part), 0)
    np.testing.assert_allclose(dense(priors, (9, 12)), expected, rtol=1e-5)


def test_a_contact_outside_its_sequence_is_refused(runtime):
    starts = np.array([0, 2, 4])
    offsets, listed = Contacts(*np.array([[0], [1]]), *np.ones((2, 1))).native(starts)
    listed["other"] = 2
    current, priors = (_core.empty_posteriors(starts, PAIR) for _ in range(2))
    with pytest.raises(ValueError, match="its own sequence"):
        _core.add_contact_odds(runtime.native, offsets, listed, current, 0, 3, priors)


@pytest.mark.parametrize("side", [0, 48])
def test_priors_multiply_the_odds_of_their_matches_on_tiles_too(runtime, side):
    sequences = Family.of_text(PROTEIN, family(2, 130, change=0.4, indel=0))
    automaton = Evidence((shipped_context("protein"),)).automaton(sequences)
    factors = np.zeros((130, 130))
    factors[[20, 70, 71, 110], [22, 68, 69, 111]] = 2**20
    pair = Pair.of(sequences, automaton)
    pair.odds[factors > 0] *= 2**20
    tiling = Tiling(np.tile(np.arange(130, dtype=np.int32), 2), side) if side else None
    found, priors = (
        _core.empty_posteriors(sequences.starts, PAIR),
        sparse(factors, sequences.starts),
    )
    fill_posteriors(found, np.array([0]), sequences, automaton, 1e-4, runtime, tiling, priors)
    tolerance = 0.05 if side else 1e-3
    np.testing.assert_allclose(dense(found, (130, 130)), by_recurrence(pair)[0], atol=tolerance)
