"""Choosing features and settings by cross-validation, and measuring the outcome."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from colinea.data.arrays import Doubles, Indices
from colinea.data.runtime import Progress, Runtime
from colinea.evaluation.advisor.criteria import mean_relative_error, suitable
from colinea.evaluation.advisor.examples import FOLDS, Examples, load_examples
from colinea.evaluation.advisor.lssvm import Settings, System
from colinea.evaluation.advisor.model import Advisor
from colinea.evaluation.advisor.ranking import rank_features
from colinea.evaluation.advisor.timing import cost_terms, fit_costs
from colinea.evaluation.benchmark.api import read_results
from colinea.evaluation.benchmark.table import Table
from colinea.io.streams import PathLike

METHOD = "method"  # its name among the ranked features
_START = Settings(sharpness=0.3, method_distance=0.05, family_variance=0.03, noise=0.01)
_STEP, _MOST_STEPS = 2, 4
_LEAST_GAIN = 0.01  # of the error; another draw of the folds changes it by as much


def draw_folds(examples: Examples, by_family: bool, seed: int = 0) -> Indices:
    """Assigns each run a cross-validation fold.

    The paper draws runs one by one, so that a family is in several.
    """
    generator, shape = np.random.default_rng(seed), examples.accuracy.shape
    if not by_family:
        return generator.permutation(examples.accuracy.size).reshape(shape) % FOLDS
    of_group = generator.permutation(examples.groups.max() + 1) % FOLDS
    return np.broadcast_to(of_group[examples.groups, None], shape)


def ranked_features(examples: Examples, accuracy: Doubles) -> list[str]:
    """Names the features in their mRMR order for predicting accuracy. The method counts as one."""
    families, methods = np.nonzero(~np.isnan(accuracy))
    columns = np.column_stack([examples.features[families], methods])
    names = [*examples.feature_names, METHOD]
    return [names[column] for column in rank_features(columns, accuracy[families, methods])]


def standardised(examples: Examples, names: list[str]) -> tuple[Doubles, Doubles, Doubles]:
    """Scales these features to mean 0 and variance 1.

    Returns them, their means and their scales.
    """
    features = examples.with_features(names).features
    means, scales = (
        features.mean(axis=0),
        np.where(np.ptp(features, axis=0), features.std(axis=0), 1),
    )
    return (features - means) / scales, means, scales


def tune(examples: Examples, accuracy: Doubles, by_family: bool, runtime: Runtime) -> Advisor:
    """Fits to the runs in `accuracy`. The number of features, and then each setting, is scaled
    while the error falls.
    """
    ranking = [name for name in ranked_features(examples, accuracy) if name != METHOD]
    features, means, scales = standardised(examples, ranking)
    folds = draw_folds(examples, by_family, seed=1)

    def system(choice: tuple[float, ...]) -> System:
        return System(features[:, : int(choice[0])], accuracy, Settings(*choice[1:]))

    @cache
    def held_out(choice: tuple[float, ...]) -> Doubles:
        return system(choice).predict_held_out(folds)

    def error(choice: tuple[float, ...]) -> float:
        """Capped, or one run that scored almost 0 would choose the settings."""
        return mean_relative_error(held_out(choice), accuracy, cap=1)

    def scaled(choice: tuple[float, ...], index: int, factor: float) -> tuple[float, ...]:
        count, *others = (v * factor if k == index else v for k, v in enumerate(choice))
        return min(max(1, round(count)), len(ranking)), *others

    best: tuple[float, ...] = (len(ranking), *_START)
    for index in range(len(best)):
        start = best
        for factor in (_STEP, 1 / _STEP):
            for _ in range(_MOST_STEPS):
                candidate = scaled(best, index, factor)
                if error(candidate) >= error(best) * (1 - _LEAST_GAIN):
                    break
                best = candidate
            if best != start:
                break
        runtime.report("tuning", index + 1, len(best))
    count = int(best[0])
    largest = np.where(np.isnan(accuracy.T[..., None]), 0, examples.sizes).max(axis=1)
    terms = (cost_terms(examples.sizes, each) for each in largest)
    return Advisor(
        examples.is_protein,
        examples.measure,
        list(examples.methods),
        ranking[:count],
        means[:count],
        scales[:count],
        system(best).fit(),
        mean_relative_error(held_out(best), accuracy),
        np.array(list(map(fit_costs, terms, examples.seconds.T))),
        largest,
    )


class Assessment(NamedTuple):
    """An advisor's cross-validated errors, and how good its choices are."""

    error: float  # MRE on held-out runs
    error_of_means: float  # of predicting each method's mean
    picks_suitable: float  # the share of the methods predicted to be suitable that are
    picks_per_family: float


def assess(examples: Examples, by_family: bool, runtime: Runtime) -> Assessment:
    """Measures an advisor by nested ten-fold cross-validation.

    The ranking and the settings are chosen again within each training set.
    """
    folds, accuracy = draw_folds(examples, by_family), examples.accuracy
    predicted, means = np.full_like(accuracy, np.nan), np.full_like(accuracy, np.nan)
    for fold in range(FOLDS):
        is_tested = (folds == fold) & ~np.isnan(accuracy)
        seen = np.where(is_tested, np.nan, accuracy)
        fit = tune(examples, seen, by_family, Runtime()).regression
        predicted[is_tested] = System(fit.support, seen, fit.settings).fitted()[is_tested]
        counts = np.maximum(1, (~np.isnan(seen)).sum(axis=0))
        means = np.where(is_tested, np.nansum(seen, axis=0) / counts, means)
        runtime.report("cross-validating", fold + 1, FOLDS)
    error = mean_relative_error(predicted, accuracy)
    picks = suitable(predicted, error)
    return Assessment(
        error,
        mean_relative_error(means, accuracy),
        float(suitable(accuracy, error)[picks].mean()),
        float(picks.sum(axis=1).mean()),
    )


def train_advisor(
    results: Table | PathLike,
    methods: Sequence[str] = (),
    *,
    measure: str = "sp",
    annotations: PathLike | None = None,
    least_accuracy: float = 0,
    progress: Progress | None = None,
) -> Advisor:
    """Trains an advisor on all the methods in a benchmark's results, or on those named.

    The set's files must be where they were. `annotations` is a UniProt flat file or BAliBASE XML,
    or a folder with one per family. Runs below `least_accuracy` are dropped: the paper's filter.
    """
    table = results if isinstance(results, Table) else read_results(results)
    runtime = Runtime(1, progress)
    chosen = table.of_methods(methods or table.methods)
    examples = load_examples(chosen, runtime, measure, annotations, least_accuracy)
    return tune(examples, examples.accuracy, True, runtime)
