"""Optimal alignment of two sequences under a matrix and affine gaps."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import numpy as np

from colinea import _core
from colinea.data.arrays import Doubles, starts_of
from colinea.data.errors import OptionError
from colinea.data.runtime import Runtime
from colinea.models.scoring import Scoring

Mode: TypeAlias = Literal["global", "semi-global", "local"]

# A pair with more DP cells is aligned in linear space. Up to here the matrix fits in cache, and
# beyond it the second pass of Myers and Miller costs less than the memory traffic would.
MOST_STORED_CELLS = 1 << 22

_MODES = {
    "global": _core.Mode.GLOBAL,
    "semi-global": _core.Mode.SEMI_GLOBAL,
    "local": _core.Mode.LOCAL,
}
_ONLY_FIRST, _ONLY_SECOND = b"\1", b"\2"


def _native_mode(mode: Mode) -> _core.Mode:
    if mode not in _MODES:
        raise OptionError(f"mode must be global, semi-global or local, not {mode!r}")
    return _MODES[mode]


@dataclass(slots=True)
class PairwiseAlignment:
    """`spans` has the (start, end) of each sequence's aligned part: all of it, unless local.

    `path` has a byte per column: 0 for two residues, 1 for the first's alone, 2 for the second's.
    """

    score: float
    spans: tuple[tuple[int, int], tuple[int, int]]
    residues: tuple[bytes, bytes] = field(repr=False)
    path: bytes = field(repr=False)

    @property
    def rows(self) -> tuple[str, str]:
        """The aligned parts of the two sequences, with their gaps."""
        first, second = self.residues
        (first_start, first_end), (second_start, second_end) = self.spans
        return (
            _core.spread(first[first_start:first_end], self.path, True).decode(),
            _core.spread(second[second_start:second_end], self.path, False).decode(),
        )

    def __str__(self) -> str:
        return "\n".join(self.rows)


def align_pair(
    first: bytes,
    second: bytes,
    scoring: Scoring,
    mode: Mode,
    runtime: Runtime,
    most_stored_cells: int = MOST_STORED_CELLS,
) -> PairwiseAlignment:
    """Finds the best alignment of two sequences in this mode."""
    encode = scoring.matrix.encode
    score, x_start, x_end, y_start, y_end, path = _core.align_pair(
        runtime.native,
        scoring.native,
        _native_mode(mode),
        encode(first),
        encode(second),
        most_stored_cells,
    )
    spans = (x_start, x_end), (y_start, y_end)
    if mode == "semi-global":
        before = _ONLY_FIRST * x_start + _ONLY_SECOND * y_start
        after = _ONLY_FIRST * (len(first) - x_end) + _ONLY_SECOND * (len(second) - y_end)
        path, spans = before + path + after, ((0, len(first)), (0, len(second)))
    return PairwiseAlignment(score / scoring.scale, spans, (first, second), path)


def score_all_pairs(
    sequences: Sequence[bytes], scoring: Scoring, mode: Mode, runtime: Runtime
) -> Doubles:
    """Scores the best alignment of each two sequences, without tracing it."""
    codes = np.frombuffer(scoring.matrix.encode(b"".join(sequences)), np.uint8)
    starts = starts_of([len(sequence) for sequence in sequences])
    native = runtime.native_for("pairwise scores")
    scores = _core.all_scores(native, scoring.native, _native_mode(mode), codes, starts)
    scores /= scoring.scale
    return scores
