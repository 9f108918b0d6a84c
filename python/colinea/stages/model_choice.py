"""Which shipped model suits a family."""

import numpy as np

from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.models.context import ContextModel, shipped_model
from colinea.stages.posteriors import all_pairs
from colinea.stages.quick_tree import quick_distances

_SAMPLED = 24
_CLOSE = 0.5  # in divergence; about 80% identity


def default_model(family: Family, runtime: Runtime) -> ContextModel:
    """With only four letters, the worth of a match depends much on how close the sequences are."""
    if family.alphabet is PROTEIN:
        return shipped_model("protein")
    sample = family.take(np.arange(0, len(family), 1 + len(family) // _SAMPLED))
    values = np.sort(
        quick_distances(sample, runtime).divergences(runtime.native, all_pairs(len(sample)))
    )
    is_close = values[len(values) // 2] < _CLOSE
    return shipped_model("close_nucleotide" if is_close else "nucleotide")
