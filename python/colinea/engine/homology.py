"""Evidence of homology from local alignment: Smith-Waterman scores and their significance."""

from functools import cache

import numpy as np

from colinea import _core
from colinea.data.alphabets import PROTEIN, Alphabet
from colinea.data.arrays import Doubles, Indices
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.engine.parameters import Homology
from colinea.models.scoring import Scoring, SubstitutionMatrix, load_matrix
from colinea.stages.pairwise import MOST_STORED_CELLS


@cache
def _scoring(alphabet: Alphabet) -> Scoring:
    if alphabet is PROTEIN:
        matrix = load_matrix("BLOSUM62")
    else:
        scores = np.where(np.eye(4), Homology.match, Homology.mismatch).astype(float)
        matrix = SubstitutionMatrix(alphabet.definite, scores)
    return Scoring(matrix.over(alphabet), *Homology.gap_costs[alphabet])


def _significance(scores: Doubles, cells: Doubles, alphabet: Alphabet) -> Doubles:
    """Karlin and Altschul's statistic, as -log2 of the expected number of such hits by chance."""
    bits: Doubles = Homology.bits_per_score[alphabet] * scores - np.log2(cells)
    return bits + Homology.offset[alphabet]


def pair_significance(family: Family, pairs: Indices, runtime: Runtime) -> Doubles:
    """The significance of each pair's best local alignment, in bits. Chance gives about 0."""
    scoring = _scoring(family.alphabet)
    scores = _core.local_scores(runtime.native, scoring.native, family.codes, family.starts, pairs)
    cells = family.lengths[pairs].prod(axis=1, dtype=np.float64)
    return _significance(scores / scoring.scale, cells, family.alphabet)


def cross_significance(queries: Family, targets: Family | None, runtime: Runtime) -> Doubles:
    """The same for each query and each target, or with no targets for each two queries."""
    scoring, native = _scoring(queries.alphabet), runtime.native_for("local scores")
    arguments = native, scoring.native, _core.Mode.LOCAL, queries.codes, queries.starts
    if targets is None:
        scores = _core.all_scores(*arguments)
    else:
        scores = _core.cross_scores(*arguments, targets.codes, targets.starts).astype(np.float64)
    cells = np.multiply.outer(queries.lengths, (targets or queries).lengths, dtype=np.float64)
    return _significance(scores / scoring.scale, cells, queries.alphabet)


def best_local_diagonal(x: bytes, y: bytes, alphabet: Alphabet, runtime: Runtime) -> int | None:
    """Where x's first code lies in y by their best local alignment; None if that may be chance."""
    scoring = _scoring(alphabet)
    arguments = runtime.native, scoring.native, _core.Mode.LOCAL, x, y, MOST_STORED_CELLS
    score, x_start, _, y_start, _, _ = _core.align_pair(*arguments)
    bits = _significance(
        np.array(score / scoring.scale), np.array(float(len(x) * len(y))), alphabet
    )
    return y_start - x_start if bits > Homology.beyond_doubt else None
