"""How much of a reference alignment another alignment reproduces."""

from typing import NamedTuple

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Indices, Mask
from colinea.data.caching import cached_property
from colinea.data.errors import InputError
from colinea.evaluation.matching import match_records
from colinea.evaluation.shifts import PairMeasures, compare_pairs
from colinea.io.sources import Source, load_alignment

# Each is a property of Scores, and a column of a results file.
MEASURES = {
    "sp": "SP",
    "tc": "TC",
    "developer": "Developer Score",
    "modeler": "Modeler score",
    "shift": "Shift score",
    "ac_w": "AC_w",
    "ac_a": "AC_a",
    "acc_scr": "Acc_SCR",
    "pse": "Position shift error",
}
_COUNTS = ("correct_pairs", "reference_pairs", "correct_columns", "reference_columns")


def _pairs(counts: Indices) -> Indices:
    return counts * (counts - 1) // 2


class _Groups(NamedTuple):
    """A group is the residues that share a column in both alignments."""

    reference_column: Indices
    test_column: Indices
    size: Indices
    column_sizes: Indices  # of the reference's columns

    def correct_pairs(self) -> Indices:
        """In each column of the reference."""
        pairs = np.bincount(self.reference_column, _pairs(self.size), len(self.column_sizes))
        return pairs.astype(np.int64)

    def are_whole(self) -> Mask:
        is_whole: Mask = (self.size == self.column_sizes[self.reference_column]) & (self.size > 1)
        return is_whole


def _upper_case_residues(reference: Alignment) -> Mask:
    """The assessed residues. A reference with no upper case at all is assessed whole."""
    letters = np.frombuffer(b"".join(reference.records.residues), np.uint8)
    is_upper = (letters >= ord("A")) & (letters <= ord("Z"))
    return is_upper if is_upper.any() else ~is_upper


