"""The numbers that the forward-backward kernel runs on. cpp/kernels/forward_backward.hpp has the
definition of a path's weight."""

from dataclasses import dataclass
from typing import Protocol

from colinea.data.arrays import Floats
from colinea.data.family import Family

# The columns of Automaton.weights.
OPEN_SHORT, OPEN_LONG, BEGIN, END = range(4)


@dataclass(frozen=True, eq=False)
class Automaton:
    odds: Floats  # of a match, by the codes of its two residues
    weights: Floats  # four for each residue of the family
    extend: tuple[float, float]  # of a short and of a long gap
    local: bool  # whether both sequences may have an unaligned flank at the same end


class PairModel(Protocol):
    def automaton(self, family: Family) -> Automaton: ...
