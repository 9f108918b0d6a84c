from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from Bio.Align import PairwiseAligner, substitution_matrices

from colinea.models.scoring import load_scoring
from colinea.stages.pairwise import align_pair, score_all_pairs
from oracles.gotoh import best_score, path_score, sequence_costs
from oracles.paths import all_paths
from simulate import family, mutate, random_sequence

BLOSUM62 = substitution_matrices.load("BLOSUM62")
MODES = ["global", "semi-global", "local"]
# The last two need 32 and 64 bits.
GAP_COSTS = [(11, 1), (4, 4), (0, 0), (10, 0.5), (19.814, 1.396), (11.000001, 1.000003)]


def biopython(mode, gap_open, gap_extend):
    aligner = PairwiseAligner(substitution_matrix=BLOSUM62)
    aligner.mode = "local" if mode == "local" else "global"
    aligner.open_gap_score, aligner.extend_gap_score = -gap_open, -gap_extend
    if mode == "semi-global":
        aligner.end_gap_score = 0
    return aligner


def assert_optimal(x, y, mode, gaps, runtime, **limit):
    scoring = load_scoring(BLOSUM62, *gaps)
    result = align_pair(x.encode(), y.encode(), scoring, mode, runtime, **limit)
    assert result.score == pytest.approx(biopython(mode, *gaps).score(x, y), abs=1e-6)
    parts = [s[slice(*span)] for s, span in zip((x, y), result.spans, strict=True)]
    assert [row.replace("-", "") for row in result.rows] == parts
    assert mode == "local" or parts == [x, y]
    costs = sequence_costs(*parts, BLOSUM62, *gaps, free_ends=mode == "semi-global")
    assert path_score(result.path, *costs) == pytest.approx(result.score, abs=1e-6)


def awkward_pairs():
    for seed, length in enumerate([1, 2, 7, 8, 9, 15, 16, 17, 31, 32, 33, 64, 65, 100]):
        y = random_sequence(length, seed)
        yield mutate(y, seed, indel=0.15) + "W", y
        yield y[: length // 3 + 1] + y[2 * length // 3 :], y
        yield y, y[: length // 3 + 1] + y[2 * length // 3 :]
        yield random_sequence(23, -seed), y
    yield "W" * 20, "D" * 30
    yield "GPP" * 20, "GPP" * 13


@pytest.mark.parametrize("free_ends", [False, True])
def test_oracle_agrees_with_enumeration_and_biopython(free_ends):
    for rows, columns in product([1, 3, 5], repeat=2):
        x, y = random_sequence(rows, rows, "AWC"), random_sequence(columns, -columns, "AWC")
        costs = sequence_costs(x, y, BLOSUM62, 3, 1, free_ends)
        best = max(path_score(path, *costs) for path in all_paths(rows, columns))
        assert best_score(rows, columns, *costs) == best
        assert biopython("semi-global" if free_ends else "global", 3, 1).score(x, y) == best


@pytest.mark.parametrize("gaps", GAP_COSTS)
@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("most_stored_cells", [10**6, 30], ids=["whole", "linear space"])
def test_traceback_is_optimal(runtime, mode, gaps, most_stored_cells):
    for x, y in awkward_pairs():
        assert_optimal(x, y, mode, gaps, runtime, most_stored_cells=most_stored_cells)


@pytest.mark.parametrize("mode", MODES)
def test_long_pairs_widen_instead_of_overflowing(runtime, mode):
    core, overhang = random_sequence(200, 1), random_sequence(3000, 2)
    runtime = replace(runtime, threads=2)
    assert_optimal("W" * 3100, "W" * 3050, mode, (11, 1), runtime)
    assert_optimal(overhang + core, mutate(core), mode, (30, 12), runtime)
    assert_optimal(mutate(core), core + overhang, mode, (11, 1), runtime)


@pytest.mark.parametrize("gaps", GAP_COSTS)
@pytest.mark.parametrize("mode", MODES)
def test_scores_of_all_pairs(runtime, mode, gaps):
    sequences = [s[: 1 + 2 * k] for k, s in enumerate(family(35, 70))] + ["W" * 9, "D" * 40]
    scores = score_all_pairs(
        [s.encode() for s in sequences], load_scoring(BLOSUM62, *gaps), mode, runtime
    )
    aligner = biopython(mode, *gaps)
    np.testing.assert_allclose(
        scores, [[aligner.score(x, y) for y in sequences] for x in sequences], atol=1e-6
    )


@pytest.mark.parametrize("mode", MODES)
def test_scores_of_long_sequences_in_full_vectors(runtime, mode):
    lengths = np.array([*range(2970, 2984), 4200])
    scoring = load_scoring("BLOSUM62", 11, 1)
    scores = score_all_pairs(
        [b"W" * n for n in lengths], scoring, mode, replace(runtime, threads=2)
    )
    gap = np.abs(np.subtract.outer(lengths, lengths))
    charged = np.where(gap > 0, 10 + gap, 0) * (mode == "global")
    assert (scores == 11 * np.minimum.outer(lengths, lengths) - charged).all()


@pytest.mark.parametrize(("mode", "score"), [("global", -13), ("semi-global", 0), ("local", 0)])
def test_an_empty_sequence(runtime, mode, score):
    scoring = load_scoring("BLOSUM62", 11, 1)
    assert align_pair(b"", b"ACD", scoring, mode, runtime).score == score
    assert align_pair(b"ACD", b"", scoring, mode, runtime).score == score
    scores = score_all_pairs([b"", b"ACD"] * 20, scoring, mode, runtime)
    assert (scores == np.tile([[0, score], [score, 19]], (20, 20))).all()