class Scores:
    """The measures that docs/scoring.md defines. Each is computed when first asked for.

    `conserved` marks the reference's columns that lie in structurally conserved regions. Without
    it they are those with at least two assessed residues.
    """

    def __init__(self, test: Alignment, reference: Alignment, conserved: Mask | None = None):
        self.rows = match_records(test.records, reference.records)
        self._test, self._reference = test.layout.take(self.rows), reference.layout
        self._is_assessed = _upper_case_residues(reference)
        self._core = self._group(self._is_assessed)
        sizes = self._core.column_sizes
        self.conserved: Mask = sizes > 1 if conserved is None else conserved
        self._given_regions = conserved is not None
        self.reference_pairs = int(_pairs(sizes).sum())
        self.reference_columns = int((sizes > 1).sum())
        if not self.reference_pairs:
            raise InputError(
                f"{reference.records.source}: aligns no two residues, so nothing can be scored"
            )
        self.correct_pairs = int(_pairs(self._core.size).sum())
        self.correct_columns = int(self._core.are_whole().sum())

    @cached_property
    def _places(self) -> Indices:
        """Each residue's columns in both alignments, as one number."""
        return self._reference.columns.astype(np.int64) * self._test.width + self._test.columns

    def _group(self, chosen: Mask | slice) -> _Groups:
        places, sizes = np.unique(self._places[chosen], return_counts=True)
        column_sizes = np.bincount(self._reference.columns[chosen], minlength=self._reference.width)
        return _Groups(places // self._test.width, places % self._test.width, sizes, column_sizes)

    @cached_property
    def _whole(self) -> _Groups:
        return self._core if self._is_assessed.all() else self._group(slice(None))

    @cached_property
    def _test_sizes(self) -> Indices:
        return np.bincount(self._test.columns, minlength=self._test.width)

    @cached_property
    def by_pairs(self) -> PairMeasures:
        """The measures that compare one pair of sequences at a time."""
        return compare_pairs(self._test, self._reference, self._is_assessed)

    @property
    def sp(self) -> float:
        """The sum-of-pairs score: the share of the reference's assessed pairs that are right."""
        return self.correct_pairs / self.reference_pairs

    @property
    def tc(self) -> float:
        """The total column score: the share of the reference's assessed columns that are whole."""
        return self.correct_columns / self.reference_columns

    @property
    def developer(self) -> float | None:
        """The developer's score: SP over the columns with few gaps. None if there are none."""
        sizes, count = self._whole.column_sizes, len(self.rows)
        is_full = count - sizes < max(1, count // 5)
        pairs = int(_pairs(sizes[is_full]).sum())
        return int(self._whole.correct_pairs()[is_full].sum()) / pairs if pairs else None

    @property
    def modeler(self) -> float:
        """The modeler's score: the share of the test's pairs that are correct."""
        unassessed = np.bincount(self._test.columns[~self._is_assessed])
        test_pairs = int(_pairs(self._test_sizes).sum() - _pairs(unassessed).sum())
        return self.correct_pairs / max(1, test_pairs)

    @property
    def shift(self) -> float:
        """Cline's shift score, which gives partial credit for a near miss."""
        return self.by_pairs.shift

    @property
    def ac_w(self) -> float:
        """OXBench's AC_w: the share of the reference's columns that are reproduced exactly."""
        groups = self._whole
        is_exact = groups.are_whole() & (groups.size == self._test_sizes[groups.test_column])
        return int(is_exact.sum()) / int((groups.column_sizes > 1).sum())

    @property
    def ac_a(self) -> float:
        """OXBench's AC_a: the accuracy of each pair of sequences, averaged."""
        return self.by_pairs.accuracy

    @cached_property
    def regions(self) -> Indices:
        """For each column of the reference, the number of its conserved region from 1, or 0."""
        # A column of nothing but gaps does not end a region.
        used = np.flatnonzero(self._whole.column_sizes)
        is_inside = self.conserved[used]
        numbers = np.zeros(self._reference.width, np.int64)
        numbers[used] = np.cumsum(np.diff(is_inside, prepend=False) & is_inside) * is_inside
        return numbers

    @property
    def acc_scr(self) -> float | None:
        """OXBench's accuracy within structurally conserved regions. None if there is none."""
        groups = self._whole if self._given_regions else self._core
        correct = np.bincount(self.regions, groups.correct_pairs())[1:]
        pairs = np.bincount(self.regions, _pairs(groups.column_sizes))[1:]
        return float((correct / pairs).mean()) if len(pairs) else None

    @property
    def pse(self) -> float:
        """OXBench's position shift error, averaged over the sequences."""
        return float(self.by_pairs.shift_errors[np.diff(self._reference.starts) > 0].mean())

    def misaligned(self) -> Mask:
        """Marks each residue of the reference that is parted from the bulk of its column."""
        groups = self._whole
        by_size = np.lexsort((-groups.size, groups.reference_column))
        columns, firsts = np.unique(groups.reference_column[by_size], return_index=True)
        largest = by_size[firsts]
        has_no_bulk = (groups.size[largest] == 1) & (groups.column_sizes[columns] > 1)
        home = np.full(self._reference.width, -1)
        home[columns] = np.where(has_no_bulk, -1, groups.test_column[largest])
        is_away: Mask = home[self._reference.columns] != self._test.columns
        return is_away

    def as_dict(self) -> dict[str, float | None]:
        """Every measure and count, by name."""
        return {name: getattr(self, name) for name in (*MEASURES, *_COUNTS)}

    def __repr__(self) -> str:
        return f"<Scores sp={self.sp:.4f} tc={self.tc:.4f}>"


def score(test: Source, reference: Source) -> Scores:
    """The share of the reference's residue pairs (sp) and columns (tc) that the test reproduces.

    Only the reference's upper-case residues count. The test may have more sequences. The result
    also has `developer`, `modeler`, `shift`, `ac_w`, `ac_a`, `acc_scr` and `pse`.

    >>> score(["ACD-", "AC-D"], ["ACD", "ACD"]).sp
    0.6666666666666666
    """
    return Scores(load_alignment(test), load_alignment(reference))
