"""The mean identity of an alignment's pairs of rows, from 0 to 1."""

from typing import NamedTuple

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Codes
from colinea.evaluation.sampling import MOST_PARTNERS, evenly_spaced


class Identity(NamedTuple):
    """Mean pairwise identity, under two denominators."""

    over_columns: float  # that either row has a residue in; the framework paper's equation 2
    over_shorter: float  # sequence; OXBench's


def _letter_grid(alignment: Alignment) -> Codes:
    """An even sample of the rows in upper case, with 0 for a gap."""
    rows = evenly_spaced(len(alignment), MOST_PARTNERS)
    layout = alignment.layout.take(rows).without_empty_columns()
    letters = b"".join(alignment.records.residues[row] for row in rows.tolist()).upper()
    grid = np.zeros((len(rows), layout.width), np.uint8)
    owners = np.repeat(np.arange(len(rows)), np.diff(layout.starts))
    grid[owners, layout.columns] = np.frombuffer(letters, np.uint8)
    return grid


def mean_identity(alignment: Alignment) -> Identity:
    """Averages identity over the pairs of rows, or of an even sample if there are many."""
    grid = _letter_grid(alignment)
    lengths = np.count_nonzero(grid, axis=1)
    totals = np.zeros(2)
    for row in range(1, len(grid)):
        facing = grid[:row, grid[row] > 0]
        same = np.count_nonzero(facing == grid[row][grid[row] > 0], axis=1)
        columns = lengths[:row] + lengths[row] - np.count_nonzero(facing, axis=1)
        shorter = np.minimum(lengths[:row], lengths[row])
        totals += (same / np.maximum(1, [columns, shorter])).sum(axis=1)
    return Identity(*(totals / max(1, len(grid) * (len(grid) - 1) // 2)).tolist())
