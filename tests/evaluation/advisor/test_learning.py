import math

import numpy as np
import pytest

from colinea.data.runtime import Runtime
from colinea.evaluation.advisor import lssvm
from colinea.evaluation.advisor.criteria import mean_relative_error, suitable
from colinea.evaluation.advisor.examples import Examples, _sample
from colinea.evaluation.advisor.ranking import mutual_information, rank_features
from colinea.evaluation.advisor.timing import cost_terms, fit_costs
from colinea.evaluation.advisor.training import assess, draw_folds, tune

SETTINGS = lssvm.Settings(0.4, 0.2, 0.05, 0.03)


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


def plain_lssvm(features, accuracy):
    """The one linear system, with a bias row per method. Gives it with and without its own runs."""
    families, methods = np.indices(accuracy.shape).reshape(2, -1)
    squares = ((features[families, None] - features[families]) ** 2).mean(axis=2)
    differs = methods[:, None] != methods
    kernel = np.exp(-SETTINGS.sharpness * squares - SETTINGS.method_distance * differs)
    own = SETTINGS.family_variance * (families[:, None] == families)
    seen = ~np.isnan(accuracy.ravel())
    biases = np.eye(accuracy.shape[1])[methods]
    system = np.block(
        [
            [(kernel + own + SETTINGS.noise * np.eye(len(seen)))[seen][:, seen], biases[seen]],
            [biases[seen].T, np.zeros((3, 3))],
        ]
    )
    solution = np.linalg.solve(system, np.append(lssvm._target(accuracy.ravel()[seen]), [0] * 3))
    return [
        lssvm._accuracy(np.hstack([each[:, seen], biases]) @ solution).reshape(accuracy.shape)
        for each in (kernel + own, kernel)
    ]


@pytest.mark.parametrize("missing", [np.s_[:0], np.s_[5:, 2]])
def test_the_factored_system_agrees_with_the_plain_one(missing):
    examples = examples_with(smooth, 12)
    examples.accuracy[3, 1], examples.accuracy[missing] = 0.7, np.nan
    system = lssvm.System(examples.features, examples.accuracy, SETTINGS)
    fitted, as_new = plain_lssvm(examples.features, examples.accuracy)
    assert system.fitted() == pytest.approx(fitted)
    assert system.fit().predict(examples.features) == pytest.approx(as_new)


@pytest.mark.parametrize("by_family", [False, True])
def test_the_shortcut_agrees_with_fitting_each_fold(by_family):
    examples = examples_with(smooth, 20)
    features, accuracy = examples.features, examples.accuracy
    folds = draw_folds(examples, by_family)
    shortcut = lssvm.System(features, accuracy, SETTINGS).predict_held_out(folds)
    for fold in range(10):
        predicted = plain_lssvm(features, np.where(folds == fold, np.nan, accuracy))[0]
        assert shortcut[folds == fold] == pytest.approx(predicted[folds == fold])


def test_a_method_that_ran_only_on_hard_families_keeps_its_lead_on_easy_ones():
    def lead(features, _):
        return lssvm._accuracy(0.2 + 0.15 * features[:, :1] + np.array([0, 0, 0.15]))

    examples = examples_with(lead, 60)
    truth = lead(examples.features, None)
    examples.accuracy[examples.features[:, 0] > -0.3, 2] = np.nan
    regression = tune(examples, examples.accuracy, True, Runtime()).regression
    assert regression.predict(regression.support) == pytest.approx(truth, abs=0.02)


def test_a_sample_keeps_the_families_of_a_method_that_has_few():
    is_example = np.ones((5000, 3), bool)
    is_example[40:, 2] = is_example[77] = False
    chosen = _sample(is_example)
    assert (len(chosen), chosen[:40], 77 in chosen) == (1000, list(range(40)), False)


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


@pytest.mark.parametrize(
    ("most", "seconds"),
    [
        (60, lambda count, length: 0.002 + 1e-9 * (count * length) ** 2),
        (60, lambda count, length: 1e-3 * count * length),
        (900, lambda count, length: 1e-3 * np.minimum(count, 64) * length + 1e-6 * count * length),
    ],
)
def test_time_extrapolates(most, seconds):
    sizes = np.random.default_rng(0).uniform([3, 50], [most, 500], (60, 2))
    largest, wanted = sizes.max(axis=0), np.array([50_000.0, 1000])
    costs = fit_costs(cost_terms(sizes, largest), seconds(*sizes.T))
    assert costs @ cost_terms(wanted, largest) == pytest.approx(seconds(*wanted), rel=1e-3)
