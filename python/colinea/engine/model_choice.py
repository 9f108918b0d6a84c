"""Which evidence scores a family's pairs."""

import numpy as np

from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.engine.neighbours import quick_distances
from colinea.engine.parameters import ModelChoice
from colinea.evidence.base import Evidence
from colinea.evidence.context import load_context, shipped_context
from colinea.models.automaton import GapScales
from colinea.stages.posteriors import all_pairs


def choose_evidence(
    family: Family, runtime: Runtime, model: str = "", gap_scales: GapScales = GapScales()
) -> Evidence:
    """The model in this file, or else the shipped one for the family's type and divergence."""
    if model:
        return Evidence((load_context(model, family.alphabet),), gap_scales)
    sample = family.take(np.arange(0, len(family), 1 + len(family) // ModelChoice.sampled))
    found = quick_distances(sample, runtime).divergences(runtime.native, all_pairs(len(sample)))
    is_close = np.sort(found)[len(found) // 2] < ModelChoice.close[family.alphabet]
    kind = "protein" if family.alphabet is PROTEIN else "nucleotide"
    return Evidence((shipped_context(f"close_{kind}" if is_close else kind),), gap_scales)
