"""Evidence from the letters alone, under a model of evolution at one distance."""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from colinea.data.alphabets import PROTEIN, Alphabet
from colinea.data.arrays import Doubles, Floats, Indices
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.evidence.base import Terms
from colinea.models.automaton import flank_lengths
from colinea.models.tables import read_triangle

# The means of the quartiles of a gamma distribution of shape 1, as relative rates of sites.
_SITE_RATES = 0.137, 0.477, 1.0, 2.386
_SQUARINGS = 6
# A letter's vector has this length, and its scores that much less, so both fit the kernel's range.
_VECTOR_LENGTH = 8


@dataclass(frozen=True)
class Substitution:
    """A source of evidence: a pair-HMM whose sites evolve independently, at four rates."""

    alphabet: Alphabet
    distance: float  # substitutions per site
    indels: tuple[float, float]  # short and long ones per site, in each sequence
    lengths: tuple[float, float]  # their means, in residues
    transition_bias: float  # for nucleotides: the rate of a transition over that of a transversion
    flank_bits: tuple[float, float]  # the cost of an unaligned end, and of each doubling of it

    @property
    def name(self) -> str:
        """What `--details` calls it."""
        return f"substitutions at {self.distance:g} per site"

    def embed(self, family: Family, runtime: Runtime) -> Floats:
        """Embeds each residue as its letter. N and X are zero, so they score 0 against anything."""
        letters = self.alphabet.meanings.astype(np.float32)
        letters[-1] = 0
        return letters[family.codes]

    def terms(self, embeddings: Floats, starts: Indices, sharpness: Floats | float) -> Terms:
        """Scores two columns by the mean log odds of their letters, and a bias if they are mixed.

        The mean is negative for two columns that say nothing, where the odds are even. The bias
        makes that up, or no two diverse profiles would seem homologous.
        """
        scores = log_odds(self.alphabet, self.distance, self.transition_bias)
        frequencies = _frequencies(_exchanges(self.alphabet, self.transition_bias))
        unrelated = np.einsum("a,ab,b", frequencies, scores, frequencies)
        totals = embeddings.sum(axis=1)
        mixed = (totals**2 - np.einsum("ia,ia->i", embeddings, embeddings)) / (
            1 - sum(frequencies**2)
        )
        # Every matched pair has passed up the chance of a gap in either sequence.
        stay = math.log2(1 - 2 * sum(self.indels))
        # Two more features add both columns' biases to the product.
        x, y = np.ones((2, len(embeddings), len(scores) + 2), np.float32)
        x[:, :-2] = embeddings * sharpness * _VECTOR_LENGTH
        y[:, :-2] = np.einsum("ia,ab->ib", x[:, :-2], scores / _VECTOR_LENGTH**2)
        x[:, -2] = y[:, -1] = (stay - unrelated * mixed) / 2
        weights = np.empty((len(x), 4), np.float32)
        weights[:, :2] = np.log2(np.divide(self.indels, self.lengths))
        opening, doubling = self.flank_bits
        for end, lengths in enumerate(flank_lengths(starts)):
            costs = opening + doubling * np.log2(np.arange(lengths.max() + 1).clip(1))
            costs[0] = 0
            weights[:, 2 + end] = -costs[lengths]
        extend = np.log2(1 - np.divide(1, self.lengths)).astype(np.float32)
        return Terms(x, y, weights, extend)


def _exchanges(alphabet: Alphabet, transition_bias: float) -> Doubles:
    """How often each two letters are aligned in close sequences. Rows sum to their frequencies."""
    if alphabet is PROTEIN:
        return read_triangle("close_pairs.txt")
    row = [100, 1, transition_bias, 1]  # in ACGT, a transition is two letters away
    return np.array([row[-k:] + row[:-k] for k in range(4)], float)


def _frequencies(exchanges: Doubles) -> Doubles:
    frequencies: Doubles = exchanges.sum(axis=1) / exchanges.sum()
    return frequencies


@cache
def log_odds(alphabet: Alphabet, distance: float, transition_bias: float) -> Floats:
    """The substitution matrix at a distance, in bits.

    Products go through einsum, and the result is rounded, so every CPU gets the same numbers.
    """
    counts = _exchanges(alphabet, transition_bias)
    frequencies = _frequencies(counts)
    changes = counts - np.diag(np.diag(counts))
    rates = changes / changes.sum() / frequencies[:, None]
    rates -= np.diag(rates.sum(axis=1))
    # exp(rates * t) is close to (1 + rates * t / n)^n for a large n.
    steps = np.multiply.outer(_SITE_RATES, rates * distance / 2**_SQUARINGS) + np.eye(len(rates))
    for _ in range(_SQUARINGS):
        steps = np.einsum("rab,rbc->rac", steps, steps)
    bits = np.log2(steps.mean(axis=0) / frequencies)
    rounded: Floats = (np.rint(32 * (bits + bits.T)) / 64).astype(np.float32)
    return rounded
