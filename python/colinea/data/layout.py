"""Where residues stand in an alignment, apart from what they are."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from colinea.data.arrays import Columns, Indices, starts_of
from colinea.data.stretches import take_stretches


class ColumnMerge(NamedTuple):
    """An alignment of two profiles: the new number of each one's columns."""

    first: Columns
    second: Columns
    width: int


@dataclass(frozen=True, eq=False)
class Layout:
    """A column number for each residue. Row k's are columns[starts[k]:starts[k + 1]], rising."""

    columns: Columns
    starts: Indices
    width: int

    @classmethod
    def of_rows(cls, rows: list[Columns], width: int) -> Self:
        return cls(np.concatenate(rows), starts_of([len(row) for row in rows]), width)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> Columns:
        return self.columns[self.starts[row] : self.starts[row + 1]]

    def take(self, rows: Indices) -> "Layout":
        """These rows, in this order, in the same columns."""
        starts = starts_of(self.starts[rows + 1] - self.starts[rows])
        return Layout(take_stretches(self.columns, self.starts, rows), starts, self.width)

    def without_empty_columns(self) -> "Layout":
        is_used = np.zeros(self.width, np.bool_)
        is_used[self.columns] = True
        numbers = np.cumsum(is_used, dtype=np.int32) - 1
        return Layout(numbers[self.columns], self.starts, int(is_used.sum()))
