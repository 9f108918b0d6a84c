"""Which residues of a sequence touch: neighbours in space, or partners in a base pair."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colinea import _core
from colinea.data.arrays import Doubles, Indices, starts_of


class Contacts(NamedTuple):
    """As cpp/posterior/priors.hpp defines them, but with residues numbered within the family."""

    residues: Indices
    others: Indices
    weights: Doubles  # the product of two is in bits
    distances: Doubles

    def native(self, starts: Indices) -> tuple[Indices, NDArray[np.void]]:
        """As the kernel takes them: where each residue's contacts start, and the contacts."""
        order = np.argsort(self.residues, kind="stable")
        firsts = starts[:-1].repeat(np.diff(starts))
        listed = np.empty(len(order), _core.CONTACT)
        listed["other"] = (self.others - firsts[self.others])[order]
        listed["weight"], listed["distance"] = self.weights[order], self.distances[order]
        return starts_of(np.bincount(self.residues, minlength=starts[-1])), listed
