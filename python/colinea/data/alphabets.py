"""The codes that kernels see in place of letters."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from colinea.data.arrays import Doubles
from colinea.data.caching import cached_property


@dataclass(frozen=True, eq=False)
class Alphabet:
    """The letters of one type of sequence, and their codes.

    Definite letters get the first codes, then ambiguous ones. The last stands for any letter.
    """

    definite: str
    ambiguous: Mapping[str, str] = field(repr=False)
    synonyms: Mapping[str, str] = field(repr=False)

    def __reduce__(self) -> str:
        """There are only two, told apart by identity, so a pickle names one."""
        return "PROTEIN" if self is PROTEIN else "NUCLEOTIDE"

    @property
    def letters(self) -> str:
        """Every letter, in the order of the codes."""
        return self.definite + "".join(self.ambiguous)

    @cached_property
    def meanings(self) -> Doubles:
        """For each code, an even share of each definite letter that it may stand for."""
        options = [*self.definite, *self.ambiguous.values()]
        return np.array(
            [[(one in any_of) / len(any_of) for one in self.definite] for any_of in options]
        )

    @cached_property
    def _table(self) -> bytes:
        codes = {letter: code for code, letter in enumerate(self.letters)}
        codes |= {synonym: codes[letter] for synonym, letter in self.synonyms.items()}
        unknown = len(self.letters) - 1
        return bytes(
            codes.get(letter, unknown) for letter in bytes(range(256)).upper().decode("latin-1")
        )

    def encode(self, residues: bytes) -> bytes:
        """Encodes each residue, whatever its case. An unknown letter gets the last code."""
        return residues.translate(self._table)


_AMINO_ACIDS = "ARNDCQEGHILKMFPSTWYV"

PROTEIN = Alphabet(
    _AMINO_ACIDS,
    ambiguous={"B": "DN", "Z": "EQ", "J": "IL", "X": _AMINO_ACIDS},
    synonyms={"U": "C", "O": "K"},
)

NUCLEOTIDE = Alphabet(
    "ACGT",
    ambiguous={
        "R": "AG",
        "Y": "CT",
        "S": "CG",
        "W": "AT",
        "K": "GT",
        "M": "AC",
        "B": "CGT",
        "D": "AGT",
        "H": "ACT",
        "V": "ACG",
        "N": "ACGT",
    },
    synonyms={"U": "T"},
)
