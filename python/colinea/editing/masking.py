"""Changing single residues of an alignment, which slicing cannot do."""

from dataclasses import replace
from functools import partial

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Codes, Floats, Mask, starts_of
from colinea.data.layout import Layout
from colinea.data.markup import Markup
from colinea.data.stretches import count_in_stretches, split_stretches


def _letters(alignment: Alignment) -> Codes:
    return np.frombuffer(b"".join(alignment.records.residues), np.uint8)


def mask_residues(alignment: Alignment, is_masked: Mask) -> Alignment:
    """Writes X, or N for a base, over these residues. Each keeps its place and its case."""
    upper, lower = b"Xx" if alignment.known_type() == "protein" else b"Nn"
    letters = _letters(alignment).copy()
    letters[is_masked] = np.where(letters[is_masked] >= ord("a"), lower, upper)
    residues = split_stretches(letters.tobytes(), alignment.layout.starts)
    return replace(alignment, records=replace(alignment.records, residues=residues))


def delete_residues(alignment: Alignment, is_deleted: Mask) -> Alignment:
    """Puts gaps in place of these residues, and blanks their marks."""
    is_kept, layout = ~is_deleted, alignment.layout
    starts = starts_of(count_in_stretches(is_kept, layout.starts))
    residues = split_stretches(_letters(alignment)[is_kept].tobytes(), starts)
    return replace(
        alignment,
        records=replace(alignment.records, residues=residues),
        layout=Layout(layout.columns[is_kept], starts, layout.width),
        annotation=alignment.annotation and _blanked(alignment.annotation, layout, is_deleted),
        find_confidence=alignment.find_confidence and partial(_confidence, alignment, is_kept),
    )


def _blanked(annotation: Markup, layout: Layout, is_deleted: Mask) -> Markup:
    """HMMER refuses a posterior mark at a gap, and a deleted base leaves its partner unpaired."""
    residues = {}
    for row, marks in annotation.residues.items():
        columns = np.arange(layout.width, dtype=np.int32)
        columns[layout[row][is_deleted[layout.starts[row] : layout.starts[row + 1]]]] = -1
        residues[row] = Markup(columns=marks).moved(columns, layout.width).columns
    return replace(annotation, residues=residues)


def _confidence(whole: Alignment, is_kept: Mask) -> Floats:
    return whole.require_confidence()[is_kept]
