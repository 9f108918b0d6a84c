"""Telling protein from DNA and RNA."""

from typing import Literal, TypeAlias, get_args

import numpy as np

from colinea.data.alphabets import NUCLEOTIDE, PROTEIN, Alphabet
from colinea.data.errors import InputError, OptionError
from colinea.data.records import Records

SequenceType: TypeAlias = Literal["protein", "dna", "rna"]
SEQUENCE_TYPES: tuple[SequenceType, ...] = get_args(SequenceType)

# A shorter peptide may spell only bases by chance.
_SHORTEST_CERTAIN_NUCLEOTIDES = 25


def alphabet_of(sequence_type: SequenceType) -> Alphabet:
    if sequence_type not in SEQUENCE_TYPES:
        raise OptionError(f"type must be protein, dna or rna, not {sequence_type!r}")
    return PROTEIN if sequence_type == "protein" else NUCLEOTIDE


def _count(residues: bytes, letters: bytes) -> int:
    return len(residues) - len(residues.translate(None, letters))


def _tally(residues: bytes) -> tuple[int, int, int]:
    """Counts of bases, of letters that only proteins have, and of all letters that tell anything.

    N and X stand for an unknown residue, and I may be inosine.
    """
    telling = residues.translate(None, b"NXnx*?")
    others = telling.translate(None, b"ACGTUacgtu")
    return len(telling) - len(others), _count(others, b"EFJLOPQZefjlopqz"), len(telling)


def _has_varied_bases(residues: bytes) -> bool:
    """Repeats such as poly-GA occur in proteins."""
    return len(set(residues.upper()) & set(b"ACGTU")) > 3


def detect_type(records: Records) -> SequenceType:
    """The one type of all the records. A mixture is an error that names the odd ones."""
    bases, amino_only, telling = np.array([_tally(residues) for residues in records.residues]).T
    long_enough = telling >= _SHORTEST_CERTAIN_NUCLEOTIDES
    is_protein = (amino_only > 0.02 * telling) | (long_enough & (bases < 0.5 * telling))
    proteins = np.flatnonzero(is_protein).tolist()
    if proteins:
        candidates = np.flatnonzero(long_enough & (bases >= 0.95 * telling) & (amino_only == 0))
        nucleic = [i for i in candidates.tolist() if _has_varied_bases(records.residues[i])]
        if not nucleic:
            return "protein"
        odd, kind = (nucleic, "DNA or RNA among proteins")
        if len(proteins) < len(nucleic):
            odd, kind = (proteins, "protein among DNA or RNA")
        raise InputError(
            f"{records.describe(*odd)}: looks like {kind}; remove it, or set the type with --type"
        )
    if bases.sum() < 0.7 * telling.sum() or amino_only.sum() > 0.005 * telling.sum():
        return "protein"
    uracils = sum(_count(residues, b"Uu") for residues in records.residues)
    is_rna = uracils > 0 and uracils > sum(_count(residues, b"Tt") for residues in records.residues)
    return "rna" if is_rna else "dna"
