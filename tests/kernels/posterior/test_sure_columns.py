"""Sure columns against their definition, and forward-backward between their runs."""

import numpy as np
import pytest

from colinea import _core
from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.evidence.base import Evidence
from colinea.evidence.context import shipped_context
from colinea.stages.posteriors import Tiling, all_pairs, fill_posteriors
from oracles.automaton import Pair, by_recurrence
from oracles.sparse import dense, sparse
from simulate import family


def posteriors_of(lengths, matrices):
    cells = [sparse(np.array(matrix)) for matrix in matrices]
    starts, bounds = np.cumsum([0, *lengths]), np.cumsum([0, *map(len, cells)])
    return _core.unpack_posteriors(starts, all_pairs(len(lengths)), bounds, np.concatenate(cells))


@pytest.mark.parametrize(
    ("joinings", "expected"),
    [
        ([], [0, 1, 2, 3, 4, 5]),
        ([(1, [0], 0.9), (2, [2], 0.9)], [0, 1, 0, 1, 0, 1]),
        ([(1, [0], 0.96), (2, [2], 0.9)], [0, 1, 0, 3, 0, 3]),
        ([(1, [2], 0.9), (0, [0], 0.9)], [4, 5, 4, 5, 4, 5]),
        # The second pair gives the last residue another column than the first does.
        ([(1, [0], 0.9), (2, [2, 1], 0.7)], [0, 1, 0, 1, 0, 5]),
    ],
)
def test_a_residue_takes_the_column_that_all_its_pairs_are_sure_of(joinings, expected):
    matrices = [[1, 0], [0, 0.95]], [[0.6, 0.4], [0, 0]], [[1, 0], [0, 1]]
    assert _core.sure_columns(posteriors_of([2, 2, 2], matrices), joinings).tolist() == expected


def test_a_sequence_cannot_join_by_a_pair_of_others():
    with pytest.raises(ValueError, match="its own pairs"):
        _core.sure_columns(posteriors_of([1, 1, 1], [[[1]]] * 3), [(2, [0], 0.9)])


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("side", [0, 24])
def test_the_result_is_the_posterior_given_the_runs(runtime, seed, side):
    length, loose, shortest = 120, seed % 3, 2 + seed % 2
    sequences = Family.of_text(PROTEIN, family(2, length, seed, change=0.15, indel=0))
    automaton = Evidence((shipped_context("protein"),), jump=0.02).automaton(sequences)
    generator, columns = np.random.default_rng(seed), np.arange(2 * length, dtype=np.int32)
    pair = Pair.of(sequences, automaton)
    # Runs at both ends, on other diagonals, and too short to count.
    for start, shift in (0, 0), (12, 0), (84, seed % 3), (length - 9, 0):
        size = 9 if start + 9 == length else generator.integers(1, 10)
        rows = start + np.arange(size)
        columns[length + rows + shift] = rows
        if size >= 2 * loose + shortest:
            rows = rows[loose : size - loose]
            pair.odds[rows, rows + shift] *= 2.0**80
    guide = np.tile(np.arange(length, dtype=np.int32), 2) if side else None
    found = _core.empty_posteriors(sequences.starts, all_pairs(2))
    tiling = Tiling(guide, side, columns, loose, shortest)
    fill_posteriors(found, np.array([0]), sequences, automaton, 1e-4, runtime, tiling)
    expected, tolerance = by_recurrence(pair)[0], 0.15 if side else 1e-3
    np.testing.assert_allclose(dense(found.cells(0), expected.shape), expected, atol=tolerance)


def test_match_counts_follow_their_definition(runtime):
    matrix = [[0.9, 0.1, 0], [0, 0.85, 0], [0, 0.05, 0.95], [0, 0, 0]]
    codes = np.uint8([0, 1, 20, 3, 0, 2, 20])
    posteriors = posteriors_of([4, 3], [matrix])
    counts = _core.count_matches(runtime.native, posteriors, np.array([0]), codes, 20, 0.8)
    np.testing.assert_allclose(counts, [[2, 1, 2.7]], rtol=1e-6)
