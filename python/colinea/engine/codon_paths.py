"""Aligning bases with a relative's codons, across frameshifts."""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from colinea import _core
from colinea.data.arrays import Codes, Indices
from colinea.data.runtime import Runtime
from colinea.evidence.frame_parameters import Frames
from colinea.evidence.genetic_codes import ANY_BASE, codon_letters
from colinea.models.scoring import load_matrix

WHOLE = 0b111


class CodonPath(NamedTuple):
    """Its arrays have an element for each step, as cpp/pairwise/codons.hpp defines."""

    score: int
    codons: NDArray[np.int32]
    firsts: NDArray[np.int32]
    places: NDArray[np.int32]
    loose: NDArray[np.int32]

    def pairs(self) -> tuple[Indices, Indices]:
        """The bases that have a partner, and those partners among the relative's bases."""
        is_paired = self.places[:, None] >> np.arange(3) & 1
        steps, offsets = np.nonzero(is_paired)
        own = self.firsts[steps] + is_paired.cumsum(axis=1)[steps, offsets] - 1
        return own, 3 * self.codons[steps] + offsets


@cache
def _codon_scores(code: int | str) -> NDArray[np.int32]:
    matrix, letters = load_matrix("BLOSUM62"), codon_letters(code)
    amino_acids = list(matrix.encode(letters))
    scores = matrix.scores[np.ix_(amino_acids, amino_acids)].astype(np.int32)
    is_stop, is_unknown = (np.frombuffer(letters, np.uint8) == each for each in b"*X")
    scores[is_stop] = scores[:, is_stop] = Frames.stop_scores[0]
    scores[np.ix_(is_stop, is_stop)] = Frames.stop_scores[1]
    scores[is_unknown] = scores[:, is_unknown] = 0
    for bases in np.indices([ANY_BASE + 1] * 3).reshape(3, -1):
        is_known = np.maximum.outer(bases, bases) < ANY_BASE
        scores += np.where(np.equal.outer(bases, bases), 1, -1) * is_known
    return scores


def align_to_codons(
    bases: Codes,
    codons: Codes,
    code: int | str,
    shift_cost: int,
    runtime: Runtime,
    guide: Indices | None = None,
) -> CodonPath:
    """Aligns end to end; or locally, near a guide that gives each base its partner or -1."""
    band = np.tile([0, len(bases)], (len(codons) + 1, 1))
    if guide is not None:
        paired = np.flatnonzero(guide >= 0)
        # Each codon may have the bases from the match before it to the match after it.
        after = np.searchsorted(guide[paired], 3 * np.arange(len(band)))
        matches = np.concatenate([[0], paired, [len(bases)]])
        band = np.column_stack([matches[after] - Frames.margin, matches[after + 1] + Frames.margin])
    score, steps = _core.align_to_codons(
        runtime.native,
        np.minimum(bases, ANY_BASE),
        codons,
        band.clip(0, len(bases)),
        _codon_scores(code),
        [*Frames.gap_costs, shift_cost, Frames.part_mismatch],
        guide is not None,
    )
    return CodonPath(score, *steps.T)
