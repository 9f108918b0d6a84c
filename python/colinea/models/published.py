"""The pair-HMM of ProbCons (Do et al. 2005) and the partition function of Probalign (Roshan and
Livesay 2006)."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from colinea.data.alphabets import PROTEIN, Alphabet
from colinea.data.arrays import Doubles, Floats
from colinea.data.family import Family
from colinea.models.automaton import BEGIN, END, OPEN_LONG, OPEN_SHORT, Automaton, flank_lengths
from colinea.models.tables import read_table, read_triangle

# Neither program's protein numbers suit nucleotides. Ours: aligned bases are 70% identical, and
# half of the differences are transitions.
_BASE_ODDS = 4 * np.array(
    [
        [0.700, 0.075, 0.150, 0.075],
        [0.075, 0.700, 0.075, 0.150],
        [0.150, 0.075, 0.700, 0.075],
        [0.075, 0.150, 0.075, 0.700],
    ]
)


def _with_ambiguous_letters(odds: Doubles, alphabet: Alphabet) -> Doubles:
    """An ambiguous letter has the mean odds of its meanings. Any letter against X or N has 1."""
    full: Doubles = np.einsum("ai,ij,bj->ab", alphabet.meanings, odds, alphabet.meanings)
    full[-1, :] = full[:, -1] = 1
    return full


@cache
def _emission_odds(alphabet: Alphabet) -> Doubles:
    if alphabet is not PROTEIN:
        return _with_ambiguous_letters(_BASE_ODDS, alphabet)
    background = np.array(read_table("background.txt"))
    odds = read_triangle("blosum62_pairs.txt") / (background * background.T)
    return _with_ambiguous_letters(odds, alphabet)


@cache
def _boltzmann_odds(alphabet: Alphabet, temperature: float) -> Doubles:
    if alphabet is not PROTEIN:
        return _with_ambiguous_letters(_BASE_ODDS ** (5 / temperature), alphabet)
    return _with_ambiguous_letters(np.exp(read_triangle("gonnet160.txt") / temperature), alphabet)


@dataclass(frozen=True)
class PairHmm:
    """A match state, and a short and a long gap state for each sequence.

    Each pair of values is (short, long). `start` also weights the state in which a path ends; the
    match state has what is left of 1.
    """

    open: tuple[float, float] = (0.0119511066, 0.008008334786)
    extend: tuple[float, float] = (0.3965826333, 0.8988758326)
    start: tuple[float, float] = (8.615339902e-05, 0.1591759622)

    def automaton(self, family: Family) -> Automaton:
        """The pair-HMM for a family, as weights for the forward-backward kernel."""
        opening, extend, start = np.array([self.open, self.extend, self.start])
        stay, start_in_match = 1 - 2 * opening.sum(), 1 - 2 * start.sum()
        # Every path emits every residue, so dividing each by the slower decay changes no posterior.
        # It keeps the weight of a long overhang near 1, where single precision can hold it.
        unit = extend.max()
        decay = (extend / unit) ** np.arange(family.lengths.max())[:, None] / unit
        begins = np.append(1, (decay * start * (1 - extend)).sum(axis=1) / start_in_match)
        ends = np.append(1, (decay * opening * start).sum(axis=1) / start_in_match)

        before, after = flank_lengths(family.starts)
        weights: Floats = np.empty((len(family.codes), 4), np.float32)
        weights[:, [OPEN_SHORT, OPEN_LONG]] = opening * (1 - extend) / (stay * unit)
        weights[:, BEGIN], weights[:, END] = begins[before], ends[after]
        odds = _emission_odds(family.alphabet) * (stay / unit**2)
        short, long = (extend / unit).tolist()
        return Automaton(odds.astype(np.float32), weights, (short, long), local=False)


@dataclass(frozen=True)
class PartitionFunction:
    """Each alignment weighs exp(score / temperature), under Gonnet 160 with free end gaps."""

    temperature: float = 5
    gap_open: float = 22
    gap_extend: float = 1

    def automaton(self, family: Family) -> Automaton:
        """The Boltzmann weights for a family, as the forward-backward kernel takes them."""
        weights = np.ones((len(family.codes), 4), np.float32)
        weights[:, OPEN_SHORT] = math.exp(-self.gap_open / self.temperature)
        weights[:, OPEN_LONG] = 0
        odds = _boltzmann_odds(family.alphabet, self.temperature).astype(np.float32)
        extend = math.exp(-self.gap_extend / self.temperature)
        return Automaton(odds, weights, (extend, 0), local=False)
