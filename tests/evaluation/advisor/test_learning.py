import math

import numpy as np
import pytest

from colinea.data.runtime import Runtime
from colinea.evaluation.advisor import lssvm
from colinea.evaluation.advisor.criteria import mean_relative_error, suitable
from colinea.evaluation.advisor.examples import Examples
from colinea.evaluation.advisor.ranking import mutual_information, rank_features
from colinea.evaluation.advisor.timing import cost_terms, fit_costs
from colinea.evaluation.advisor.training import assess, draw_folds

SETTINGS = lssvm.Settings(3, 0.4, 0.2, 0.05, 0.03)


def examples_with(accuracy_of, count=40):
    generator = np.random.default_rng(0)
    features = generator.normal(size=(count, 3))
    accuracy = accuracy_of(features, generator)
    accuracy[3, 1] = np.nan
    sizes, groups = np.full((count, 2), 9.0), np.arange(count) // 2
    return Examples(True, "sp", "xyz", features, "abc", accuracy, accuracy, sizes, groups, [])


def smooth(features, _):
    return 0.8 + 0.08 * np.tanh(features[:, :1]) * np.array([1, 2, -1])


def noise(features, generator):
    return np.repeat(generator.uniform(0.6, 1, (len(features), 1)), 3, axis=1)


def test_the_fit_meets_the_conditions_of_an_optimum(monkeypatch):
    """The coefficients sum to 0, and each is its example's residual over the noise."""
    monkeypatch.setattr(lssvm, "_CAUTION", 0)
    examples = examples_with(smooth, 8)
    regression = lssvm.fit(examples.features, examples.accuracy, SETTINGS)
    residuals = lssvm._target(examples.accuracy) - lssvm._target(regression.complete())
    assert regression.coefficients.sum() == pytest.approx(0, abs=1e-9)
    assert regression.coefficients == pytest.approx(np.nan_to_num(residuals) / SETTINGS.noise)


@pytest.mark.parametrize("by_family", [False, True])
def test_the_shortcut_agrees_with_fitting_each_fold(by_family):
    examples = examples_with(smooth, 20)
    features, accuracy, folds = (
        examples.features,
        examples.accuracy,
        draw_folds(examples, by_family),
    )
    shortcut = lssvm.predict_held_out(features, accuracy, SETTINGS, folds)
    for fold in range(10):
        regression = lssvm.fit(features, np.where(folds == fold, np.nan, accuracy), SETTINGS)
        predicted = regression.predict(features) if by_family else regression.complete()
        tested = (folds == fold) & ~np.isnan(accuracy)
        assert shortcut[tested] == pytest.approx(predicted[tested])


def test_a_signal_is_learnt():
    result = assess(examples_with(smooth), True, Runtime())
    assert result.error < 0.4 * result.error_of_means


def test_only_folds_of_runs_are_fooled_by_a_familys_own_noise():
    by_run, by_family = (assess(examples_with(noise), each, Runtime()) for each in (False, True))
    assert by_run.error < 0.3 * by_run.error_of_means
    assert by_family.error > 0.85 * by_family.error_of_means


def test_mutual_information():
    bits = np.array([0, 0, 1, 1])
    assert mutual_information(bits, 1 - bits) == pytest.approx(math.log(2))
    assert mutual_information(bits, np.array([0, 1, 0, 1])) == pytest.approx(0)


def test_ranking_puts_a_copy_below_a_weaker_but_new_feature():
    strong, weak = np.random.default_rng(0).normal(size=(2, 2000))
    features = np.column_stack([np.ones(2000), weak, strong, strong])
    assert rank_features(features, 2 * strong + weak) == [2, 1, 3, 0]


def test_the_papers_criteria():
    assert mean_relative_error(
        np.array([0.6, 0.2, 0.1, 1]), np.array([0.5, 0.4, 0, np.nan])
    ) == pytest.approx(0.35)
    assert suitable(np.array([0.71, 0.8, np.nan, 0.73]), 0.1).tolist() == [0, 1, 0, 1]


def test_time_extrapolates():
    sizes = np.random.default_rng(0).uniform([3, 50], [60, 500], (40, 2))
    costs = fit_costs(sizes, 0.002 + 1e-9 * sizes.prod(axis=1) ** 2)
    assert costs @ cost_terms(np.array([1000.0, 1000])) == pytest.approx(1000, rel=1e-3)
