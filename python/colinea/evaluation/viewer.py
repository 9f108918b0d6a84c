"""An alignment as one web page. templates/viewer_data.js reads what is packed here."""

import base64
import zlib
from pathlib import Path
from typing import Any

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.alphabets import Alphabet
from colinea.data.arrays import Codes, Doubles, Floats, Indices, Mask, positions_of
from colinea.data.errors import TooLargeError
from colinea.data.sequence_type import SequenceType, alphabet_of
from colinea.display.colours import residue_colours
from colinea.display.pages import render, write_page
from colinea.evaluation.backbones import Structures, structure_files
from colinea.evaluation.intrinsic import confidence_of
from colinea.evaluation.matching import identifier
from colinea.evaluation.reference import Scores
from colinea.evaluation.superposition import conserved_columns
from colinea.io.sources import Source, load_alignment
from colinea.io.streams import PathLike
from colinea.io.targets import check_targets

# A browser holds two bytes per cell, and scrolls over at most 2^24 pixels.
_MOST_CELLS, _MOST_ROWS, _MOST_COLUMNS = 1_000_000_000, 700_000, 1_500_000

# A cell's marks: its confidence from 0 to LEVELS, or UNKNOWN, plus any of three flags.
_LEVELS, _UNKNOWN, _MISALIGNED, _CONSERVED, _COMPARED = 10, 15, 16, 32, 64
_MARKS = {
    "LEVELS": _LEVELS,
    "UNKNOWN": _UNKNOWN,
    "MISALIGNED": _MISALIGNED,
    "CONSERVED": _CONSERVED,
    "COMPARED": _COMPARED,
}


def _packed(alignment: Alignment, marks: Codes) -> dict[str, str]:
    """The letter and the marks of each cell, row by row."""
    letters, flags = (zlib.compressobj(level=1) for _ in range(2))
    parts: dict[str, list[bytes]] = {"letters": [], "marks": []}
    done = 0
    for block in alignment.blocks():
        is_residue = block != ord("-")
        spread, count = np.zeros_like(block), np.count_nonzero(is_residue)
        spread[is_residue] = marks[done : done + count]
        done += int(count)
        parts["letters"].append(letters.compress(block.data))
        parts["marks"].append(flags.compress(spread.data))
    parts["letters"].append(letters.flush())
    parts["marks"].append(flags.flush())
    return {name: base64.b64encode(b"".join(chunks)).decode() for name, chunks in parts.items()}


def _letter_counts(alignment: Alignment, alphabet: Alphabet) -> Indices:
    """By column and definite letter."""
    codes = np.frombuffer(alphabet.encode(b"".join(alignment.records.residues)), np.uint8)
    size = len(alphabet.letters)
    counts = np.bincount(alignment.layout.columns * size + codes, minlength=alignment.width * size)
    return counts.reshape(-1, size)[:, : len(alphabet.definite)]


def _conservation(counts: Indices, rows: int) -> Doubles:
    """One less the column's entropy over the most that it could be, times its share of residues."""
    totals = counts.sum(axis=1)
    shares = counts / np.maximum(1, totals)[:, None]
    entropy = -(shares * np.log(np.where(counts, shares, 1))).sum(axis=1)
    conservation: Doubles = (
        (1 - entropy / np.log(np.clip(rows, 2, counts.shape[1]))) * totals / rows
    )
    return conservation


def _column_means(alignment: Alignment, values: Floats | Mask, counted: Mask) -> Doubles:
    columns, width = alignment.layout.columns[counted], alignment.width
    totals = np.bincount(columns, values[counted], width)
    return totals / np.maximum(1, np.bincount(columns, minlength=width))


