"""Choosing which sequences a method sees, and putting the others back."""

import heapq
from collections import defaultdict
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colinea.data.alphabets import Alphabet
from colinea.data.arrays import Floats, Indices, starts_of
from colinea.data.family import Family, Tracks
from colinea.data.layout import Layout
from colinea.data.records import Records
from colinea.data.stretches import Scalar, split_stretches, take_stretches
from colinea.data.tree import Tree
from colinea.data.tree_builder import TreeBuilder

_MOST_SORTED_AT_ONCE = 200_000


class Selection(NamedTuple):
    """Record k is sequence origins[k] of the family. An empty record is one past the last."""

    family: Family
    origins: Indices

    def restore_values(self, values: NDArray[Scalar]) -> NDArray[Scalar]:
        """Turns a value for each residue of the family into one for each of the records'."""
        starts = np.append(self.family.starts, self.family.starts[-1])
        return take_stretches(values, starts, self.origins)

    def restore(self, layout: Layout) -> Layout:
        """Turns a layout of the family into that of all the records."""
        starts = starts_of(np.append(self.family.lengths, 0)[self.origins])
        return Layout(self.restore_values(layout.columns), starts, layout.width)

    def restore_confidence(self, confidence: Floats) -> Floats:
        """Gives every record its confidence. A residue aligned only with its copies has 1."""
        copies = np.bincount(self.origins, minlength=len(self.family))[: len(self.family)]
        is_certain = np.isnan(confidence) & (copies > 1).repeat(self.family.lengths)
        known = np.where(is_certain, np.float32(1), confidence.clip(0, 1))
        return self.restore_values(known.astype(np.float32, copy=False))

    def restore_tree(self, tree: Tree) -> Tree:
        """Makes the records' tree. Copies join at no distance; empty records hang from the root."""
        copies: defaultdict[int, list[int]] = defaultdict(list)
        for record, origin in enumerate(self.origins.tolist()):
            copies[origin].append(record)
        builder = TreeBuilder(len(self.origins))
        tops = {origin: builder.join_all(records) for origin, records in copies.items()}
        empty = [tops.pop(len(self.family))] if len(self.family) in tops else []
        builder.join_all([builder.graft(tree, tops), *empty] if tops else empty)
        return builder.finish()

    def reduce_tree(self, tree: Tree) -> Tree:
        """Prunes a tree of the records to the family. A sequence is where its first copy is."""
        count = len(self.family)
        _, firsts = np.unique(self.origins, return_index=True)
        builder = TreeBuilder(count)
        builder.graft(tree, {record: k for k, record in enumerate(firsts[:count].tolist())})
        return builder.finish()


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
