"""Progressive alignment by the sum of pairs, on profiles of letter frequencies."""

import numpy as np

from colinea import _core
from colinea.data.alphabets import PROTEIN, Alphabet
from colinea.data.arrays import Columns
from colinea.data.errors import InputError, OptionError
from colinea.data.family import Family
from colinea.data.forest import Forest
from colinea.data.runtime import Runtime
from colinea.engine.parameters import Anchors, Distance, QuickMerge
from colinea.models.automaton import GapScales
from colinea.models.scoring import MatrixLike, Scoring, SubstitutionMatrix, load_scoring

_LARGEST_SCORE = 10_000  # the kernel works in single precision


def quick_scoring(
    alphabet: Alphabet,
    matrix: "MatrixLike | None" = None,
    gap_open: float | None = None,
    gap_extend: float | None = None,
) -> Scoring:
    """The scoring of quick merges. What is not given takes its default for the alphabet."""
    if matrix is None:
        matrix = QuickMerge.protein_matrix if alphabet is PROTEIN else _base_matrix()
    if gap_open is None:
        gap_open = QuickMerge.gap_open
    if gap_extend is None:
        gap_extend = min(QuickMerge.gap_extend[alphabet], gap_open)
    return load_scoring(matrix, gap_open, gap_extend)


def scaled_scoring(alphabet: Alphabet, scales: GapScales) -> Scoring:
    """The default scoring of quick merges, with its gap costs multiplied."""
    gap_open = QuickMerge.gap_open * scales.open
    gap_extend = min(QuickMerge.gap_extend[alphabet] * scales.extend, gap_open)
    return quick_scoring(alphabet, None, gap_open, gap_extend)


def _base_matrix() -> SubstitutionMatrix:
    # In ACGT, a transition is two letters away.
    row = [
        QuickMerge.match,
        QuickMerge.transversion,
        QuickMerge.transition,
        QuickMerge.transversion,
    ]
    return SubstitutionMatrix("ACGT", np.array([row[-k:] + row[:-k] for k in range(4)], float))


def letter_scoring(
    alphabet: Alphabet, scoring: Scoring | None = None, least_occupancy: float | None = None
) -> _core.LetterScoring:
    """A scoring with all else that the C++ merges need. Ambiguous letters score 0."""
    scoring = scoring or quick_scoring(alphabet)
    try:
        codes = list(scoring.matrix.encode(alphabet.definite.encode()))
    except InputError as error:
        raise OptionError(str(error)) from None
    if len(set(codes)) < len(codes):
        raise OptionError(f"the matrix needs a row for each of {alphabet.definite}")
    given = scoring.matrix.scores[codes][:, codes]
    if max(float(np.abs(given).max()), scoring.gap_open) > _LARGEST_SCORE:
        raise OptionError(f"scores and gap costs must be at most {_LARGEST_SCORE:,}")
    scores = np.zeros((len(codes) + 1, len(codes) + 1), np.float32)
    scores[:-1, :-1] = given
    scores += QuickMerge.match_bonus * scoring.gap_extend
    propensities = QuickMerge.gap_propensity if alphabet is PROTEIN else [0] * len(codes)
    return _core.LetterScoring(
        scores,
        scoring.gap_open,
        scoring.gap_extend,
        [*(QuickMerge.gap_discount * each for each in propensities), 0],
        least_occupancy or QuickMerge.least_occupancy,
        Distance.kmer_agreement[alphabet],
        QuickMerge,
        Anchors,
    )


def merge_quickly(
    family: Family, clusters: Forest, scoring: _core.LetterScoring, runtime: Runtime
) -> Columns:
    """Aligns each cluster up its tree. Returns each residue's column within its cluster."""
    native = runtime.native_for("merging")
    return _core.merge_up(native, scoring, family.codes, family.starts, clusters.joins)
