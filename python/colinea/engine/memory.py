"""Estimates of the engine's peak memory, in bytes."""

from colinea.data.family import Family
from colinea.engine.parameters import Clusters
from colinea.stages.posteriors import BYTES_PER_DENSE_CELL, posterior_memory

# Copies of the text, codes and column numbers; the tree and names; profiles being merged.
_PER_RESIDUE, _PER_SEQUENCE, _PER_COLUMN_AND_LETTER = 24, 1000, 75
_PER_EMBEDDED_RESIDUE = 1000
_PER_EFFORT = 250e6  # the posteriors that the usual amount of DP can leave


def quick_memory(family: Family, threads: int) -> float:
    """For a spanning tree and quick merges."""
    columns = int(family.lengths.max()) * min(threads, len(family) // 2)
    held = _PER_RESIDUE * len(family.codes) + _PER_SEQUENCE * len(family)
    return held + _PER_COLUMN_AND_LETTER * columns * len(family.alphabet.definite)


def all_pairs_memory(family: Family, threads: int, is_one_pass: bool) -> float:
    """For the posteriors of all pairs. One pass on one thread never holds all their links too."""
    copies = 1.2 if is_one_pass and threads == 1 else 3.5
    return _PER_EMBEDDED_RESIDUE * len(family.codes) + posterior_memory(family, threads, copies)


def clustered_memory(family: Family, threads: int, is_one_pass: bool, effort: float) -> float:
    """For quick merges within clusters, and posteriors between them."""
    cells = min(int(family.lengths.max()) ** 2, Clusters.most_cells)
    sparse = min(_PER_EFFORT * effort, all_pairs_memory(family, 1, is_one_pass))
    return quick_memory(family, threads) + BYTES_PER_DENSE_CELL * cells * threads + sparse
