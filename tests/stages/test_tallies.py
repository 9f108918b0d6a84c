import numpy as np
import pytest

import colinea
from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.models.published import PairHmm
from colinea.models.scoring import Scoring, matrix_for
from colinea.stages.posteriors import all_pairs, compute_posteriors
from colinea.stages.tallies import (
    summed_chain_scores,
    tally_optimal,
    weighted_pair_scores,
    z_scores,
)
from simulate import family, random_sequence

SCORING = Scoring(matrix_for(PROTEIN, "BLOSUM62", None), 11, 1)


@pytest.mark.parametrize("most_cells", [10**6, 200])
def test_optimal_tallies_are_those_of_the_pairwise_alignment(runtime, most_cells, monkeypatch):
    monkeypatch.setattr("colinea.stages.tallies.MOST_STORED_CELLS", most_cells)
    sequences = family(3, 50, change=0.1)
    tallies = tally_optimal(Family.of_text(PROTEIN, sequences), SCORING, runtime)
    for x, y in all_pairs(3):
        pair = colinea.pairwise(sequences[x], sequences[y], mode="semi-global")
        assert [table[x, y] for table in tallies] == [
            pair.score,
            pair.path.count(0),
            sum(a == b for a, b in zip(*pair.rows, strict=True)),
        ]


def test_the_weighted_sum_of_pairs_has_affine_gaps_and_free_ends():
    rows = ["AW--C-HK", "-WDDC-H-", "AW--CEHK"]
    sequences = Family.of_text(PROTEIN, [row.replace("-", "") for row in rows])
    layout, weights = colinea.read_alignment(rows).layout, np.array([1.0, 2, 3])
    scores = weighted_pair_scores(sequences, SCORING, weights, Runtime(), layout, all_pairs(3))
    core = 11 + 9 + 8
    assert scores.tolist() == [2 * (core - 12), 3 * (4 + core + 5 - 11), 6 * (core - 12 - 11)]


def test_chain_scores_charge_end_gaps():
    pair = Family.of_text(PROTEIN, ["WCHYFWCHYFGG", "WCHYFPWCHYF"])
    posteriors = compute_posteriors(pair, PairHmm(), Runtime())
    matches = 2 * (11 + 9 + 8 + 7 + 6)
    assert summed_chain_scores(pair, SCORING, posteriors, Runtime()) == matches - 11 - 12


def test_z_scores_tell_relatives_from_strangers(runtime):
    sequences = Family.of_text(PROTEIN, [*family(2, 80), random_sequence(80), "A" * 30])
    scoring = Scoring(SCORING.matrix.non_negative(), 10, 0)
    table = z_scores(sequences, scoring, 100, 0, runtime)
    assert table[0, 1] > 10
    assert (abs(table[2, :2]) < 3).all()
    assert (table[3] == 0).all()  # no shuffle changes it
    assert (table == z_scores(sequences, scoring, 100, 0, Runtime(3))).all()
    assert (table != z_scores(sequences, scoring, 100, 1, runtime)).any()
