"""Which amino acid each codon spells."""

from functools import cache
from itertools import product

import numpy as np

from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.arrays import Codes
from colinea.data.errors import OptionError

# The common codes are here, since Biopython takes longer to import than a gene takes to align.
_STANDARD = "KNKNTTTTRSRSIIMIQHQHPPPPRRRRLLLLEDEDAAAAGGGGVVVV*Y*YSSSS*CWCLFLF"  # AAA, AAC ... TTT
_CHANGES = {
    "1": {},
    "2": {"AGA": "*", "AGG": "*", "ATA": "M", "TGA": "W"},
    "5": {"AGA": "S", "AGG": "S", "ATA": "M", "TGA": "W"},
    "6": {"TAA": "Q", "TAG": "Q"},
}
_CODONS = ["".join(bases) for bases in product(NUCLEOTIDE.definite, repeat=3)]
ANY_BASE = 4  # stands for every ambiguous one, in a codon's number


@cache
def _spellings(code: int | str) -> dict[str, str]:
    if str(code) in _CHANGES:
        return dict(zip(_CODONS, _STANDARD, strict=True)) | _CHANGES[str(code)]
    from Bio.Data import CodonTable

    tables = {name.lower(): table for name, table in CodonTable.unambiguous_dna_by_name.items()}
    tables |= {str(number): table for number, table in CodonTable.unambiguous_dna_by_id.items()}
    if (table := tables.get(str(code).lower())) is None:
        raise OptionError(
            f"unknown genetic code {code!r}; give an NCBI number, such as 1, 2 or 11, or a name "
            "such as 'Vertebrate Mitochondrial'"
        )
    return {codon: table.forward_table.get(codon, "*") for codon in _CODONS}


@cache
def genetic_code(code: int | str) -> Codes:
    """The amino acid's letter by the codes of three bases; X where they may spell several."""
    spellings, letters = _spellings(code), []
    for bases in product([*NUCLEOTIDE.definite, *NUCLEOTIDE.ambiguous.values()], repeat=3):
        options = {spellings["".join(codon)] for codon in product(*bases)}
        letters.append(options.pop() if len(options) == 1 else "X")
    return np.frombuffer("".join(letters).encode(), np.uint8).reshape([len(NUCLEOTIDE.letters)] * 3)


@cache
def codon_letters(code: int | str) -> bytes:
    """The amino acid's letter by a codon's number; X if any of its bases is ambiguous."""
    spellings = _spellings(code)
    codons = map("".join, product(NUCLEOTIDE.definite + "N", repeat=3))
    return "".join(spellings.get(codon, "X") for codon in codons).encode()


def codon_numbers(first: Codes, second: Codes, third: Codes) -> Codes:
    """Numbers codons from 0 to 124 by the codes of their bases, as cpp/pairwise/codons.hpp does."""
    numbers: Codes = 25 * np.minimum(first, ANY_BASE) + 5 * np.minimum(second, ANY_BASE)
    return numbers + np.minimum(third, ANY_BASE)


def codons_in_frame(bases: Codes) -> Codes:
    """Numbers the codons of bases that are whole codons."""
    return codon_numbers(bases[::3], bases[1::3], bases[2::3])


def other_strand(bases: Codes) -> Codes:
    """The reverse complement, with one code for every ambiguous base."""
    return np.array([3, 2, 1, 0, ANY_BASE], np.uint8)[np.minimum(bases[::-1], ANY_BASE)]
