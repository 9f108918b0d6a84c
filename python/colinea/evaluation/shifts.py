"""The measures that compare two alignments one pair of sequences at a time."""

from typing import NamedTuple

import numpy as np

from colinea.data.arrays import Columns, Doubles, Mask
from colinea.data.layout import Layout
from colinea.evaluation.sampling import evenly_spaced

# Each sequence is compared with at most this many, which keeps the time linear beyond it.
MOST_PARTNERS = 200
_SHIFT_EPSILON = 0.2


class PairMeasures(NamedTuple):
    accuracy: float  # OXBench's AC_a
    shift: float  # Cline's
    shift_errors: Doubles  # each sequence's mean position shift error


def _doubled_indices(layout: Layout) -> Columns:
    """By column and row: 2k at the row's residue k, from 1, and 2k + 1 in the gap after it."""
    has_residue = np.zeros((layout.width, len(layout)), np.bool_)
    has_residue[layout.columns, np.repeat(np.arange(len(layout)), np.diff(layout.starts))] = True
    indices: Columns = 2 * np.cumsum(has_residue, axis=0, dtype=np.int32) + ~has_residue
    return indices


def compare_pairs(test: Layout, reference: Layout, is_assessed: Mask) -> PairMeasures:
    """Both have the same sequences in the same order."""
    lengths = np.diff(reference.starts)
    present = np.flatnonzero(lengths)
    partners = present[evenly_spaced(len(present), MOST_PARTNERS)]
    in_test, in_reference = (_doubled_indices(each.take(partners)) for each in (test, reference))
    accuracies, errors = [], np.zeros(len(reference))
    gain = 0.0
    aligned = 0  # each pair is met from both of its residues
    for row in present.tolist():
        found, wanted = in_test[test[row]], in_reference[reference[row]]
        is_other = partners != row
        distances = np.abs(found - wanted)
        errors[row] = distances.sum() / (2 * lengths[row] * is_other.sum())
        is_found, is_wanted = (found & 1 == 0) & is_other, (wanted & 1 == 0) & is_other
        pairs = is_wanted.sum(axis=0)
        correct = (is_wanted & (distances == 0)).sum(axis=0)
        accuracies.append(correct[pairs > 0] / pairs[pairs > 0])
        core = is_assessed[reference.starts[row] : reference.starts[row + 1]]
        is_found, is_wanted = is_found[core], is_wanted[core]
        aligned += int(np.count_nonzero(is_found) + np.count_nonzero(is_wanted))
        counts = np.bincount(distances[core][is_found & is_wanted])
        worth = (1 + _SHIFT_EPSILON) / (1 + np.arange(len(counts)) / 2) - _SHIFT_EPSILON
        gain += float((counts * worth).sum())
    every_pair = np.concatenate(accuracies)
    accuracy = float(every_pair.sum()) / max(1, len(every_pair))
    return PairMeasures(accuracy, 2 * gain / max(1, aligned), errors)
