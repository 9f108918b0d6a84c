"""Substitution matrices and affine gap costs, as the integer kernels take them."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from colinea import _core
from colinea.data.alphabets import PROTEIN, Alphabet
from colinea.data.arrays import Doubles
from colinea.data.caching import cached_property
from colinea.data.errors import InputError, OptionError
from colinea.models.tables import read_triangle

# A name such as "BLOSUM62"; a mapping from pairs of letters to scores; or a Biopython or
# scoring-matrices matrix.
MatrixLike: TypeAlias = "str | Mapping[tuple[str, str], float] | SubstitutionMatrix | Any"

_MOST_DECIMALS = 6
_LARGEST_INTEGER = 2**31 - 1
_UNSCORED = 255
_GONNET_SERIES = ("GONNET80", "GONNET120", "GONNET160", "GONNET250", "GONNET350")


@dataclass(frozen=True, eq=False)
class SubstitutionMatrix:
    letters: str  # empty for a matrix that is only indexed by codes
    scores: Doubles

    def __post_init__(self) -> None:
        if not self.letters.isascii() or len(set(self.letters.upper())) not in (
            0,
            len(self.scores),
        ):
            raise OptionError("a matrix needs one row for each letter, whatever its case")
        if not np.isfinite(self.scores).all():
            raise OptionError("a matrix needs a finite score for every pair of its letters")
        if (self.scores != self.scores.T).any():
            raise OptionError("a matrix must be symmetric")

    @cached_property
    def _table(self) -> bytes:
        """A letter that the matrix lacks is scored as its X, or in a nucleotide matrix as its N."""
        codes = {letter: code for code, letter in enumerate(self.letters.upper())}
        is_nucleotide = "E" not in codes
        if is_nucleotide and (thymine := codes.get("T", codes.get("U"))) is not None:
            codes = {"T": thymine, "U": thymine} | codes
        unknown = codes.get("N" if is_nucleotide else "X", _UNSCORED)
        return bytes(
            codes.get(letter, unknown) for letter in bytes(range(256)).upper().decode("latin-1")
        )

    def encode(self, residues: bytes) -> bytes:
        """Turns residues into this matrix's row numbers."""
        codes = residues.translate(self._table)
        if _UNSCORED in codes:
            raise InputError(
                f"the matrix has no scores for {chr(residues[codes.index(_UNSCORED)])!r}"
            )
        return codes

    def over(self, alphabet: Alphabet) -> "SubstitutionMatrix":
        """Indexed by the alphabet's codes. An ambiguous letter has the mean of its meanings."""
        codes = list(alphabet.definite.encode().translate(self._table))
        if len(set(codes) - {_UNSCORED}) < len(codes):
            raise OptionError(f"the matrix needs scores for each of {alphabet.definite}")
        return _of_definite_letters(self.scores[np.ix_(codes, codes)], alphabet)

    def non_negative(self) -> "SubstitutionMatrix":
        """Raised, if need be, until its lowest score is 0."""
        return SubstitutionMatrix(self.letters, self.scores - min(0, self.scores.min()))


def _of_definite_letters(scores: Doubles, alphabet: Alphabet) -> SubstitutionMatrix:
    """Means are rounded to the matrix's own decimals, which keeps the kernels' integers narrow."""
    decimals = next(
        (d for d in range(_MOST_DECIMALS) if np.allclose(scores, scores.round(d), 0, 1e-9)),
        _MOST_DECIMALS,
    )
    means = np.einsum(
        "aj,bj->ab", np.einsum("ai,ij->aj", alphabet.meanings, scores), alphabet.meanings
    )
    return SubstitutionMatrix(alphabet.letters, np.maximum(means, means.T).round(decimals))


