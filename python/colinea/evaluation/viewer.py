"""Viewing an alignment, with what its confidence, a reference or structures say of it."""

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Codes, positions_of
from colinea.data.sequence_type import SequenceType
from colinea.display.panel import COMPARED, CONSERVED, MISALIGNED, Panel
from colinea.display.request import (
    ColumnRange,
    choose_columns,
    choose_format,
    choose_schemes,
    require_viewable,
)
from colinea.evaluation.intrinsic import confidence_of
from colinea.evaluation.reference import Scores
from colinea.evaluation.superposition import conserved_columns
from colinea.io.sources import Source, load_alignment
from colinea.io.streams import PathLike, open_output
from colinea.io.targets import check_targets
from colinea.pipeline.backbones import Structures, structure_files


def _agreement(scores: Scores, reference: Alignment) -> Codes:
    """The flags of each of the reference's residues."""
    in_region = scores.conserved[reference.layout.columns]
    return np.asarray(COMPARED + MISALIGNED * scores.misaligned() + CONSERVED * in_region, np.uint8)


def view(
    alignment: Source,
    path: PathLike,
    reference: Source | None = None,
    *,
    columns: ColumnRange | None = None,
    logo: bool = False,
    colour: str | None = None,
    structures: Structures | None = None,
    confidence: bool = True,
    type: SequenceType | None = None,
    threads: int | None = None,
) -> None:
    """Draws an alignment as a web page or, if `path` ends in .svg, .pdf or .png, as a figure.

    `columns` is "101-180" or (101, 180): counted from 1, with both ends included. `logo` adds a
    sequence logo. `colour` is residue, conservation, confidence or, with a reference, agreement.

    With a reference it marks the misaligned residues and the conserved regions. Those are the
    reference's core or, given `structures`, what its superposition (or the alignment's) implies.
    """
    format = choose_format(path)
    schemes = choose_schemes(colour, confidence, reference is not None)
    files = None if structures is None else structure_files(structures)
    check_targets(path, inputs=[alignment, reference, *(files or {}).values()])
    test = load_alignment(alignment)
    shown = choose_columns(columns, test)
    require_viewable(test, shown, format)
    wanted = None if reference is None else load_alignment(reference)
    kind = type or test.known_type()
    conserved = None if files is None else conserved_columns(wanted or test, files)

    summary = f"{len(test):,} sequences, {test.width:,} columns"
    if len(shown) < test.width:
        summary += f", showing {shown.start + 1}-{shown.stop}"
    flags = np.zeros(len(test.layout.columns), np.uint8)
    panels, notes = [], {}
    if wanted is not None:
        scores = Scores(test, wanted, conserved)
        compared = _agreement(scores, wanted)
        flags[positions_of(test.layout.starts, scores.rows)] = compared
        shift_errors = (f"{error:.2f}" for error in scores.by_pairs.shift_errors)
        notes = dict(zip(scores.rows.tolist(), shift_errors, strict=True))
        summary += f"; SP {scores.sp:.3f}, TC {scores.tc:.3f}"
        if format == "html":
            require_viewable(wanted, range(wanted.width), format)
            panels.append(Panel.of(wanted, kind, range(wanted.width), compared))
    elif conserved is not None:
        flags[:] = np.where(conserved[test.layout.columns], CONSERVED, 0)
    estimate = confidence_of(test, kind, threads) if confidence else None
    panel = Panel.of(test, kind, shown, flags, estimate, notes)

    # A page has no use for Matplotlib, nor a figure for Jinja.
    if format == "html":
        from colinea.display.viewer_page import viewer_page

        file = viewer_page([panel, *panels], kind, schemes, summary, logo).encode()
    else:
        from colinea.display.figure import draw_figure

        file = draw_figure(panel, kind, schemes[0], logo, format)
    with open_output(path) as stream:
        stream.write(file)
