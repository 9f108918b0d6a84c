"""Choosing which sequences a method sees, and putting the others back."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from colinea.data.alphabets import Alphabet
from colinea.data.arrays import Floats, Indices, starts_of
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.records import Records
from colinea.data.stretches import take_stretches
from colinea.data.tree import Tree
from colinea.data.tree_builder import TreeBuilder

_MOST_SORTED_AT_ONCE = 200_000


class Selection(NamedTuple):
    """Record k is sequence origins[k] of the family. An empty record is one past the last."""

    family: Family
    origins: Indices

    @property
    def _starts(self) -> Indices:
        return np.append(self.family.starts, self.family.starts[-1])

    def restore(self, layout: Layout) -> Layout:
        """From a layout of the family, that of all the records."""
        starts = self._starts
        lengths = starts[self.origins + 1] - starts[self.origins]
        columns = take_stretches(layout.columns, starts, self.origins)
        return Layout(columns, starts_of(lengths), layout.width)

    def restore_confidence(self, confidence: Floats) -> Floats:
        """A residue that is aligned only with its own copies is aligned rightly."""
        copies = np.bincount(self.origins, minlength=len(self.family))[: len(self.family)]
        is_certain = np.isnan(confidence) & (copies > 1).repeat(self.family.lengths)
        known = np.where(is_certain, np.float32(1), confidence.clip(0, 1))
        return take_stretches(known.astype(np.float32, copy=False), self._starts, self.origins)

    def restore_tree(self, tree: Tree) -> Tree:
        """Copies of a sequence are joined at no distance. Empty records hang from the root."""
        copies: defaultdict[int, list[int]] = defaultdict(list)
        for record, origin in enumerate(self.origins.tolist()):
            copies[origin].append(record)
        builder = TreeBuilder(len(self.origins))
        tops = {origin: builder.join_all(records) for origin, records in copies.items()}
        empty = [tops.pop(len(self.family))] if len(self.family) in tops else []
        builder.join_all([builder.graft(tree, tops), *empty] if tops else empty)
        return builder.finish()

    def reduce_tree(self, tree: Tree) -> Tree:
        """From a tree of the records, that of the family. A sequence is where its first copy is."""
        count = len(self.family)
        _, firsts = np.unique(self.origins, return_index=True)
        builder = TreeBuilder(count)
        builder.graft(tree, {record: k for k, record in enumerate(firsts[:count].tolist())})
        return builder.finish()


def encode_all(records: Records, alphabet: Alphabet) -> Family:
    """Every record in input order, even an empty one."""
    codes = np.frombuffer(alphabet.encode(b"".join(records.residues)), np.uint8)
    return Family(alphabet, codes, records.starts)


def _sorted_in_parts(distinct: list[bytes]) -> list[bytes]:
    """Ctrl-C cannot stop one call of `sorted`, which takes over a second for a million."""
    if len(distinct) <= _MOST_SORTED_AT_ONCE:
        return sorted(distinct)
    middle = sorted(distinct[:101])[50]
    lower = _sorted_in_parts([each for each in distinct if each < middle])
    return lower + _sorted_in_parts([each for each in distinct if each >= middle])


def select_distinct(records: Records, alphabet: Alphabet) -> Selection:
    """Each distinct sequence once, in an order that depends on content alone."""
    encoded = list(map(alphabet.encode, records.residues))
    distinct = _sorted_in_parts(list(set(encoded) - {b""}))
    # Longest first: the later of a pair is the one that the kernels keep in cache.
    distinct.sort(key=len, reverse=True)
    numbers = {codes: number for number, codes in enumerate([*distinct, b""])}
    origins = np.fromiter(map(numbers.__getitem__, encoded), np.int64, len(encoded))
    return Selection(Family.of_codes(alphabet, distinct), origins)


def select_all(records: Records, alphabet: Alphabet) -> Selection:
    """Every sequence that has residues, in input order."""
    lengths = records.lengths
    has_residues = lengths > 0
    origins = np.where(has_residues, np.cumsum(has_residues) - 1, has_residues.sum())
    codes = encode_all(records, alphabet).codes
    return Selection(Family(alphabet, codes, starts_of(lengths[has_residues])), origins)
