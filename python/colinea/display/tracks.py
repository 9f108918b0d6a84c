"""What is drawn for each column: consensus, conservation and logo."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Doubles, Floats, Indices, Mask
from colinea.data.caching import cached_property
from colinea.data.family import Family
from colinea.data.sequence_type import SequenceType, alphabet_of

# The core is sought in windows of about a screenful of columns. Any window within this share of
# the best will do, so that an evenly conserved alignment opens at its start.
_WINDOW, _NEARLY_BEST = 100, 0.75
_LEAD_IN = 5  # columns shown before the core


@dataclass(frozen=True, eq=False)
class Profile:
    """How often each definite letter stands in each column of an alignment."""

    letters: str
    counts: Indices  # columns x letters
    rows: int

    @classmethod
    def of(cls, alignment: Alignment, kind: SequenceType) -> Self:
        """Counts the letters, whatever their case. Ambiguous ones count as gaps."""
        alphabet = alphabet_of(kind)
        family = Family.of_codes(alphabet, list(map(alphabet.encode, alignment.records.residues)))
        letters = alphabet.definite.replace("T", "U") if kind == "rna" else alphabet.definite
        return cls(letters, alignment.layout.count_letters(family)[:, : len(letters)], len(family))

    @cached_property
    def _entropy(self) -> Doubles:
        shares = self.counts / np.maximum(1, self.counts.sum(axis=1))[:, None]
        bits: Doubles = -(shares * np.log2(np.where(self.counts, shares, 1))).sum(axis=1)
        return bits

    @cached_property
    def consensus(self) -> str:
        """Each column's commonest letter, or a space where most rows have none."""
        codes = np.frombuffer(self.letters.encode(), np.uint8)[self.counts.argmax(axis=1)]
        codes[2 * self.counts.sum(axis=1) < self.rows] = ord(" ")
        return bytes(codes).decode()

    @cached_property
    def conservation(self) -> Doubles:
        """One less each column's entropy over the most it could be, times its occupancy."""
        most = np.log2(np.clip(self.rows, 2, len(self.letters)))
        shares: Doubles = (1 - self._entropy / most) * self.counts.sum(axis=1) / self.rows
        return shares.clip(0, 1)

    @property
    def most_bits(self) -> float:
        """The information content of a full, invariant column, which is a logo's height."""
        return float(np.log2(len(self.letters)))

    def logo(self) -> Doubles:
        """The height of each letter in a sequence logo: columns x letters, in bits.

        A stack is the column's information content times its occupancy. There is no correction for
        a small sample, which would leave nothing of a few proteins.
        """
        information = (self.most_bits - self._entropy).clip(0)
        heights: Doubles = information[:, None] * self.counts / self.rows
        return heights

    def core_start(self) -> int:
        """Finds the column, from 0, at which to open so as to see the conserved core."""
        conservation = self.conservation
        if len(conservation) <= _WINDOW:
            return 0
        totals = np.concatenate([[0], np.cumsum(conservation)])
        means = (totals[_WINDOW:] - totals[:-_WINDOW]) / _WINDOW
        window = int(np.argmax(means >= _NEARLY_BEST * means.max()))
        inside = conservation[window : window + _WINDOW]
        first = window + int(np.argmax(inside >= inside.max() / 2))
        return first - _LEAD_IN if first > 2 * _LEAD_IN else 0


def column_means(alignment: Alignment, values: Floats | Mask, counted: Mask) -> Doubles:
    """Averages a value per residue over each column's counted residues; 0 where there are none."""
    columns, width = alignment.layout.columns[counted], alignment.width
    totals = np.bincount(columns, values[counted], width)
    return totals / np.maximum(1, np.bincount(columns, minlength=width))
