"""The base pairs that an alignment's rows agree on, in WUSS notation."""

import numpy as np

from colinea.data.arrays import Columns, Doubles, evenly_spaced
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.tracks import PAIRING, PARTNERS, count_known
from colinea.evidence.pairing import supported_pairs
from colinea.evidence.structure_parameters import BasePairs

# Pseudoknots take letters. Folding finds none, so a crossing pair there is only a rival.
_LEVELS = "()", "Aa", "Bb", "Cc"
_CAN_PAIR = np.zeros((256, 256), np.bool_)
_CAN_PAIR[[0, 1, 2, 2, 3, 3], [3, 2, 1, 3, 0, 2]] = True  # in ACGU, with the wobble pair
_MOST_CHECKED_ROWS = 200


def consensus_structure(family: Family, layout: Layout) -> str:
    """Takes the pairs of columns by their mean probability, each if it crosses none before it."""
    bases, partners, probabilities = supported_pairs(family, layout)
    ends = layout.columns[np.stack([bases, partners], axis=1)[bases < partners]]
    pairs, numbers = np.unique(ends, axis=0, return_inverse=True)
    folded = layout.take(np.flatnonzero(count_known(family.tracks[PAIRING], family.starts)))
    coverage = folded.coverage()[pairs].min(axis=1)
    means = np.bincount(numbers.ravel(), probabilities[bases < partners], len(pairs)) / coverage
    is_given = PARTNERS in family.tracks
    if not is_given:
        means *= _share_that_can_pair(family, layout, pairs)
    order = np.argsort(-means, kind="stable")[: np.count_nonzero(means > BasePairs.least_consensus)]

    chosen = pairs[order] if is_given else _stacked(pairs[order], layout)
    marks = ["."] * layout.width
    levels = [(each, np.arange(layout.width)) for each in _LEVELS[: None if is_given else 1]]
    for first, last in chosen.tolist():
        for brackets, partner_of in levels:
            inside = partner_of[first : last + 1]
            is_nested = inside.min() >= first and inside.max() <= last
            if is_nested and marks[first] == marks[last] == ".":
                partner_of[[first, last]] = last, first
                marks[first], marks[last] = brackets[0], brackets[1]
    return "".join(marks)


def _stacked(pairs: Columns, layout: Layout) -> Columns:
    """The pairs that lie beside another. Columns of mostly gaps do not part them."""
    is_full = 2 * np.bincount(layout.columns, minlength=layout.width) >= layout.coverage()
    ranks = np.cumsum(is_full)[pairs]
    keys, step = ranks[:, 0] * (layout.width + 2) + ranks[:, 1], layout.width + 1
    return pairs[np.isin(keys + step, keys) | np.isin(keys - step, keys)]


def _share_that_can_pair(family: Family, layout: Layout, pairs: Columns) -> Doubles:
    """Of the rows with a base in either column, folded or not, those whose two bases can pair."""
    rows = evenly_spaced(len(family), _MOST_CHECKED_ROWS)
    pairing, present = np.zeros((2, len(pairs)))
    for row in rows.tolist():
        letters = np.full(layout.width, 255, np.uint8)
        letters[layout[row]] = family[row]
        first, last = letters[pairs].T
        pairing += _CAN_PAIR[first, last]
        present += (first != 255) | (last != 255)
    return np.asarray((pairing + 0.5) / (present + 0.5))
