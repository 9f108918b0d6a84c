"""Measures of each row of an alignment: its coverage, its identity, and whether it is redundant."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from colinea.data.alignment import Alignment
from colinea.data.arrays import Codes, Doubles, Indices, Mask, starts_of
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.limits import require_memory
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import alphabet_of
from colinea.data.stretches import count_in_stretches
from colinea.pipeline.duplicates import encode_all

# Columns past the allowed mismatches on which all kept rows are compared, before a few are in full.
_SCREENED_COLUMNS = 16
_NO_LETTER = 255


def encoded(alignment: Alignment) -> Family:
    """Encodes the rows' residues in their alphabet."""
    return encode_all(alignment.records, alphabet_of(alignment.known_type()))


def sum_by_row(values: NDArray[Any], layout: Layout) -> Doubles:
    """Adds up a value for each residue within each row."""
    totals = np.concatenate([[0], np.cumsum(values, dtype=np.float64)])
    sums: Doubles = np.diff(totals[layout.starts])
    return sums


def _definite_only(family: Family, layout: Layout) -> tuple[Family, Layout]:
    """Leaves out ambiguous letters, which say nothing of identity or coverage."""
    is_definite = family.codes < len(family.alphabet.definite)
    starts = starts_of(count_in_stretches(is_definite, layout.starts))
    return (
        Family(family.alphabet, family.codes[is_definite], starts),
        Layout(layout.columns[is_definite], starts, layout.width),
    )


def coverage(alignment: Alignment) -> Doubles:
    """Finds each row's share of the consensus columns, those at least half as full as any.

    An ambiguous letter, such as N or X, counts as a gap.
    """
    _, layout = _definite_only(encoded(alignment), alignment.layout)
    occupancy = np.bincount(layout.columns, minlength=layout.width)
    is_consensus = 2 * occupancy >= occupancy.max(initial=1)
    covered = count_in_stretches(is_consensus[layout.columns], layout.starts)
    return covered / max(1, int(is_consensus.sum()))


def identity_to_the_rest(alignment: Alignment) -> Doubles:
    """Finds the share of each row's aligned pairs that are identical; NaN if it is in none."""
    family, layout = _definite_only(encoded(alignment), alignment.layout)
    counts = layout.count_letters(family)
    identical = sum_by_row(counts[layout.columns, family.codes] - 1, layout)
    pairs = sum_by_row(counts.sum(axis=1)[layout.columns] - 1, layout)
    return identical / np.where(pairs > 0, pairs, np.nan)


def representatives(alignment: Alignment, max_identity: float, runtime: Runtime) -> Indices:
    """Clusters rows greedily, longest first. Returns each row's representative, often itself.

    A row is represented by the first kept row that has more than `max_identity` of its residues.
    """
    family, layout = _definite_only(encoded(alignment), alignment.layout)
    count, source = len(layout), alignment.records.source
    require_memory(count * layout.width, f"{source}: comparing {count:,} rows")
    frequencies = layout.count_letters(family)
    # Column by column, so that one letter is compared with all kept rows in one sweep.
    kept_letters = np.full((layout.width, count), _NO_LETTER, np.uint8)
    kept: list[int] = []
    chosen = np.arange(count)
    for done, row in enumerate(np.argsort(-family.lengths, kind="stable").tolist(), 1):
        # The rarest letters rule out the most rows.
        order = np.argsort(frequencies[layout[row], family[row]])
        columns, letters = layout[row][order].astype(np.int64), family[row][order]
        is_alike = _alike(kept_letters[:, : len(kept)], columns, letters, max_identity)
        if is_alike.any():
            chosen[row] = kept[is_alike.argmax()]
        else:
            kept_letters[columns, len(kept)] = letters
            kept.append(row)
        runtime.report("redundancy", done, count)
    return chosen


def _alike(others: Codes, columns: Indices, letters: Codes, max_identity: float) -> Mask:
    """Which of the others, given as columns x rows, have too many of these letters."""
    # Rounding keeps 0.9 of 10 residues at 9.
    allowed = len(letters) - round(max_identity * len(letters), 6)
    first = int(1.25 * allowed) + _SCREENED_COLUMNS
    differs = others[columns[:first]] != letters[:first, None]
    mismatches = differs.view(np.uint8).sum(axis=0, dtype=np.min_scalar_type(first))
    is_alike: Mask = mismatches < allowed
    candidates = np.flatnonzero(is_alike)
    differs = others[np.ix_(columns[first:], candidates)] != letters[first:, None]
    is_alike[candidates] = mismatches[candidates] + differs.sum(axis=0) < allowed
    return is_alike
