"""Aligning two profiles by their columns' scores, under gap costs that vary by position."""

from typing import NamedTuple

import numpy as np

from colinea import _core
from colinea.data.arrays import Cells, Floats
from colinea.data.layout import ColumnMerge
from colinea.data.runtime import Runtime


class ScoredProfile(NamedTuple):
    """cpp/kernels/profile.hpp defines the cost of a gap. Junction k lies before column k."""

    features: Floats  # a row per column; two columns score the dot product of theirs
    occupancy: Floats  # per column: how much of an extension it costs to face a gap
    open: Floats  # per junction
    extend: Floats  # per junction


def align_profiles(
    first: ScoredProfile, second: ScoredProfile, runtime: Runtime, bonus: Cells | None = None
) -> tuple[float, ColumnMerge]:
    """The best score and its alignment. It is fastest when the first's features are mostly 0."""
    cells = np.empty(0, _core.CELL) if bonus is None else bonus
    score, merge = _core.merge_profiles(runtime.native, first, second, cells)
    return score, ColumnMerge(*merge)
