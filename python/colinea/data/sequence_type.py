"""Telling protein from DNA and RNA."""

from typing import get_args

import numpy as np

from colinea.data.alphabets import NUCLEOTIDE, PROTEIN, Alphabet
from colinea.data.arrays import Indices
from colinea.data.errors import InputError, OptionError
from colinea.data.records import Records
from colinea.data.records import SequenceType as SequenceType
from colinea.data.stretches import stretch_blocks

SEQUENCE_TYPES: tuple[SequenceType, ...] = get_args(SequenceType)

# A shorter peptide may spell only bases by chance.
_SHORTEST_CERTAIN_NUCLEOTIDES = 25

# Bases; letters that only proteins have (I may be inosine); and those that tell nothing.
_CLASSES = (b"ACGTU", b"EFJLOPQZ", b"NX*?")
_CLASS_NUMBERS = {letter: number for number, letters in enumerate(_CLASSES) for letter in letters}
_CLASS_OF = bytes(_CLASS_NUMBERS.get(letter, len(_CLASSES)) for letter in bytes(range(256)).upper())


def alphabet_of(sequence_type: SequenceType) -> Alphabet:
    """Gives the alphabet of a type of sequence, and refuses an unknown type."""
    if sequence_type not in SEQUENCE_TYPES:
        raise OptionError(f"type must be protein, dna or rna, not {sequence_type!r}")
    return PROTEIN if sequence_type == "protein" else NUCLEOTIDE


def _tally(records: Records) -> Indices:
    """A row for each class of letter, with its count in each record."""
    kinds, lengths = len(_CLASSES) + 1, records.lengths
    counts = []
    for first, last in stretch_blocks(records.starts):
        bins = np.arange(0, kinds * (last - first), kinds).repeat(lengths[first:last])
        bins += np.frombuffer(b"".join(records.residues[first:last]).translate(_CLASS_OF), np.uint8)
        counts.append(np.bincount(bins, minlength=kinds * (last - first)))
    return np.concatenate(counts).reshape(-1, kinds).T[:-1]


def _is_rna(records: Records) -> bool:
    with_uracil = [
        residues for residues in records.residues if b"U" in residues or b"u" in residues
    ]
    uracils = sum(residues.upper().count(b"U") for residues in with_uracil)
    return uracils > 0 and uracils > sum(each.upper().count(b"T") for each in records.residues)


def _has_varied_bases(residues: bytes) -> bool:
    """Repeats such as poly-GA occur in proteins."""
    return len(set(residues.upper()) & set(b"ACGTU")) > 3


class _Evidence:
    def __init__(self, records: Records) -> None:
        self.records = records
        self.bases, self.amino_only, unknown = _tally(records)
        self.telling = records.lengths - unknown
        self.is_long_enough = self.telling >= _SHORTEST_CERTAIN_NUCLEOTIDES
        self.has_few_bases = self.is_long_enough & (self.bases < 0.5 * self.telling)
        # Such as a primer. Its letters are all ambiguity codes, so its company decides what it is.
        self.is_degenerate = self.has_few_bases & (self.amino_only == 0)

    def proteins(self) -> list[int]:
        is_protein = (self.amino_only > 0.02 * self.telling) | self.has_few_bases
        return np.flatnonzero(is_protein & ~self.is_degenerate).tolist()

    def nucleotides(self) -> list[int]:
        is_mostly_bases = self.is_long_enough & (self.bases >= 0.95 * self.telling)
        candidates = np.flatnonzero(is_mostly_bases & (self.amino_only == 0)).tolist()
        return [k for k in candidates if _has_varied_bases(self.records.residues[k])]


class MixtureError(InputError):
    """Proteins and nucleotides in one input. Its argument says which records are the odd ones."""

    def __str__(self) -> str:
        return f"{self.args[0]}; remove it, or set the type with --type"


def _mixture(records: Records, odd: list[int], are_proteins: bool) -> MixtureError:
    kind = "protein among DNA or RNA" if are_proteins else "DNA or RNA among proteins"
    return MixtureError(f"{records.describe(*odd)}: looks like {kind}")


def detect_type(records: Records) -> SequenceType:
    """Detects the one type of all the records. A mixture is an error that names the odd ones."""
    if records.declared_type:
        return records.declared_type
    evidence = _Evidence(records)
    if proteins := evidence.proteins():
        if nucleic := evidence.nucleotides():
            are_proteins = len(proteins) < len(nucleic)
            raise _mixture(records, proteins if are_proteins else nucleic, are_proteins)
        return "protein"
    if evidence.is_degenerate.any() and not evidence.nucleotides():
        return "protein"
    is_plain = ~evidence.is_degenerate
    telling = evidence.telling[is_plain].sum()
    if (
        evidence.bases[is_plain].sum() < 0.7 * telling
        or evidence.amino_only.sum() > 0.005 * telling
    ):
        return "protein"
    return "rna" if _is_rna(records) else "dna"


def require_type(records: Records, sequence_type: SequenceType) -> None:
    """Refuses each record that is clearly of another kind, whatever the records around it are."""
    evidence, is_protein = _Evidence(records), sequence_type == "protein"
    odd = evidence.nucleotides() if is_protein else evidence.proteins()
    if odd:
        raise _mixture(records, odd, not is_protein)
