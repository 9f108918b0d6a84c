"""Samples that are the same on every run."""

import numpy as np

from colinea.data.arrays import Indices

# A measure over pairs compares a row with at most this many, which keeps its time linear.
MOST_PARTNERS = 200


def evenly_spaced(count: int, most: int) -> Indices:
    """Picks 0 to count - 1 or, if that is too many, the middles of `most` equal stretches."""
    taken = min(count, most)
    return (2 * np.arange(taken) + 1) * count // max(1, 2 * taken)