def _panel(
    alignment: Alignment,
    kind: SequenceType,
    flags: Codes,
    confidence: Floats | None,
    shift_errors: dict[int, float],
) -> dict[str, Any]:
    counts = _letter_counts(alignment, alphabet_of(kind))
    letters = alphabet_of(kind).definite.replace("T", "U" if kind == "rna" else "T")
    consensus = np.frombuffer(letters.encode(), np.uint8)[counts.argmax(axis=1)]
    consensus[2 * counts.sum(axis=1) < len(alignment)] = ord(" ")
    tracks = {"Conservation": _conservation(counts, len(alignment))}
    levels = np.full(len(flags), _UNKNOWN, np.uint8)
    if confidence is not None:
        is_known = ~np.isnan(confidence)
        levels[is_known] = np.rint(confidence[is_known] * _LEVELS)
        tracks["Confidence"] = _column_means(alignment, confidence, is_known)
    in_region = (
        _column_means(alignment, flags & _CONSERVED > 0, flags & (_COMPARED | _CONSERVED) > 0) > 0.5
    )
    return _packed(alignment, flags | levels) | {
        "names": alignment.names,
        "labels": [
            f"{identifier(name)[:22]} ({shift_errors[row]:.2f})"
            if row in shift_errors
            else name[:30]
            for row, name in enumerate(alignment.names)
        ],
        "width": alignment.width,
        "consensus": consensus.tobytes().decode(),
        "tracks": {name: shares.round(2).tolist() for name, shares in tracks.items()},
        "regions": np.flatnonzero(np.diff(in_region, prepend=False, append=False))
        .reshape(-1, 2)
        .tolist(),
    }


def _require_viewable(alignment: Alignment) -> None:
    rows, columns = len(alignment), alignment.width
    if rows * columns > _MOST_CELLS or rows > _MOST_ROWS or columns > _MOST_COLUMNS:
        raise TooLargeError(
            f"{alignment.records.source}: a page holds at most {_MOST_ROWS:,} rows, "
            f"{_MOST_COLUMNS:,} columns and {_MOST_CELLS:,} cells, not {rows:,} by {columns:,}"
        )


def view(
    alignment: Source,
    path: PathLike,
    reference: Source | None = None,
    *,
    structures: Structures | None = None,
    confidence: bool = True,
    type: SequenceType | None = None,
    threads: int | None = None,
) -> None:
    """Writes a page with residue colours, conservation, confidence and search.

    With a reference it marks the misaligned residues and the conserved regions. Those are the
    reference's core or, given `structures`, what its superposition (or the alignment's) implies.
    """
    files = None if structures is None else structure_files(structures)
    check_targets(path, inputs=[alignment, reference, *(files or {}).values()])
    test = load_alignment(alignment)
    wanted = None if reference is None else load_alignment(reference)
    for each in (test, wanted or test):
        _require_viewable(each)
    kind = type or test.known_type()
    conserved = None if files is None else conserved_columns(wanted or test, files)
    summary = f"{len(test):,} sequences, {test.width:,} columns"
    flags = np.zeros(len(test.layout.columns), np.uint8)
    panels, shift_errors = [], {}
    if wanted is not None:
        scores = Scores(test, wanted, conserved)
        in_region = scores.conserved[wanted.layout.columns]
        compared = (_COMPARED + _MISALIGNED * scores.misaligned() + _CONSERVED * in_region).astype(
            np.uint8
        )
        flags[positions_of(test.layout.starts, scores.rows)] = compared
        shift_errors = dict(
            zip(scores.rows.tolist(), scores.by_pairs.shift_errors.tolist(), strict=True)
        )
        panels.append(_panel(wanted, kind, compared, None, {}))
        summary += f"; SP {scores.sp:.3f}, TC {scores.tc:.3f}"
    elif conserved is not None:
        flags[:] = np.where(conserved[test.layout.columns], _CONSERVED, 0)
    estimate = confidence_of(test, kind, threads) if confidence else None
    panels.insert(0, _panel(test, kind, flags, estimate, shift_errors))
    offered = {"Agreement": wanted, "Residue": True, "Conservation": True, "Confidence": confidence}
    page = render(
        "viewer.html",
        title=Path(test.records.source).name,
        summary=summary,
        colourings=[name for name, is_offered in offered.items() if is_offered],
        data={"marks": _MARKS, "colours": residue_colours(kind), "panels": panels},
    )
    write_page(page, path)
