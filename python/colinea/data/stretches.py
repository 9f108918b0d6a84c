"""Work on flat arrays that are cut into one stretch per sequence, in little extra memory."""

from collections.abc import Iterator
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from colinea.data.arrays import Indices

Scalar = TypeVar("Scalar", bound=np.generic)

# Temporaries of this many elements stay in cache.
_ELEMENTS_PER_BLOCK = 1 << 18


def take_stretches(values: NDArray[Scalar], starts: Indices, chosen: Indices) -> NDArray[Scalar]:
    """Joins the chosen stretches, end to end."""
    bounds = zip(starts[chosen].tolist(), starts[chosen + 1].tolist(), strict=True)
    return np.concatenate([values[:0], *(values[start:end] for start, end in bounds)])


def split_stretches(joined: bytes, starts: Indices) -> list[bytes]:
    """Cuts bytes into their stretches."""
    return [joined[start:end] for start, end in pairwise(starts.tolist())]


def stretch_blocks(starts: Indices, size: int = _ELEMENTS_PER_BLOCK) -> Iterator[tuple[int, int]]:
    """Groups whole stretches into ranges (first, past the last) of about so many elements."""
    if starts[-1] <= size:
        return iter([(0, len(starts) - 1)])
    cuts = np.searchsorted(starts, range(size, starts[-1], size))
    return pairwise(sorted({0, *cuts.tolist(), len(starts) - 1}))


def count_in_stretches(is_counted: NDArray[np.bool_], starts: Indices) -> Indices:
    """Counts the true elements of each stretch."""
    counts = np.zeros(len(starts) - 1, np.int64)
    # reduceat gives an element, and not zero, for an empty stretch.
    is_filled = starts[1:] > starts[:-1]
    counts[is_filled] = np.add.reduceat(is_counted, starts[:-1][is_filled], dtype=np.int32)
    return counts
