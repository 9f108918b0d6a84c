"""Some sequences that stand for more, and putting the others back."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colinea.data.arrays import Floats, Indices, starts_of
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.stretches import Scalar, take_stretches
from colinea.data.tree import Tree
from colinea.data.tree_builder import TreeBuilder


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
