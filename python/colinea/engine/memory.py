"""Estimates of the engine's peak memory, in bytes."""

import numpy as np

from colinea.data.family import Family
from colinea.engine.parameters import ModelChoice
from colinea.stages.posteriors import BYTES_PER_DENSE_CELL, sparse_memory

# Copies of the text, codes and column numbers; the tree and names; profiles being merged.
_PER_RESIDUE, _PER_SEQUENCE, _PER_COLUMN_AND_LETTER = 32, 1000, 75
_PER_EMBEDDED_RESIDUE = 1000
_USUAL_BETWEEN_CLUSTERS = 250e6  # for each thread


def quick_memory(family: Family, threads: int) -> float:
    """For a spanning tree and quick merges."""
    columns = int(family.lengths.max()) * min(threads, len(family) // 2)
    held = _PER_RESIDUE * len(family.codes) + _PER_SEQUENCE * len(family)
    return held + _PER_COLUMN_AND_LETTER * columns * len(family.alphabet.definite)


def between_clusters_memory(consensus: Family, threads: int, is_one_pass: bool) -> float:
    """For the posteriors of all pairs. One pass on one thread never holds all their links too."""
    copies = 1.2 if is_one_pass and threads == 1 else 3.5
    side = min(int(consensus.lengths.max()), 2 * ModelChoice.context_tile[consensus.alphabet])
    dense = BYTES_PER_DENSE_CELL * side**2 * min(threads, len(consensus) ** 2 // 2)
    return _PER_EMBEDDED_RESIDUE * len(consensus.codes) + copies * sparse_memory(consensus) + dense


def clustered_memory(family: Family, clusters: int, threads: int, is_one_pass: bool) -> float:
    """For quick merges, and posteriors between so many clusters as wide as the usual row.

    Close sequences make far fewer clusters, so this is capped. The plan checks the real ones.
    """
    if clusters < 2:
        return quick_memory(family, threads)
    sample = family.take(np.arange(0, len(family), max(len(family) // clusters, 1)))
    between = between_clusters_memory(sample, threads, is_one_pass)
    return quick_memory(family, threads) + min(between, _USUAL_BETWEEN_CLUSTERS * threads)
