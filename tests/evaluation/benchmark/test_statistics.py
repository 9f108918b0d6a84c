import math

import numpy as np
import pytest

from colinea.evaluation.benchmark import statistics
from colinea.evaluation.benchmark.groups import by_half, by_identity, by_size
from colinea.evaluation.benchmark.summary import means_by, sweeps
from colinea.evaluation.benchmark.table import Table


def table_of(methods, measure, values, **families):
    values = np.array(values, float)
    families = {name: np.array(column) for name, column in families.items()}
    return Table(families, methods, {measure: values}, np.full(values.shape, None), values >= 0)


def test_wins_ties_and_the_ceiling():
    values = np.array([[0.9, 0.5, 0.1], [0.3, 0.1 + 0.2, 0.2], [0.1, 0.2, 0.6], [1, np.nan, 0]])
    unique, tied, ceiling = statistics.wins(values)
    assert (unique.tolist(), tied.tolist()) == ([1, 0, 1], [1, 1, 0])
    assert ceiling == pytest.approx(0.6)


def test_wilcoxon_is_paired_and_one_sided():
    lower = np.array([0.1, 0.5, 0.9, 0.3, 0.7, np.nan])
    higher = lower + np.arange(1, 7) / 100
    assert statistics.wilcoxon(higher, lower) == 1 / 2**5
    assert statistics.wilcoxon(lower, higher) == statistics.wilcoxon(lower, lower) == 1


def test_shapiro_tells_a_skewed_sample():
    normal = np.random.default_rng(0).normal(size=80)
    assert statistics.shapiro(np.exp(2 * normal)) < 1e-6 < 0.05 < statistics.shapiro(normal)
    assert math.isnan(statistics.shapiro(np.ones(5)))


def members(groups):
    return {label: np.flatnonzero(mask).tolist() for label, mask in groups.items()}


def test_groups():
    identity = [0.19, 0.2, 1.0, 0.5]
    table = table_of(
        ["m"],
        "sp",
        [[0]] * 4,
        name=["12s1", "12t7", "4s2", "other"],
        identity=identity,
        identity_over_shorter=identity,
        sequences=[2, 8, 9, 3],
    )
    assert members(by_identity(table)) == {"0-20%": [0], "20-40%": [1], "40-100%": [2, 3]}
    assert members(by_size(table)) == {"pairwise": [0], "multiple": [1, 2, 3], "small": [0, 1, 3]}
    assert members(by_half(table)) == {"train": [0, 1, 2], "test": [3]}


def test_a_lower_shift_error_is_the_better():
    table = table_of(["a", "b"], "pse", [[1, 3], [4, 2]], subset=["x", "x"])
    assert means_by(table, "pse", "subset").rows[-1] == ["best of all", "1.50"]


def test_a_sweep_chooses_on_one_half_and_reports_the_other():
    values = [[0.9, 0.8, 1], [0.5, 0.7, 1]]
    table = table_of(
        ["m:k=1", "m:k=2", "n"], "sp", values, name=["a", "b"], identity_over_shorter=[0.1, 0.2]
    )
    assert sweeps(table, "sp").rows == [
        ["m:k=1", "train", "90.00", "50.00"],
        ["m:k=2", "test", "70.00", "80.00"],
    ]
