"""Choosing which sequences a method sees, and putting the others back."""

import heapq
from dataclasses import replace

import numpy as np

from colinea.data.alphabets import Alphabet
from colinea.data.arrays import starts_of
from colinea.data.family import Family
from colinea.data.records import Records
from colinea.data.selection import Selection
from colinea.data.stretches import split_stretches
from colinea.data.tracks import Tracks

_MOST_SORTED_AT_ONCE = 200_000


def encode_all(records: Records, alphabet: Alphabet, tracks: Tracks | None = None) -> Family:
    """Encodes every record in input order, even an empty one."""
    codes = np.frombuffer(alphabet.encode(b"".join(records.residues)), np.uint8)
    return Family(alphabet, codes, records.starts, tracks or {})


def select_all(family: Family) -> Selection:
    """Selects every sequence that has residues, in its order."""
    has_residues = family.lengths > 0
    origins = np.where(has_residues, np.cumsum(has_residues) - 1, has_residues.sum())
    return Selection(replace(family, starts=starts_of(family.lengths[has_residues])), origins)


def select_distinct(family: Family) -> Selection:
    """Selects each distinct sequence once, in an order that depends on content alone.

    Sequences with the same letters are distinct if their tracks differ.
    """
    contents = split_stretches(family.codes.tobytes(), family.starts)
    for track in family.tracks.values():
        parts = np.split(track, family.starts[1:-1])
        contents = [each + part.tobytes() for each, part in zip(contents, parts, strict=True)]
    distinct = list(set(contents) - {b""})
    # Ctrl-C cannot stop one call of `sorted`, which takes over a second for a million.
    runs = range(0, len(distinct), _MOST_SORTED_AT_ONCE)
    distinct = list(heapq.merge(*(sorted(distinct[k : k + _MOST_SORTED_AT_ONCE]) for k in runs)))
    # Longest first: the later of a pair is the one that the kernels keep in cache.
    distinct.sort(key=len, reverse=True)
    numbers = {content: number for number, content in enumerate([*distinct, b""])}
    origins = np.fromiter(map(numbers.__getitem__, contents), np.int64, len(contents))
    if not family.tracks:
        return Selection(Family.of_codes(family.alphabet, distinct), origins)
    _, firsts = np.unique(origins, return_index=True)
    return Selection(family.take(firsts[: len(distinct)]), origins)
