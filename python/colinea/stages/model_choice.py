"""Which shipped model suits a family."""

import numpy as np

from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.models.context import ContextModel, shipped_model
from colinea.stages.posteriors import all_pairs
from colinea.stages.quick_tree import quick_distances

_SAMPLED = 24
_CLOSE = {"protein": 0.4, "nucleotide": 0.5}  # in divergence; both about 80% identity


def default_model(family: Family, runtime: Runtime) -> ContextModel:
    """The closer the sequences, the more their letters should count beside their context."""
    sample = family.take(np.arange(0, len(family), 1 + len(family) // _SAMPLED))
    values = np.sort(
        quick_distances(sample, runtime).divergences(runtime.native, all_pairs(len(sample)))
    )
    kind = "protein" if family.alphabet is PROTEIN else "nucleotide"
    return shipped_model(f"close_{kind}" if values[len(values) // 2] < _CLOSE[kind] else kind)
