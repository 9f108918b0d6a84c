"""The paper's error, and its rule for choosing methods."""

import numpy as np

from colinea.data.arrays import Doubles, Mask


def mean_relative_error(predicted: Doubles, accuracy: Doubles, cap: float = np.inf) -> float:
    """The mean relative error (MRE) of predicted accuracies, each error capped at `cap`.

    A run that scored 0 has no relative error, and is left out.
    """
    counted = accuracy > 0
    return float(np.minimum(np.abs(predicted - accuracy)[counted] / accuracy[counted], cap).mean())


def suitable(accuracy: Doubles, tolerance: float) -> Mask:
    """Marks the methods, along the last axis, that come within a share of the best."""
    is_close: Mask = accuracy >= np.fmax.reduce(accuracy, axis=-1, keepdims=True) * (1 - tolerance)
    return is_close