@lru_cache(maxsize=64)
def _named_matrix(name: str) -> SubstitutionMatrix:
    if name in _GONNET_SERIES:
        return _of_definite_letters(read_triangle(f"{name.lower()}.txt"), PROTEIN)
    from scoring_matrices import ScoringMatrix

    if name in ScoringMatrix.BUILTIN_MATRICES:
        return load_matrix(ScoringMatrix.from_name(name))
    from Bio.Align import substitution_matrices

    if name in substitution_matrices.load():
        return load_matrix(substitution_matrices.load(name))
    raise OptionError(f"unknown matrix {name!r}; try BLOSUM62, PAM250, PFASUM60 or NUC.4.4")


def load_matrix(matrix: MatrixLike) -> SubstitutionMatrix:
    """Makes a matrix of a name, a mapping of letter pairs, or a Biopython matrix."""
    if isinstance(matrix, SubstitutionMatrix):
        return matrix
    if isinstance(matrix, str):
        return _named_matrix(matrix.upper())
    if hasattr(matrix, "alphabet"):
        return SubstitutionMatrix("".join(matrix.alphabet), np.array(matrix, np.float64))
    if isinstance(matrix, Mapping) and matrix:
        letters = sorted({letter for pair in matrix for letter in pair})
        scores = [
            [matrix.get((a, b), matrix.get((b, a), math.nan)) for b in letters] for a in letters
        ]
        return SubstitutionMatrix("".join(letters), np.array(scores, np.float64))
    raise OptionError("a matrix is a name, a mapping of letter pairs, or a Biopython matrix")


@dataclass(frozen=True, eq=False)
class Scoring:
    """A gap of k residues costs gap_open + (k - 1) * gap_extend.

    Scores are scaled to integers, exactly if they have at most six decimals.
    """

    matrix: SubstitutionMatrix
    gap_open: float
    gap_extend: float

    def __post_init__(self) -> None:
        if not 0 <= self.gap_extend <= self.gap_open < math.inf:
            raise OptionError(
                "gap costs are positive, and gap_open is at least gap_extend; "
                f"not {self.gap_open} and {self.gap_extend}"
            )

    @cached_property
    def scale(self) -> float:
        """Kernel scores per unit of score. The smaller it is, the narrower the integers."""
        values = np.append(self.matrix.scores, [self.gap_open, self.gap_extend])
        most = _LARGEST_INTEGER / max(1, np.abs(values).max())
        if most < 1:
            raise OptionError(f"scores and gap costs must be below {_LARGEST_INTEGER:,}")
        power: int = 10 ** min(_MOST_DECIMALS, int(math.log10(most)))
        return power // math.gcd(power, *np.rint(values * power).astype(np.int64).tolist())

    @cached_property
    def native(self) -> _core.Scoring:
        """The scoring in integers, as the kernels take it."""
        scores = np.ascontiguousarray(np.rint(self.matrix.scores * self.scale), np.int64)
        gaps = round(self.gap_open * self.scale), round(self.gap_extend * self.scale)
        return _core.Scoring(scores, *gaps)


@lru_cache(maxsize=64)
def _named_scoring(name: str, gap_open: float, gap_extend: float) -> Scoring:
    return Scoring(load_matrix(name), gap_open, gap_extend)


def load_scoring(matrix: MatrixLike, gap_open: float, gap_extend: float) -> Scoring:
    """Makes a scoring of any form of matrix and two gap costs."""
    if isinstance(matrix, str):
        return _named_scoring(matrix, gap_open, gap_extend)
    return Scoring(load_matrix(matrix), gap_open, gap_extend)


@lru_cache(maxsize=64)
def _named_over(name: str, alphabet: Alphabet) -> SubstitutionMatrix:
    return load_matrix(name).over(alphabet)


def matrix_for(
    alphabet: Alphabet, protein: MatrixLike, nucleotide: MatrixLike
) -> SubstitutionMatrix:
    """Whichever suits the alphabet, indexed by its codes."""
    matrix = protein if alphabet is PROTEIN else nucleotide
    if isinstance(matrix, str):
        return _named_over(matrix, alphabet)
    return load_matrix(matrix).over(alphabet)
