"""Least-squares support vector regression (Suykens and Vandewalle 1999) of accuracy.

An example is a family and a method. The kernel is an RBF over the family's features and a one-hot
code of the method, which factors into a kernel of families times one of methods.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from colinea.data.arrays import Doubles, Indices

# The regression is of the accuracy's logit, with this margin so that 0 and 1 stay finite.
_MARGIN = 0.05
# Relative error is least below the median, and the more so the harder the family.
_CAUTION = 0.6


class Settings(NamedTuple):
    features: int  # how many of the ranking are used
    sharpness: float  # of the RBF, per mean squared difference of the standardised features
    method_distance: float  # two methods' kernel is exp(-method_distance)
    family_variance: float  # added between a family's own examples: what its features do not tell
    noise: float  # the inverse of the regularisation constant


def _family_kernel(first: Doubles, second: Doubles, settings: Settings) -> Doubles:
    squares = (first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T
    kernel: Doubles = np.exp(-settings.sharpness * squares / first.shape[1])
    return kernel


def _method_kernel(count: int, settings: Settings) -> Doubles:
    return np.exp(-settings.method_distance * (1 - np.eye(count)))


def _target(accuracy: Doubles) -> Doubles:
    return np.log((accuracy + _MARGIN) / (1 - accuracy + _MARGIN)) / 4


def _accuracy(targets: Doubles) -> Doubles:
    median = np.clip(0.5 + (0.5 + _MARGIN) * np.tanh(2 * targets), 0, 1)
    cautious: Doubles = median * (1 - _CAUTION * (1 - median) ** 2)
    return cautious


@dataclass(frozen=True, eq=False)
class Regression:
    settings: Settings
    support: Doubles  # the standardised features of the training families
    coefficients: Doubles  # by training family and method; 0 where there was no example
    bias: float

    def _targets(self, features: Doubles) -> Doubles:
        families = _family_kernel(features, self.support, self.settings)
        methods = _method_kernel(self.coefficients.shape[1], self.settings)
        return families @ self.coefficients @ methods + self.bias

    def predict(self, features: Doubles) -> Doubles:
        """For new families, by family and method."""
        return _accuracy(self._targets(features))

    def complete(self) -> Doubles:
        """For the training families, drawing on each one's own examples."""
        own = self.settings.family_variance * self.coefficients.sum(axis=1, keepdims=True)
        return _accuracy(self._targets(self.support) + own)


def _solver(features: Doubles, accuracy: Doubles, settings: Settings) -> tuple[Doubles, Doubles]:
    """The linear maps from the targets to the coefficients, and to the bias.

    They solve [[K + noise, 1], [1, 0]] [coefficients, bias] = [targets, 0], by Cholesky's
    factorisation of the first block. Examples are the accuracies that are not NaN.
    """
    from scipy.linalg import lapack

    families, methods = np.nonzero(~np.isnan(accuracy))
    kernel = _family_kernel(features, features, settings)[:, families][families]
    kernel *= _method_kernel(accuracy.shape[1], settings)[:, methods][methods]
    kernel[families[:, None] == families] += settings.family_variance
    kernel[np.diag_indices(len(families))] += settings.noise
    factor, _ = lapack.dpotrf(kernel.T, overwrite_a=True)
    triangle, _ = lapack.dpotri(factor, overwrite_c=True)
    inverse = triangle + triangle.T
    inverse[np.diag_indices(len(families))] /= 2
    sums = inverse.sum(axis=0)
    inverse -= np.outer(sums, sums / sums.sum())
    return inverse, sums / sums.sum()


def fit(features: Doubles, accuracy: Doubles, settings: Settings) -> Regression:
    to_coefficients, to_bias = _solver(features, accuracy, settings)
    is_example = ~np.isnan(accuracy)
    targets, coefficients = _target(accuracy[is_example]), np.zeros_like(accuracy)
    coefficients[is_example] = to_coefficients @ targets
    return Regression(settings, features, coefficients, float(to_bias @ targets))


def predict_held_out(
    features: Doubles, accuracy: Doubles, settings: Settings, folds: Indices
) -> Doubles:
    """Each example as predicted by a fit without its fold. `folds` is shaped like `accuracy`.

    One inverse H serves all folds: the residuals of fold S are H[S, S]^-1 (H y)[S].
    """
    inverse, is_example = _solver(features, accuracy, settings)[0], ~np.isnan(accuracy)
    targets = _target(accuracy[is_example])
    solution = inverse @ targets
    for fold in np.unique(folds[is_example]):
        members = np.flatnonzero(folds[is_example] == fold)
        targets[members] -= np.linalg.solve(inverse[np.ix_(members, members)], solution[members])
    predicted = np.full_like(accuracy, np.nan)
    predicted[is_example] = _accuracy(targets)
    return predicted
