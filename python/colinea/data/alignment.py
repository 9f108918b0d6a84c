"""A multiple alignment: the untouched sequences, and a column number for each residue."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Self

import numpy as np

from colinea.data.arrays import Codes
from colinea.data.errors import InputError
from colinea.data.layout import Layout
from colinea.data.records import Records
from colinea.data.residues import GAPS
from colinea.data.sequence_type import SequenceType

_BYTES_PER_BLOCK = 1 << 22


@dataclass(frozen=True, eq=False, repr=False)
class Alignment:
    """Iterating gives (name, row) pairs. Gapped text is made only when asked for."""

    records: Records
    layout: Layout
    type: SequenceType | None = None
    warnings: tuple[str, ...] = ()
    alternatives: tuple["Alignment", ...] = ()  # runners-up, from a method that ranks several
    details: Mapping[str, Any] = field(default_factory=dict)  # what else the method found

    @classmethod
    def of_rows(cls, names: Sequence[str], rows: Sequence[bytes], source: str = "input") -> Self:
        records = Records(names, [row.translate(None, GAPS) for row in rows], source)
        width = len(rows[0])
        for index, row in enumerate(rows):
            if len(row) != width:
                raise InputError(
                    f"{records.describe(index)}: has {len(row)} columns, but the first record has "
                    f"{width}; is this an alignment?"
                )
        is_residue = np.ones(256, np.bool_)
        is_residue[list(GAPS)] = False
        columns = [
            np.flatnonzero(is_residue[np.frombuffer(row, np.uint8)]).astype(np.int32)
            for row in rows
        ]
        return cls(records, Layout.of_rows(columns, width))

    @cached_property
    def names(self) -> list[str]:
        return list(self.records.names)

    @cached_property
    def rows(self) -> list[str]:
        """The gapped sequences, with "-" for a gap."""
        return [row for _, row in self]

    @property
    def width(self) -> int:
        return self.layout.width

    def blocks(self) -> Iterator[Codes]:
        """The gapped rows as ASCII, a few megabytes of them at a time."""
        starts, width = self.layout.starts, self.width
        step = max(1, _BYTES_PER_BLOCK // max(1, width))
        for first in range(0, len(self), step):
            last = min(first + step, len(self))
            block = np.full((last - first, width), ord("-"), np.uint8)
            places = np.repeat(np.arange(last - first) * width, np.diff(starts[first : last + 1]))
            places += self.layout.columns[starts[first] : starts[last]]
            residues = b"".join(self.records.residues[first:last])
            block.reshape(-1)[places] = np.frombuffer(residues, np.uint8)
            yield block

    def __len__(self) -> int:
        return len(self.records)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        rows = (row.tobytes().decode() for block in self.blocks() for row in block)
        return zip(self.records.names, rows, strict=True)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Alignment):
            return NotImplemented
        return len(self) == len(other) and all(a == b for a, b in zip(self, other, strict=True))

    def __repr__(self) -> str:
        return f"<Alignment of {len(self)} sequences in {self.width} columns>"
