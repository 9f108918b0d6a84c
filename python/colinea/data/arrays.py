"""Names for the array types in use, and flat arrays cut into one stretch per sequence."""

from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Codes: TypeAlias = NDArray[np.uint8]
Columns: TypeAlias = NDArray[np.int32]
Indices: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float32]
Doubles: TypeAlias = NDArray[np.float64]
Mask: TypeAlias = NDArray[np.bool_]
# A sparse matrix in order of row, with the fields row, column and value.
Cells: TypeAlias = NDArray[np.void]


def evenly_spaced(count: int, most: int) -> Indices:
    """Samples at most `most` of the numbers below `count`, at one step from 0 on."""
    return np.arange(0, count, max(-(-count // most), 1))


def distinct(numbers: NDArray[np.integer[Any]]) -> Indices:
    """Sorts numbers from 0 up, without repeats. NumPy's set functions would import numpy.ma."""
    return np.flatnonzero(np.bincount(numbers.ravel()))


def all_but(count: int, left_out: Indices) -> Indices:
    """Lists the numbers below `count` that are not left out."""
    return np.delete(np.arange(count), left_out)


def starts_of(lengths: Sequence[int] | Indices) -> Indices:
    """Finds where each stretch starts when they are laid end to end, and then the total."""
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.cumsum(lengths, out=starts[1:])
    return starts


def positions_of(starts: Indices, chosen: Indices) -> Indices:
    """Lists the positions of the chosen stretches' elements, one stretch after another."""
    lengths = starts[chosen + 1] - starts[chosen]
    new_starts = starts_of(lengths)
    return np.arange(new_starts[-1]) + np.repeat(starts[chosen] - new_starts[:-1], lengths)
