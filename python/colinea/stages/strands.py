"""Finding nucleotide sequences that were given as the opposite strand."""

import math

import numpy as np

from colinea.data.arrays import Codes, Indices, Mask
from colinea.data.family import Family

_SHORTEST_WORD, _LONGEST_WORD = 8, 13
# The table of known words stops growing at this share of all words, or chance would fill it.
_FULLEST = 0.02
# The reverse strand must share this many times the words that the forward one does, and some more:
# one chance match gives a run of overlapping words.
_LEAD_FACTOR, _LEAD_WORDS = 3, 12


def _words(codes: Codes, size: int) -> tuple[Indices, Indices]:
    """The words without an ambiguous base, as numbers, and their reverse complements."""
    count = max(0, len(codes) - size + 1)
    forward, reverse = np.zeros((2, count), np.int64)
    is_definite = np.ones(count, np.bool_)
    for offset in range(size):
        bases = codes[offset : offset + count].astype(np.int64)
        is_definite &= bases < 4
        forward |= bases << 2 * (size - 1 - offset)
        reverse |= (3 - bases) << 2 * offset
    return forward[is_definite], reverse[is_definite]


def reversed_strands(family: Family) -> Mask:
    """Which sequences clearly run against the others, taking the first as forward.

    Each is compared with the words of those before it, as they were oriented.
    """
    wanted = math.ceil(math.log(4 * int(family.lengths.max()) / _FULLEST, 4))
    size = min(max(wanted, _SHORTEST_WORD), _LONGEST_WORD)
    is_known, known_count = np.zeros(4**size, np.bool_), 0
    is_reversed = np.zeros(len(family), np.bool_)
    for index in range(len(family)):
        forward, reverse = _words(family[index], size)
        along, against = np.count_nonzero(is_known[forward]), np.count_nonzero(is_known[reverse])
        is_reversed[index] = against > _LEAD_FACTOR * along + _LEAD_WORDS
        if known_count < _FULLEST * len(is_known):
            is_known[reverse if is_reversed[index] else forward] = True
            known_count += len(forward) - int(against if is_reversed[index] else along)
    return is_reversed
