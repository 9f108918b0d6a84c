"""Clustal W 2.1's choice of matrix and gap costs (Thompson et al. 1994, Larkin et al. 2007)."""

import math
from functools import cache
from typing import Literal, NamedTuple

import numpy as np

from colinea.data.alphabets import NUCLEOTIDE, PROTEIN, Alphabet
from colinea.data.arrays import Floats, Mask
from colinea.models.scoring import Scoring, SubstitutionMatrix, matrix_for

# Clustal W's matrix for nucleotides.
IUB = SubstitutionMatrix(NUCLEOTIDE.definite, np.where(np.eye(4), 10.0, -9.0))

SeriesName = Literal["gonnet", "blosum"]
# From the closest profiles to the farthest: the identity that they must exceed, their matrix, the
# matrix if they are short, and the scale of the gap opening cost.
SERIES = {
    "gonnet": (
        (0.35, "GONNET80", "GONNET80", 0.1875),
        (0.25, "GONNET120", "GONNET250", 0.375),
        (-math.inf, "GONNET160", "GONNET350", 0.375),
    ),
    "blosum": (
        (0.8, "BLOSUM80", "BLOSUM80", 0.75),
        (0.6, "BLOSUM62", "BLOSUM62", 0.75),
        (0.4, "BLOSUM45", "BLOSUM45", 0.75),
        (0.3, "BLOSUM45", "BLOSUM45", 0.5),
        (0.2, "BLOSUM45", "BLOSUM45", 0.6),
        (-math.inf, "BLOSUM30", "BLOSUM30", 0.6),
    ),
}
_SHORT = 100  # columns

# How much harder it is to open a gap after each amino acid (Pascarella and Argos 1992).
_GAP_FACTORS = {
    "A": 0.93, "C": 0.93, "D": 0.76, "E": 1.11, "F": 1.00, "G": 0.41, "H": 0.80,
    "I": 1.12, "K": 0.76, "L": 1.01, "M": 1.09, "N": 0.43, "P": 0.54, "Q": 0.87,
    "R": 0.52, "S": 0.56, "T": 0.69, "V": 1.05, "W": 1.03, "Y": 0.80,
}  # fmt: skip
_HYDROPHILIC = "GPSNDQEKR"


class Level(NamedTuple):
    """One step of a series."""

    matrix: str
    gap_scale: float


def level_for(series: str, identity: float, shorter_width: int) -> Level:
    """Chooses a series' matrix and gap scale for two profiles of this identity and width."""
    _, usual, if_short, gap_scale = next(step for step in SERIES[series] if identity > step[0])
    return Level(if_short if shorter_width < _SHORT else usual, gap_scale)


@cache
def profile_scores(matrix: str, alphabet: Alphabet) -> tuple[Floats, float]:
    """Raises a matrix until its mean mismatch is 0, as a gap's score is. Also says by how much."""
    chosen, count = matrix_for(alphabet, matrix, IUB), len(alphabet.definite)
    mismatches = chosen.scores[:count, :count][~np.eye(count, dtype=np.bool_)]
    lift = -float(mismatches.mean())
    return (chosen.scores + lift).astype(np.float32), lift


def length_factor(shorter: int, longer: int) -> float:
    """The factor on a protein gap's opening cost, from the two profiles' lengths."""
    return math.log10(shorter) / max(0.9, 1 + 0.5 * math.log10(shorter / longer))


@cache
def residue_gap_tables(alphabet: Alphabet) -> tuple[Floats, Mask]:
    """For each letter, its factor for opening a gap, and whether it is hydrophilic."""
    factors, hydrophilic = (_GAP_FACTORS, _HYDROPHILIC) if alphabet is PROTEIN else ({}, "")
    return (
        np.array([factors.get(letter, 1) for letter in alphabet.letters], np.float32),
        np.array([letter in hydrophilic for letter in alphabet.letters]),
    )


@cache
def pair_scoring(alphabet: Alphabet) -> Scoring:
    """Clustal W's matrix and gap costs for aligning two sequences on their own."""
    gaps = (10, 0.1) if alphabet is PROTEIN else (15, 6.66)
    return Scoring(matrix_for(alphabet, "GONNET250", IUB), *gaps)
