"""An alignment's annotation, in the terms of Stockholm's markup lines."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import count
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from colinea.data.arrays import Columns, Indices, Mask
from colinea.data.base_pairs import base_pairs
from colinea.data.layout import Layout

if TYPE_CHECKING:
    from colinea.data.alignment import Alignment

# Tags and their texts, in order. A tag may repeat.
Notes: TypeAlias = Sequence[tuple[str, str]]
# For each tag, an ASCII character for each column.
Marks: TypeAlias = Mapping[str, str]

BLANK = "."
_NO_MATCH = b".-_~"
_WEIGHT = "WT"


@dataclass(frozen=True)
class Markup:
    """Annotation of the file (#=GF), of rows (#=GS), of columns (#=GC) and of residues (#=GR).

    `rows` and `residues` have only the rows that are annotated, by their numbers from 0.

    >>> Markup(columns={"SS_cons": "((..))"}).take_columns(np.arange(1, 6), 6).columns
    {'SS_cons': '(..).'}
    """

    file: Notes = ()
    rows: Mapping[int, Notes] = field(default_factory=dict)
    columns: Marks = field(default_factory=dict)
    residues: Mapping[int, Marks] = field(default_factory=dict)

    def tags(self) -> list[str]:
        """Lists each tag once: those of the columns, the residues, the rows and the file."""
        tags = list(self.columns)
        tags += (tag for marks in self.residues.values() for tag in marks)
        tags += (tag for notes in (*self.rows.values(), self.file) for tag, _ in notes)
        return list(dict.fromkeys(tags))

    def check_shape(self, height: int, width: int) -> None:
        """Raises a ValueError unless this fits an alignment of that shape."""
        lines = (
            line for marks in (self.columns, *self.residues.values()) for line in marks.values()
        )
        last_row = max([*self.rows, *self.residues], default=0)
        if last_row >= height or any(len(line) != width for line in lines):
            raise ValueError(f"the annotation does not fit {height} rows of {width} columns")

    def match_columns(self) -> Mask | None:
        """Tells which columns the RF line marks as a profile's match states, if there is one."""
        if "RF" not in self.columns:
            return None
        return ~np.isin(np.frombuffer(self.columns["RF"].encode(), np.uint8), list(_NO_MATCH))

    def take_rows(self, rows: Sequence[int]) -> "Markup":
        """Gives the annotation of these rows, in this order."""
        return Markup(
            _with_row_count(self.file, len(rows)),
            {new: self.rows[old] for new, old in enumerate(rows) if old in self.rows},
            self.columns,
            {new: self.residues[old] for new, old in enumerate(rows) if old in self.residues},
        )

    def take_columns(self, columns: Indices, width: int) -> "Markup":
        """Gives the annotation of these columns out of `width`."""
        new_columns = np.full(width, -1, np.int32)
        new_columns[columns] = np.arange(len(columns))
        return self.moved(new_columns, len(columns))

    def moved(self, new_columns: Columns, width: int) -> "Markup":
        """Moves column k to new_columns[k], or drops it if that is -1. Other columns are blank.

        A base pair that loses one side becomes unpaired.
        """
        is_kept = new_columns >= 0
        targets = new_columns[is_kept]

        def move(tag: str, line: str) -> str:
            old = np.frombuffer(line.encode(), np.uint8).copy()
            if _is_structure(tag) and len(targets) < len(line):
                pairs = np.array(base_pairs(line), np.int64).reshape(-1, 2)
                old[pairs[~is_kept[pairs].all(axis=1)]] = ord(BLANK)
            new = np.full(width, ord(BLANK), np.uint8)
            new[targets] = old[is_kept]
            return new.tobytes().decode()

        def move_all(marks: Marks) -> Marks:
            return {tag: move(tag, line) for tag, line in marks.items()}

        residues = {row: move_all(marks) for row, marks in self.residues.items()}
        return replace(self, columns=move_all(self.columns), residues=residues)


def _is_structure(tag: str) -> bool:
    """Such as SS, SS_cons, and Rfam's 2L3J_B_SS."""
    return "SS" in tag.split("_")


def _with_row_count(file: Notes, height: int) -> Notes:
    return tuple((tag, str(height) if tag == "SQ" else text) for tag, text in file)


def carry_annotation(alignments: Sequence["Alignment"], layout: Layout) -> Markup | None:
    """Gives the annotation of the result of adding or merging, or None if there is none to carry.

    `layout` has the rows of each alignment in turn, with all their columns, and then any new rows.
    """
    joined, first_row = None, 0
    for alignment in alignments:
        if alignment.annotation:
            start, end = layout.starts[[first_row, first_row + len(alignment)]]
            new_columns = _new_columns(alignment.layout, layout.columns[start:end])
            own = alignment.annotation.moved(new_columns, layout.width)
            joined = _join(joined or Markup(), own, first_row)
        first_row += len(alignment)
    if joined is None:
        return None
    file = _with_row_count(joined.file, len(layout))
    return replace(joined, file=file, rows=_with_all_weights(joined.rows, len(layout)))


def _new_columns(old: Layout, placed: Columns) -> Columns:
    """Finds where each column went from its residues. An empty one follows the one before it."""
    numbers = np.arange(old.width, dtype=np.int32)
    shifts = np.zeros(old.width, np.int32)
    shifts[old.columns] = placed - old.columns
    return numbers + np.maximum.accumulate(shifts)


def _join(first: Markup, second: Markup, first_row: int) -> Markup:
    """Where both say something, the first stands, and the second is kept beside it."""
    file = first.file or second.file
    if second.file != file:
        # A second ID or threshold would pass for the first's, so these become comments.
        file = (*file, *(("CC", f"{tag} {text}") for tag, text in second.file))
    columns = dict(first.columns)
    for tag, line in second.columns.items():
        if columns.setdefault(tag, line) != line:
            spare = next(f"{tag}_{k}" for k in count(2) if f"{tag}_{k}" not in columns)
            columns[spare] = line
    rows = {first_row + row: notes for row, notes in second.rows.items()}
    residues = {first_row + row: marks for row, marks in second.residues.items()}
    return Markup(file, {**first.rows, **rows}, columns, {**first.residues, **residues})


def _with_all_weights(rows: Mapping[int, Notes], height: int) -> Mapping[int, Notes]:
    """HMMER and Infernal refuse a file in which only some rows have a weight."""
    weighted = {row for row, notes in rows.items() if _WEIGHT in dict(notes)}
    if not weighted:
        return rows
    return {
        row: rows[row] if row in weighted else (*rows.get(row, ()), (_WEIGHT, "1.00"))
        for row in range(height)
    }
