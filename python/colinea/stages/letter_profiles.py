"""Progressive alignment by the sum of pairs, on profiles of letter frequencies.

cpp/drivers/profile_matching.cpp says how gaps are charged.
"""

import numpy as np

from colinea import _core
from colinea.data.alphabets import PROTEIN, Alphabet
from colinea.data.arrays import Columns, Indices
from colinea.data.errors import InputError, OptionError
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.models.scoring import MatrixLike, Scoring, SubstitutionMatrix, load_scoring

# A transition costs less than a transversion.
_BASE_SCORES = SubstitutionMatrix(
    "ACGT", np.array([[5.0, -3, -1, -3], [-3, 5, -3, -1], [-1, -3, 5, -3], [-3, -1, -3, 5]])
)
_LARGEST_SCORE = 10_000
# The cost of an end gap, as a share of an inner gap's opening and extension.
_END_OPEN, _END_EXTEND = 0.2, 0.25
# Added to every match, in extensions. Mean scores fall as profiles grow diverse; gap costs do not.
_MATCH_BONUS = 0.75
_LEAST_OCCUPANCY = 0.03
# The log odds of each amino acid within two residues of a gap, counted in the training pairs, in
# the order of PROTEIN.definite. Gaps fall in loops.
_GAP_PROPENSITY = np.array(
    [
        [-0.16, -0.06, 0.21, 0.26, -0.26, 0.01, 0.05, 0.29, 0.04, -0.34],
        [-0.23, 0.04, -0.14, -0.15, 0.45, 0.13, 0.01, -0.13, -0.13, -0.29],
    ]
).ravel()
_GAP_DISCOUNT = 0.4  # per unit of propensity


def letter_scoring(
    alphabet: Alphabet,
    matrix: "MatrixLike | None" = None,
    gap_open: float | None = None,
    gap_extend: float | None = None,
    least_occupancy: float = _LEAST_OCCUPANCY,
) -> _core.LetterScoring:
    """What is not given takes its default for the alphabet. Ambiguous letters score 0.

    A column that a smaller share of the rows fills than `least_occupancy` is set aside.
    """
    defaults = ("PFASUM43", 16, 0.8) if alphabet is PROTEIN else (_BASE_SCORES, 16, 2)
    gap_open = defaults[1] if gap_open is None else gap_open
    gap_extend = min(defaults[2], gap_open) if gap_extend is None else gap_extend
    scoring = load_scoring(defaults[0] if matrix is None else matrix, gap_open, gap_extend)
    return _native(scoring, alphabet, least_occupancy)


def _native(scoring: Scoring, alphabet: Alphabet, least_occupancy: float) -> _core.LetterScoring:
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
    opening, extend = scoring.gap_open - scoring.gap_extend, scoring.gap_extend
    scores += _MATCH_BONUS * extend
    discounts = _GAP_DISCOUNT * _GAP_PROPENSITY if alphabet is PROTEIN else np.zeros(len(codes))
    ends = _END_OPEN * opening, _END_EXTEND * extend
    return _core.LetterScoring(scores, (opening, extend), ends, least_occupancy, [*discounts, 0])


def merge_joins(
    family: Family, joins: Indices, scoring: _core.LetterScoring, runtime: Runtime
) -> tuple[Columns, Indices]:
    """Joins are as in a Tree, but may leave several roots.

    Returns each residue's column within its root, and the width of every node.
    """
    native = runtime.native_for("merging")
    return _core.merge_up(native, scoring, family.codes, family.starts, joins)


def merge_up(family: Family, tree: Tree, scoring: _core.LetterScoring, runtime: Runtime) -> Layout:
    columns, widths = merge_joins(family, np.array(tree.joins), scoring, runtime)
    return Layout(columns, family.starts, int(widths[-1]))
