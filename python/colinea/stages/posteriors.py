"""The probability that each two residues are homologous."""

from typing import NamedTuple, TypeAlias

import numpy as np

from colinea import _core
from colinea.data.arrays import Columns, Doubles, Indices
from colinea.data.errors import TooLargeError
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.models.automaton import Automaton, PairModel

Posteriors: TypeAlias = _core.Posteriors

THRESHOLD = 0.01

# Unrelated sequences reach this many cells per residue above the threshold; relatives have fewer.
_CELLS_PER_RESIDUE = 12
BYTES_PER_DENSE_CELL = 8


def sparse_memory(family: Family) -> float:
    """Bytes for the posteriors of all pairs."""
    lengths = np.sort(family.lengths).astype(np.float64)[::-1]
    shorter_of_each_pair = float((lengths * np.arange(len(lengths))).sum())
    return shorter_of_each_pair * _CELLS_PER_RESIDUE * _core.CELL.itemsize


def posterior_memory(family: Family, threads: int, copies: float) -> float:
    """Bytes for `copies` sets of all pairs' posteriors, and for the DP that makes them."""
    lengths = np.sort(family.lengths).astype(np.float64)[::-1]
    largest_pairs = lengths[0] * lengths[1 : threads + 1].sum()
    return copies * sparse_memory(family) + BYTES_PER_DENSE_CELL * float(largest_pairs)


def all_pairs(count: int) -> Indices:
    """Every (x, y) with x < y, grouped by y, which is the order that the kernel is fastest in."""
    ys, xs = np.nonzero(np.tri(count, k=-1, dtype=np.bool_))
    return np.stack([xs, ys], axis=1)


class Tiling(NamedTuple):
    """What keeps the DP to part of each matrix, as cpp/posterior/tiles.hpp defines."""

    guide: Columns | None = None  # a rough alignment's column for each residue of the family
    side: int = 0  # of a tile along the guide, in residues
    sure_columns: Columns | None = None  # residues that share one are known to match
    loose_end: int = 0
    shortest_run: int = 2


def fill_posteriors(
    posteriors: Posteriors,
    chosen: Indices,
    family: Family,
    automaton: Automaton,
    threshold: float,
    runtime: Runtime,
    tiling: Tiling | None = None,
    priors: Posteriors | None = None,
) -> Doubles:
    """Runs forward-backward on the pairs with these numbers, and returns their log totals.

    `priors` has the same pairs, and multiplies the odds of single matches.
    """
    native = runtime.native_for("posteriors")
    log_totals = _core.forward_backward(
        native, posteriors, chosen, family.codes, automaton, threshold, tiling or Tiling(), priors
    )
    if np.isnan(log_totals).any():
        raise TooLargeError("two sequences share repeats too long to compute their posteriors")
    return log_totals


def run_automaton(
    family: Family, automaton: Automaton, pairs: Indices, threshold: float, runtime: Runtime
) -> tuple[Posteriors, Doubles]:
    """Each pair's posteriors, and the log of the summed weight of its paths."""
    posteriors, chosen = _core.empty_posteriors(family.starts, pairs), np.arange(len(pairs))
    return posteriors, fill_posteriors(posteriors, chosen, family, automaton, threshold, runtime)


def compute_posteriors(
    family: Family,
    model: PairModel,
    runtime: Runtime,
    pairs: Indices | None = None,
    threshold: float = THRESHOLD,
) -> Posteriors:
    """A sparse matrix for each pair, or for all of them, without the cells below `threshold`."""
    pairs = all_pairs(len(family)) if pairs is None else pairs
    return run_automaton(family, model.automaton(family), pairs, threshold, runtime)[0]


def blend(first: Posteriors, second: Posteriors, runtime: Runtime) -> Posteriors:
    """The root mean square of two models' posteriors (MSAProbs)."""
    return _core.root_mean_square(runtime.native, first, second, THRESHOLD)
