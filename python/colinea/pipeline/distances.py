"""Distances between the rows of an alignment."""

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Doubles
from colinea.data.limits import require_memory
from colinea.data.records import Records
from colinea.data.sequence_type import alphabet_of

_CELLS_PER_BAND = 1 << 22


def require_room_for_distances(records: Records) -> None:
    """Refuses records whose table of distances cannot fit in memory."""
    require_memory(32 * len(records) ** 2, f"{records.source}: comparing {len(records):,} rows")


def p_distances(alignment: Alignment) -> Doubles:
    """For each two rows, the share of their aligned residue pairs that differ; 1 if there is none.

    Case is ignored, and so is a pair with an ambiguous residue.
    """
    require_room_for_distances(alignment.records)
    alphabet = alphabet_of(alignment.known_type())
    table = np.frombuffer(alphabet.encode(bytes(range(256))), np.uint8)
    letters = alignment.to_ascii()
    same, compared = np.zeros((2, len(alignment), len(alignment)))
    step = max(1, _CELLS_PER_BAND // len(alignment))
    for start in range(0, alignment.width, step):
        codes = table[letters[:, start : start + step]]
        # These sums of ones are exact in single precision, in whatever order BLAS adds them.
        marks = (codes < len(alphabet.definite)).astype(np.float32)
        compared += marks @ marks.T
        for code in range(len(alphabet.definite)):
            is_letter = codes == code
            marks = is_letter[:, is_letter.sum(axis=0) > 1].astype(np.float32)
            same += marks @ marks.T
    same /= np.maximum(compared, 1, out=compared)
    np.fill_diagonal(same, 1)
    distances: Doubles = 1 - same
    return distances
