"""Least-squares support vector regression (Suykens and Vandewalle 1999) of accuracy.

An example is a family and a method, and each method has a bias. The kernel is an RBF over the
family's features and a one-hot code of the method, so it factors into a kernel of families times
one of methods. If every method ran on every family, the linear system then falls into two with a
row per family: one for the mean over the methods, and one for their differences from it. A run
that is missing is treated as one that is held out.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from colinea.data.arrays import Doubles, Indices, Mask

# The regression is of the accuracy's logit, with this margin so that 0 and 1 stay finite.
_MARGIN = 0.05


class Settings(NamedTuple):
    """The regression's hyperparameters."""

    sharpness: float  # of the RBF, per mean squared difference of the standardised features
    method_distance: float  # two methods' kernel is exp(-method_distance)
    family_variance: float  # added between a family's own examples: what its features do not tell
    noise: float  # the inverse of the regularisation constant


def _family_kernel(first: Doubles, second: Doubles, settings: Settings) -> Doubles:
    squares = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T
    kernel: Doubles = np.exp(-settings.sharpness * squares / first.shape[1])
    return kernel


def _target(accuracy: Doubles) -> Doubles:
    return np.log((accuracy + _MARGIN) / (1 - accuracy + _MARGIN)) / 4


def _accuracy(targets: Doubles) -> Doubles:
    accuracy: Doubles = np.clip(0.5 + (0.5 + _MARGIN) * np.tanh(2 * targets), 0, 1)
    return accuracy


@dataclass(frozen=True, eq=False)
class Regression:
    """A fitted model of each method's accuracy."""

    settings: Settings
    support: Doubles  # the standardised features of the training families
    weights: Doubles  # of each one's kernel, by method
    biases: Doubles

    def predict(self, features: Doubles) -> Doubles:
        """Predicts accuracies from standardised features. Returns families x methods."""
        kernel = _family_kernel(features, self.support, self.settings)
        return _accuracy(kernel @ self.weights + self.biases)


def _solution_map(kernel: Doubles, ridge: float) -> Doubles:
    """From y to a, in [[kernel + ridge, 1], [1, 0]] [a, bias] = [y, 0]."""
    from scipy.linalg import inv

    inverse = inv(kernel + ridge * np.eye(len(kernel)))
    sums = inverse.sum(axis=0)
    solution: Doubles = inverse - np.outer(sums, sums / sums.sum())
    return solution


class System:
    """The linear system of some families. `accuracy` is by family and method, and may have NaN."""

    def __init__(self, features: Doubles, accuracy: Doubles, settings: Settings) -> None:
        self._features, self._settings = features, settings
        self._is_missing, self._targets = np.isnan(accuracy), np.nan_to_num(_target(accuracy))
        self._kernel, methods = _family_kernel(features, features, settings), accuracy.shape[1]
        self._alike = alike = float(np.exp(-settings.method_distance))
        of_means = _solution_map(
            (1 - alike + methods * alike) * self._kernel,
            settings.noise + methods * settings.family_variance,
        )
        # The map H from targets to coefficients has `shared` between all runs, and `own` as well
        # between the runs of one method.
        self._own = _solution_map((1 - alike) * self._kernel, settings.noise)
        self._shared = (of_means - self._own) / methods
        self._solution = self._coefficients(self._targets)

    def _coefficients(self, targets: Doubles) -> Doubles:
        shared: Doubles = self._shared @ targets.sum(axis=1, keepdims=True)
        return self._own @ targets + shared

    def _without(self, hidden: Mask) -> Doubles:
        """The targets, with the hidden and missing ones S predicted: y[S] - H[S, S]^-1 (H y)[S]."""
        from scipy.linalg import cho_factor, cho_solve

        methods, families = np.nonzero((hidden | self._is_missing).T)
        block = self._shared[families][:, families]
        for method in np.unique(methods):
            runs = slice(*np.searchsorted(methods, [method, method + 1]))
            block[runs, runs] += self._own[families[runs]][:, families[runs]]
        targets = self._targets.copy()
        if len(families):
            factor = cho_factor(block, overwrite_a=True)
            targets[families, methods] -= cho_solve(factor, self._solution[families, methods])
        return targets

    def predict_held_out(self, folds: Indices) -> Doubles:
        """Cross-validates: predicts each run by a fit without its fold."""
        predicted = np.full_like(self._targets, np.nan)
        for fold in np.unique(folds):
            predicted = np.where(folds == fold, _accuracy(self._without(folds == fold)), predicted)
        return predicted

    def fit(self) -> Regression:
        """Solves the system for all the runs, and returns the model."""
        targets, alike = self._without(self._is_missing), self._alike
        coefficients = self._coefficients(targets)
        weights = (1 - alike) * coefficients + alike * coefficients.sum(axis=1, keepdims=True)
        # The coefficients sum to 0 over the families, so the mean residual is the bias.
        biases = (targets - self._kernel @ weights).mean(axis=0)
        return Regression(self._settings, self._features, weights, biases)

    def fitted(self) -> Doubles:
        """Predicts each training run by the whole fit, which draws on its family's own examples."""
        targets = self._without(self._is_missing)
        return _accuracy(targets - self._settings.noise * self._coefficients(targets))
