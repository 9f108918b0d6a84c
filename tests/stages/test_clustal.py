import pickle

import numpy as np
import pytest

import colinea
from colinea import _core
from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.models.published import PairHmm
from colinea.models.series import length_factor, level_for, residue_gap_tables
from colinea.stages.agreement import agreements
from colinea.stages.clustal import extend_library
from colinea.stages.groups import Group, PosteriorAligner
from colinea.stages.posteriors import compute_posteriors
from oracles.sparse import dense, family_matrix
from simulate import family, true_alignment


def family_and_layout(rows):
    sequences = Family.of_text(PROTEIN, [row.replace("-", "") for row in rows])
    return sequences, colinea.read_alignment(rows).layout.without_empty_columns()


def native_group(rows, weights=None):
    sequences, layout = family_and_layout(rows)
    weights = np.array(weights or [1] * len(rows), np.float64)
    members = np.arange(len(rows))
    return sequences.codes, sequences.starts, weights, members, layout.columns, layout.width


def gap_factors(*rows):
    return _core.gap_factors(native_group(rows), *residue_gap_tables(PROTEIN))


def test_column_means_are_weighted_and_count_a_gap_as_nothing():
    table = np.arange(48, dtype=np.float32).reshape(24, 2)
    means = _core.column_means(native_group(["RN", "D-"], [3, 1]), table)
    assert means.tolist() == [[3, 4], [3, 3.75]]


def test_gaps_are_cheap_in_gaps_and_dear_near_them():
    opening, extension = gap_factors(
        "FFFFFFFFFFFFF", "FFFFFF-FFFFFF", "FFFFFF-FFFFF-", "-" + "F" * 12
    )
    assert opening.tolist() == [0, 1, 1, 2, 2.5, 3, 3.5, 0.5, 3.5, 3, 2.5, 2, 1, 0]
    assert extension.tolist() == [0, *[1] * 6, 0.5, *[1] * 5, 0]


def test_gaps_are_cheap_in_hydrophilic_runs_and_after_some_residues():
    opening, _ = gap_factors("WDEKRLDEKLA", "YLLLLLDEKGA")
    expected = [0, 0.915, *[0.5] * 4, 1.01, *[0.5] * 4, 0]
    assert opening == pytest.approx(expected)
    assert gap_factors("DEKL")[0] == pytest.approx([0, 0.76, 1.11, 0.76, 0])


def test_the_series_follow_identity_and_length():
    assert level_for("gonnet", 0.36, 50) == ("GONNET80", 0.1875)
    assert [level_for("gonnet", 0.3, n).matrix for n in (99, 100)] == ["GONNET250", "GONNET120"]
    assert [level_for("gonnet", -1, n).matrix for n in (99, 100)] == ["GONNET350", "GONNET160"]
    assert level_for("blosum", 0.35, 50) == ("BLOSUM45", 0.5)
    assert [length_factor(100, n) for n in (100, 1000)] == pytest.approx([2, 2 / 0.9])


def test_the_library_adds_the_weaker_link_through_each_third_residue(runtime):
    sequences = Family.of_text(PROTEIN, family(4, 14, change=0.6))
    posteriors = compute_posteriors(sequences, PairHmm(), runtime)
    direct = family_matrix(sequences, posteriors) - np.eye(len(sequences.codes))
    expected = direct + np.minimum(direct[:, :, None], direct[None]).sum(axis=1)
    library = pickle.loads(pickle.dumps(extend_library(sequences, posteriors, runtime)))
    owners = np.repeat(np.arange(4), sequences.lengths)
    apart = owners[:, None] != owners
    found = family_matrix(sequences, library.weights)
    np.testing.assert_allclose(found[apart], (expected * (expected > 0.03))[apart], atol=1e-5)


def test_mean_posteriors_and_agreement_match_the_dense_sums():
    sequences, layout = family_and_layout(true_alignment(4, 25, change=0.5, indel=0.1))
    posteriors = compute_posteriors(sequences, PairHmm(), Runtime())
    matrix, weights = family_matrix(sequences, posteriors), np.array([1.0, 2, 3, 4])
    in_column = layout.columns == np.arange(layout.width)[:, None]
    sides = np.array([3, 0]), np.array([1, 2])
    first, second = (
        in_column * np.repeat(np.isin(range(4), side) * weights / 5, sequences.lengths)
        for side in sides
    )
    groups = [Group(side, layout.take(side)) for side in sides]
    aligner = PosteriorAligner(sequences, posteriors, weights, Runtime())
    found = dense(aligner.mean_posteriors(posteriors, *groups), (layout.width,) * 2)
    np.testing.assert_allclose(found, first @ matrix @ second.T, atol=1e-6)

    np.fill_diagonal(matrix, 0)
    share = matrix[layout.columns[:, None] == layout.columns].sum() / matrix.sum()
    assert agreements(posteriors, [layout], Runtime()) == pytest.approx([share])
