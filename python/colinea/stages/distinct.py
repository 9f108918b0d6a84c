"""Choosing which sequences a method sees, and putting the others back."""

from dataclasses import dataclass

import numpy as np

from colinea.data.alphabets import Alphabet
from colinea.data.arrays import Indices
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.records import Records


@dataclass(frozen=True, eq=False)
class Selection:
    """Record k is sequence origins[k] of the family. An empty record is one past the last."""

    family: Family
    origins: Indices

    def restore(self, layout: Layout) -> Layout:
        """From a layout of the family, that of all the records."""
        starts = np.append(layout.starts, layout.starts[-1])
        return Layout(layout.columns, starts, layout.width).take(self.origins)


def select_distinct(records: Records, alphabet: Alphabet) -> Selection:
    """Each distinct sequence once, in an order that depends on content alone."""
    encoded = [alphabet.encode(residues) for residues in records.residues]
    # Longest first: the later of a pair is the one that the kernels keep in cache.
    distinct = sorted(set(encoded) - {b""}, key=lambda codes: (-len(codes), codes))
    numbers = {codes: number for number, codes in enumerate([*distinct, b""])}
    origins = np.array([numbers[codes] for codes in encoded])
    return Selection(Family.of_codes(alphabet, distinct), origins)


def select_all(records: Records, alphabet: Alphabet) -> Selection:
    """Every sequence that has residues, in input order."""
    encoded = [alphabet.encode(residues) for residues in records.residues if residues]
    has_residues = np.diff(records.starts) > 0
    origins = np.where(has_residues, np.cumsum(has_residues) - 1, len(encoded))
    return Selection(Family.of_codes(alphabet, encoded), origins)
