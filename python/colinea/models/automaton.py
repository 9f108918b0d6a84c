"""The numbers that the forward-backward kernel runs on.

cpp/posterior/kernels/forward_backward.hpp defines a path's weight.
"""

from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from colinea.data.arrays import Floats, Indices
from colinea.data.family import Family

# The columns of Automaton.weights.
OPEN_SHORT, OPEN_LONG, BEGIN, END = range(4)


# The fixed-point units of x's and y's features. Their product is the kernel's 2^23.
X_UNITS, Y_UNITS = 2**11, 2**12
_LONGEST_FEATURES = 11  # its square is within the exponent of a float


class GapScales(NamedTuple):
    """Factors on a model's own costs of opening and of extending a gap."""

    open: float = 1
    extend: float = 1


class Features(NamedTuple):
    """For each residue, its vector as a pair's x and as its y. A match scores their dot product."""

    x: NDArray[np.int16]
    y: NDArray[np.int16]

    @classmethod
    def of_bits(cls, x: Floats, y: Floats) -> "Features":
        """From vectors whose dot products are log2 odds."""
        return cls(_fixed_point(x, X_UNITS), _fixed_point(y, Y_UNITS))


def _fixed_point(vectors: Floats, units: int) -> NDArray[np.int16]:
    """A vector too long for the kernel is shortened; trained ones are far within the limit."""
    whole: Floats = vectors * np.float32(units)
    np.rint(whole.clip(-32767, 32767, out=whole), out=whole)
    squares = np.einsum("ij,ij->i", whole, whole)
    is_long = squares > (_LONGEST_FEATURES * units) ** 2
    if is_long.any():
        lengths = np.linalg.norm(whole[is_long].astype(np.float64), axis=1, keepdims=True)
        whole[is_long] *= _LONGEST_FEATURES * units / lengths
    return whole.astype(np.int16)


@dataclass(frozen=True, eq=False)
class Automaton:
    """A pair model's weights for one family, as plain factors."""

    odds: Floats | Features  # of a match: by the codes of its two residues, or by their features
    weights: Floats  # four for each residue of the family
    extend: tuple[float, float]  # of a short and of a long gap
    local: bool  # whether both sequences may have an unaligned flank at the same end
    jump: float = 0  # the summed weight of passing over any stretch of either sequence, or of both
    kmer_odds: float = 1  # multiplies a path's weight for each run of four identical letters


def flank_lengths(starts: Indices) -> tuple[Indices, Indices]:
    """For each residue, how many of its sequence come before it, and how many after."""
    lengths = starts[1:] - starts[:-1]
    before = np.arange(starts[-1]) - np.repeat(starts[:-1], lengths)
    return before, np.repeat(lengths - 1, lengths) - before


class PairModel(Protocol):
    def automaton(self, family: Family) -> Automaton:
        """The weights of the forward-backward kernel for this family."""
