"""Judging alignments without a reference."""

from collections.abc import Sequence

import numpy as np

from colinea import _core
from colinea.data.arrays import Columns
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.stages.posteriors import Posteriors


def agreements(posteriors: Posteriors, layouts: Sequence[Layout], runtime: Runtime) -> list[float]:
    """The share of all posterior probability that each layout aligns: its expected SP score."""

    def aligned(columns: Columns) -> float:
        return float(_core.aligned_posteriors(runtime.native, posteriors, columns).sum()) / 2

    total = aligned(np.zeros_like(layouts[0].columns)) or 1
    return [aligned(layout.columns) / total for layout in layouts]
