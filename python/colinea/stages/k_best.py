"""The k best alignments of a sequence with another, or with each of several profile HMMs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from colinea import _core
from colinea.data.arrays import Codes, Doubles
from colinea.data.errors import OptionError
from colinea.data.layout import ColumnMerge
from colinea.data.limits import require_memory
from colinea.data.runtime import Runtime
from colinea.models.scoring import Scoring
from colinea.stages.pairwise import Mode, PairwiseAlignment

# The steps of a path.
MATCH, DELETION, INSERTION = range(3)
# The rows of a junction's step scores: two for a match, and one for each kind of gap.
SCALE, OFFSET, DELETING, INSERTING = range(4)
BYTES_PER_CELL = 24


class StepProfile(NamedTuple):
    """cpp/pairwise/k_best.hpp defines the score of a path."""

    scores: Doubles  # of each column against each letter
    steps: Doubles  # by junction, row and previous step


class RankedPath(NamedTuple):
    profile: int
    score: float
    steps: bytes

    def merge(self) -> ColumnMerge:
        """The path as a merge of the two sides' columns."""
        steps = np.frombuffer(self.steps, np.uint8)
        first, second = np.flatnonzero(steps != INSERTION), np.flatnonzero(steps != DELETION)
        return ColumnMerge(first.astype(np.int32), second.astype(np.int32), len(steps))


def affine_steps(length: int, gap_open: float, gap_extend: float) -> Doubles:
    """The step scores of a lone sequence."""
    one_junction = [
        [1, 1, 1],
        [0, 0, 0],
        [-gap_open, -gap_extend, -gap_open],
        [-gap_open, -gap_open, -gap_extend],
    ]
    return np.tile(np.array(one_junction, np.float64), (length + 1, 1, 1))


def k_best_paths(
    profiles: Sequence[StepProfile], codes: Codes, k: int, free_ends: bool, runtime: Runtime
) -> list[RankedPath]:
    """Up to k for each profile in turn, best first."""
    paths = _core.k_best_paths(runtime.native, profiles, codes, free_ends, k)
    return [RankedPath(*path) for path in paths]


def k_best_pairs(
    first: bytes, second: bytes, k: int, scoring: Scoring, mode: Mode, runtime: Runtime
) -> list[PairwiseAlignment]:
    """Finds the k best alignments of two sequences, best first."""
    if k < 1:
        raise OptionError(f"k must be at least 1, not {k}")
    if mode not in ("global", "semi-global"):
        raise OptionError(f"mode must be global or semi-global, not {mode!r}")
    require_memory(
        BYTES_PER_CELL * (len(first) + 1) * (len(second) + 1) + k * (400 + 2 * len(first + second)),
        f"finding {k:,} alignments of {len(first):,} and {len(second):,} residues",
    )
    x, y = (np.frombuffer(scoring.matrix.encode(text), np.uint8) for text in (first, second))
    # Whole numbers add up exactly, so ties are true ties.
    gaps = round(scoring.gap_open * scoring.scale), round(scoring.gap_extend * scoring.scale)
    scores = np.rint(scoring.matrix.scores[x] * scoring.scale)
    profile = StepProfile(scores, affine_steps(len(x), *gaps))
    spans = (0, len(first)), (0, len(second))
    return [
        PairwiseAlignment(score / scoring.scale, spans, (first, second), steps)
        for _, score, steps in k_best_paths([profile], y, k, mode == "semi-global", runtime)
    ]
