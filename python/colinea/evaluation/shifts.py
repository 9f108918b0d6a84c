"""The measures that compare two alignments one pair of sequences at a time."""

from typing import NamedTuple

import numpy as np

from colinea.data.arrays import Columns, Doubles, Mask
from colinea.data.layout import Layout
from colinea.evaluation.sampling import MOST_PARTNERS, evenly_spaced

_SHIFT_EPSILON = 0.2
_CELLS_AT_ONCE = 1 << 18


class PairMeasures(NamedTuple):
    """What comparing each pair of sequences finds."""

    accuracy: float  # OXBench's AC_a
    shift: float  # Cline's
    shift_errors: Doubles  # each sequence's mean position shift error


def _doubled_indices(layout: Layout) -> Columns:
    """By column and row: 2k at the row's residue k, from 1, and 2k + 1 in the gap after it."""
    has_residue = np.zeros((layout.width, len(layout)), np.bool_)
    has_residue[layout.columns, np.repeat(np.arange(len(layout)), np.diff(layout.starts))] = True
    indices: Columns = 2 * np.cumsum(has_residue, axis=0, dtype=np.int32) + ~has_residue
    return indices


def _rows_in_common(marks: Mask) -> Doubles:
    """For each two columns of the table. Sums of so few ones are exact in single precision."""
    ones = marks.astype(np.float32)
    return (ones.T @ ones).astype(np.float64)


def compare_pairs(test: Layout, reference: Layout, is_assessed: Mask) -> PairMeasures:
    """Measures a test against a reference, pair by pair. Both have the same sequences in one order.

    Residues that share a column in both alignments face the same residues, so each such place is
    compared with the partners once. A partner's residue then faces itself too, which is taken off.
    """
    lengths = np.diff(reference.starts)
    present = np.flatnonzero(lengths)
    partners = present[evenly_spaced(len(present), MOST_PARTNERS)]
    in_test, in_reference = (_doubled_indices(each.take(partners)) for each in (test, reference))
    places, place_of = np.unique(
        reference.columns.astype(np.int64) * test.width + test.columns, return_inverse=True
    )
    distances, gains, aligned = np.zeros((3, len(places)))
    correct = np.zeros((len(partners), len(partners)))
    step = _CELLS_AT_ONCE // len(partners)
    for part in (slice(k, k + step) for k in range(0, len(places), step)):
        found, wanted = in_test[places[part] % test.width], in_reference[places[part] // test.width]
        is_found, is_wanted, apart = found & 1 == 0, wanted & 1 == 0, np.abs(found - wanted)
        worth = (1 + _SHIFT_EPSILON) / (1 + apart / 2) - _SHIFT_EPSILON
        distances[part] = apart.sum(axis=1) / 2
        gains[part] = (worth * (is_found & is_wanted)).sum(axis=1)
        aligned[part] = is_found.sum(axis=1) + is_wanted.sum(axis=1)
        correct += _rows_in_common(is_wanted & (apart == 0))

    pairs = np.triu(_rows_in_common(in_reference & 1 == 0), 1)
    accuracy = (correct[pairs > 0] / pairs[pairs > 0]).sum() / max(1, np.count_nonzero(pairs))
    is_partner = np.isin(np.arange(len(lengths)), partners)
    assessed = np.bincount(place_of[is_assessed], minlength=len(places))
    own = np.count_nonzero(is_assessed & is_partner.repeat(lengths))
    # Each pair is met from both of its residues.
    shift = 2 * ((gains * assessed).sum() - own) / max(1, (aligned * assessed).sum() - 2 * own)
    errors = np.zeros(len(lengths))
    errors[present] = np.add.reduceat(distances[place_of], reference.starts[present])
    errors /= np.maximum(1, lengths * (len(partners) - is_partner))
    return PairMeasures(float(accuracy), float(shift), errors)
