"""Sparse matrices and lists of edges, as the kernels take them."""

import numpy as np
from numpy.typing import ArrayLike

from colinea import _core
from colinea.data.arrays import Cells, Indices


def cells_of(rows: Indices, columns: Indices, values: ArrayLike = 0) -> Cells:
    """One cell for each row and column, in the order given."""
    cells = np.empty(len(rows), _core.CELL)
    cells["row"], cells["column"], cells["value"] = rows, columns, values
    return cells
