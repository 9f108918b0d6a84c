"""What trimming removed or masked, in the numbers of the untrimmed alignment."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import BinaryIO, NamedTuple

import numpy as np

from colinea.data.arrays import Indices, Mask
from colinea.data.layout import Layout
from colinea.io.streams import encode_text
from colinea.io.tables import text_cell

_HEADER = b"# colinea trim 1\nwhat\trecord\tname\tfirst_column\tlast_column\treason\n"


class _Residues(NamedTuple):
    """Runs of residues, each within one row."""

    rows: Indices
    first_columns: Indices
    last_columns: Indices
    reason: str


@dataclass
class TrimReport:
    """Collects each step's losses. Rows and columns count from 0 here, and from 1 when written."""

    names: Sequence[str]  # of all the rows
    rows: dict[int, str] = field(default_factory=dict)  # the reason for each
    columns: dict[str, Mask] = field(default_factory=dict)  # by reason
    residues: list[_Residues] = field(default_factory=list)

    def add_residues(self, layout: Layout, rows: Indices, is_lost: Mask, reason: str) -> None:
        """Notes masked residues. Row k of the layout is rows[k] of the untrimmed alignment."""
        places = np.flatnonzero(is_lost)
        owners = np.searchsorted(layout.starts, places, "right") - 1
        firsts, lasts = _runs(places + owners)  # so that a run breaks where its row ends
        columns = layout.columns[places].astype(np.int64)
        self.residues.append(
            _Residues(rows[owners[firsts]], columns[firsts], columns[lasts], reason)
        )

    def write(self, stream: BinaryIO) -> None:
        """Writes a table with a line for each row, run of columns, and run of residues."""
        stream.write(_HEADER)
        stream.writelines(map(encode_text, self._lines()))

    def _lines(self) -> Iterator[str]:
        labels = [f"{number}\t{text_cell(name)}" for number, name in enumerate(self.names, 1)]
        for row, reason in sorted(self.rows.items()):
            yield f"row\t{labels[row]}\t\t\t{reason}\n"
        for first, last, reason in sorted(self._column_runs()):
            yield f"columns\t\t\t{first + 1}\t{last + 1}\t{reason}\n"
        for rows, firsts, lasts, reason in self.residues:
            for row, first, last in np.column_stack([rows, firsts, lasts]).tolist():
                yield f"residues\t{labels[row]}\t{first + 1}\t{last + 1}\t{reason}\n"

    def _column_runs(self) -> Iterator[tuple[int, int, str]]:
        for reason, is_lost in self.columns.items():
            columns = np.flatnonzero(is_lost)
            for first, last in zip(*_runs(columns), strict=True):
                yield int(columns[first]), int(columns[last]), reason


def _runs(numbers: Indices) -> tuple[Indices, Indices]:
    """The places of the first and the last of each run of consecutive numbers."""
    firsts = np.flatnonzero(np.diff(numbers, prepend=-2) > 1)
    return firsts, firsts + np.diff(firsts, append=len(numbers)) - 1
