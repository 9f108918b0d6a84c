"""Parts of an alignment. A row or a run of columns costs no more than its own size."""

from bisect import bisect_left
from dataclasses import replace
from functools import partial
from itertools import repeat
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from colinea.data.arrays import Floats, Indices, Mask, starts_of
from colinea.data.layout import Layout
from colinea.data.stretches import Scalar, count_in_stretches, split_stretches, take_stretches
from colinea.data.tree import Tree

if TYPE_CHECKING:
    from colinea.data.alignment import Alignment


def select(alignment: "Alignment", rows: Any, columns: Any) -> "Alignment | str":
    """Selects rows and columns, with their confidence and annotation.

    Each key is a number, a slice, a list of numbers or a mask. A number gives a string.
    """
    if isinstance(rows, int | np.integer):
        return _row(alignment, range(len(alignment))[rows], columns)
    if not (isinstance(rows, slice) and rows == slice(None)):
        alignment = _take_rows(alignment, np.arange(len(alignment))[rows])
    if isinstance(columns, int | np.integer):
        return _column(alignment, range(alignment.width)[columns])
    return _take_columns(alignment, np.arange(alignment.width)[columns])


def _row(alignment: "Alignment", row: int, columns: Any) -> str:
    letters = np.full(alignment.width, ord("-"), np.uint8)
    letters[alignment.layout[row]] = np.frombuffer(alignment.records.residues[row], np.uint8)
    return bytes(letters[columns].data).decode()


def _first_from(layout: Layout, column: int) -> list[int]:
    """For each row, the place in the layout of its first residue in this column or a later one."""
    starts = layout.starts.tolist()
    return list(map(bisect_left, repeat(layout.columns.data), repeat(column), starts, starts[1:]))


def _residues_between(alignment: "Alignment", firsts: list[int], lasts: list[int]) -> list[bytes]:
    rows = zip(
        alignment.records.residues, alignment.layout.starts.tolist(), firsts, lasts, strict=False
    )
    return [residues[first - start : last - start] for residues, start, first, last in rows]


def _values_between(
    values: NDArray[Scalar], firsts: list[int], lasts: list[int]
) -> NDArray[Scalar]:
    return np.concatenate([values[first:last] for first, last in zip(firsts, lasts, strict=True)])


def _column(alignment: "Alignment", column: int) -> str:
    firsts, lasts = (_first_from(alignment.layout, each) for each in (column, column + 1))
    return b"".join([each or b"-" for each in _residues_between(alignment, firsts, lasts)]).decode()


def _take_rows(alignment: "Alignment", rows: Indices) -> "Alignment":
    if not len(rows):
        raise IndexError("an alignment needs at least one row")
    has_all = len(rows) == len(alignment) == len(np.unique(rows))
    if has_all and (np.diff(rows) > 0).all():
        return alignment
    return replace(
        alignment,
        records=alignment.records.take(rows.tolist()),
        layout=alignment.layout.take(rows),
        alternatives=(),
        annotation=alignment.annotation and alignment.annotation.take_rows(rows.tolist()),
        flipped=tuple(np.flatnonzero(np.isin(rows, alignment.flipped)).tolist()),
        find_tree=partial(_tree_of, alignment, rows) if has_all and alignment.find_tree else None,
        find_confidence=alignment.find_confidence and partial(_confidence_of, alignment, rows),
    )


def _take_columns(alignment: "Alignment", columns: Indices) -> "Alignment":
    if (np.diff(columns) <= 0).any():
        raise IndexError("columns cannot be repeated or reordered; use to_numpy() for that")
    if len(columns) == alignment.width:
        return alignment
    if len(columns) and columns[-1] - columns[0] == len(columns) - 1:
        part = _take_run(alignment, int(columns[0]), int(columns[-1]) + 1)
    else:
        part = _take_scattered(alignment, columns)
    if not alignment.annotation:
        return part
    return replace(part, annotation=alignment.annotation.take_columns(columns, alignment.width))


def _take_scattered(alignment: "Alignment", columns: Indices) -> "Alignment":
    numbers = np.full(alignment.width, -1, np.int32)
    numbers[columns] = np.arange(len(columns))
    renumbered = numbers[alignment.layout.columns]
    is_kept = renumbered >= 0
    starts = starts_of(count_in_stretches(is_kept, alignment.layout.starts))
    kept = np.frombuffer(b"".join(alignment.records.residues), np.uint8)[is_kept].tobytes()
    find = alignment.find_confidence and partial(_confidence_where, alignment, is_kept)
    return replace(
        alignment,
        records=replace(alignment.records, residues=split_stretches(kept, starts)),
        layout=Layout(renumbered[is_kept], starts, len(columns)),
        alternatives=(),
        find_confidence=find,
        annotation=None,
    )


def _take_run(alignment: "Alignment", start: int, stop: int) -> "Alignment":
    firsts, lasts = (_first_from(alignment.layout, each) for each in (start, stop))
    records = replace(alignment.records, residues=_residues_between(alignment, firsts, lasts))
    columns = _values_between(alignment.layout.columns, firsts, lasts) - start
    find = alignment.find_confidence and partial(_confidence_between, alignment, firsts, lasts)
    return replace(
        alignment,
        records=records,
        layout=Layout(columns, records.starts, stop - start),
        alternatives=(),
        find_confidence=find,
        annotation=None,
    )


def _tree_of(whole: "Alignment", rows: Indices) -> Tree:
    assert whole.tree is not None
    numbers = [*np.argsort(rows).tolist(), *range(len(whole), whole.tree.root + 1)]
    lengths = whole.tree.branch_lengths
    return Tree(
        [(numbers[left], numbers[right]) for left, right in whole.tree.joins],
        [*(lengths[row] for row in rows.tolist()), *lengths[len(whole) :]],
    )


def _confidence_of(whole: "Alignment", rows: Indices) -> Floats:
    return take_stretches(whole.require_confidence(), whole.layout.starts, rows)


def _confidence_where(whole: "Alignment", is_kept: Mask) -> Floats:
    return whole.require_confidence()[is_kept]


def _confidence_between(whole: "Alignment", firsts: list[int], lasts: list[int]) -> Floats:
    return _values_between(whole.require_confidence(), firsts, lasts)
