"""Where residues stand in an alignment, apart from what they are."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from colinea.data.arrays import Columns, Indices, starts_of
from colinea.data.family import Family
from colinea.data.stretches import take_stretches

_CELLS_PER_BLOCK = 1 << 18


class ColumnMerge(NamedTuple):
    """An alignment of two profiles: the new number of each one's columns."""

    first: Columns
    second: Columns
    width: int

    def flipped(self) -> "ColumnMerge":
        """The same alignment, with its two profiles exchanged."""
        return ColumnMerge(self.second, self.first, self.width)

    def stack(self, first: "Layout", second: "Layout") -> "Layout":
        """Applies the merge to the two profiles' rows: the first's, and then the second's."""
        return first.moved(self.first, self.width).followed_by(
            second.moved(self.second, self.width)
        )


@dataclass(frozen=True, eq=False)
class Layout:
    """A column number for each residue. Row k's are columns[starts[k]:starts[k + 1]], rising."""

    columns: Columns
    starts: Indices
    width: int

    @classmethod
    def of_rows(cls, rows: list[Columns], width: int) -> Self:
        """The layout with these columns for each row."""
        return cls(np.concatenate(rows), starts_of([len(row) for row in rows]), width)

    @classmethod
    def of_columns(cls, columns: Columns, starts: Indices) -> Self:
        """The layout that is just wide enough for these columns."""
        return cls(columns, starts, int(columns.max()) + 1)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> Columns:
        return self.columns[self.starts[row] : self.starts[row + 1]]

    def take(self, rows: Indices) -> "Layout":
        """These rows, in this order, in the same columns."""
        starts = starts_of(self.starts[rows + 1] - self.starts[rows])
        return Layout(take_stretches(self.columns, self.starts, rows), starts, self.width)

    def followed_by(self, other: "Layout") -> "Layout":
        """The rows of both, which share their columns."""
        starts = np.concatenate([self.starts[:-1], len(self.columns) + other.starts])
        return Layout(np.concatenate([self.columns, other.columns]), starts, self.width)

    def moved(self, new_columns: Columns, width: int) -> "Layout":
        """The same rows, with column k at new_columns[k]."""
        return Layout(new_columns[self.columns], self.starts, width)

    def coverage(self) -> Indices:
        """For each column, how many rows have begun and not yet ended. No row may be empty."""
        begun = np.bincount(self.columns[self.starts[:-1]], minlength=self.width + 1)
        ended = np.bincount(self.columns[self.starts[1:] - 1] + 1, minlength=self.width + 1)
        return np.cumsum(begun - ended)[:-1]

    def count_letters(self, family: Family) -> Indices:
        """How often each code of the family's alphabet stands in each column: columns x codes."""
        letters = len(family.alphabet.letters)
        counts = np.zeros(self.width * letters, np.int64)
        # A block's cells take 8 bytes each, but a small one would spend its time on the counts.
        step = max(len(counts), _CELLS_PER_BLOCK)
        for first in range(0, len(self.columns), step):
            block = slice(first, first + step)
            cells = self.columns[block].astype(np.int64) * letters + family.codes[block]
            counts += np.bincount(cells, minlength=len(counts))
        return counts.reshape(-1, letters)

    def without_empty_columns(self) -> "Layout":
        """The same rows, less the columns that none of them fills."""
        is_used = np.zeros(self.width, np.bool_)
        is_used[self.columns] = True
        numbers = np.cumsum(is_used, dtype=np.int32) - 1
        return Layout(numbers[self.columns], self.starts, int(is_used.sum()))
