"""How much of a reference alignment another alignment reproduces."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Indices
from colinea.data.errors import InputError
from colinea.io.sources import Source, load_alignment


@dataclass(frozen=True)
class Scores:
    """From 0 to 1, over the reference's upper-case residues."""

    sp: float  # correct_pairs / reference_pairs
    tc: float  # correct_columns / reference_columns
    correct_pairs: int
    reference_pairs: int
    correct_columns: int
    reference_columns: int  # those with at least two assessed residues


def _identifier(name: str) -> str:
    return next(iter(name.split()), "")


def matching_rows(test: Alignment, reference: Alignment) -> Indices:
    """The row of the test for each row of the reference.

    Rows match by identifier and residues. Among several, the same whole header is preferred, and
    then the earliest row.
    """
    unused: defaultdict[str, list[int]] = defaultdict(list)
    for row, name in enumerate(test.names):
        unused[_identifier(name)].append(row)
    rows = []
    for index, name in enumerate(reference.names):
        named, residues = unused[_identifier(name)], reference.records.residues[index].upper()
        if not named:
            raise InputError(
                f"{reference.records.describe(index)}: is not in {test.records.source}"
            )
        same = [row for row in named if test.records.residues[row].upper() == residues]
        if not same:
            raise InputError(
                f"{test.records.describe(named[0])}: its residues differ from those in "
                f"{reference.records.source}"
            )
        rows.append(min(same, key=lambda row: test.names[row] != name))
        named.remove(rows[-1])
    return np.array(rows)


def _pairs(counts: Indices) -> int:
    return int((counts * (counts - 1)).sum()) // 2


def score_against(test: Alignment, reference: Alignment) -> Scores:
    """A reference with no upper case at all is assessed whole."""
    in_test = test.layout.take(matching_rows(test, reference)).columns
    letters = np.frombuffer(b"".join(reference.records.residues), np.uint8)
    is_assessed = (letters >= ord("A")) & (letters <= ord("Z"))
    if not is_assessed.any():
        is_assessed[:] = True
    in_reference = reference.layout.columns[is_assessed].astype(np.int64)
    sizes = np.bincount(in_reference)
    if not _pairs(sizes):
        raise InputError(
            f"{reference.records.source}: aligns no two residues, so nothing can be scored"
        )
    # A group is the residues that share a column in both alignments.
    groups, counts = np.unique(in_reference * test.width + in_test[is_assessed], return_counts=True)
    correct_columns = int(((counts == sizes[groups // test.width]) & (counts > 1)).sum())
    columns = int((sizes > 1).sum())
    correct_pairs, pairs = _pairs(counts), _pairs(sizes)
    return Scores(
        correct_pairs / pairs,
        correct_columns / columns,
        correct_pairs,
        pairs,
        correct_columns,
        columns,
    )


def score(test: Source, reference: Source) -> Scores:
    """The share of the reference's residue pairs (sp) and columns (tc) that the test reproduces.

    Only the reference's upper-case residues count. The test may have more sequences.

    >>> score(["ACD-", "AC-D"], ["ACD", "ACD"]).sp
    0.6666666666666666
    """
    return score_against(load_alignment(test), load_alignment(reference))
