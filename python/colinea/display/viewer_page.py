"""An alignment as one web page. templates/viewer_data.js reads what is packed here."""

import base64
import zlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from colinea.data.arrays import Codes
from colinea.data.sequence_type import SequenceType
from colinea.display import colours
from colinea.display.labels import row_labels
from colinea.display.pages import render
from colinea.display.panel import CONSERVED, LEVELS, MISALIGNED, UNKNOWN, Panel

_MARKS = {"LEVELS": LEVELS, "UNKNOWN": UNKNOWN, "MISALIGNED": MISALIGNED, "CONSERVED": CONSERVED}


def _packed(blocks: Iterable[Codes]) -> str:
    deflate = zlib.compressobj(level=1)
    chunks = [deflate.compress(block.tobytes()) for block in blocks]
    return base64.b64encode(b"".join([*chunks, deflate.flush()])).decode()


def _panel_data(panel: Panel, logo: bool) -> dict[str, Any]:
    alignment, profile = panel.alignment, panel.profile
    gaps = len(alignment) - np.bincount(alignment.layout.columns, minlength=alignment.width)
    # Rounded up, so that "over 50%" is exact.
    gap_percents = -(-100 * gaps // len(alignment))
    heights = [np.rint(255 * profile.logo() / profile.most_bits).astype(np.uint8)] if logo else []
    return {
        "packed": {
            "letters": _packed(alignment.blocks()),
            "marks": _packed(alignment.spread(panel.marks, 0)),
            "gapPercents": _packed([gap_percents.astype(np.uint8)]),
            "logo": _packed(heights),
        },
        "names": alignment.names,
        "labels": row_labels(alignment.names, panel.notes),
        "width": alignment.width,
        "firstColumn": panel.first_column,
        "firstResidues": panel.first_residues.tolist(),
        "core": profile.core_start(),
        "consensus": profile.consensus,
        "structure": panel.structure,
        "partners": panel.partners,
        "tracks": {name: shares.round(2).tolist() for name, shares in panel.tracks.items()},
        "regions": panel.regions,
    }


def viewer_page(
    panels: Sequence[Panel], kind: SequenceType, schemes: Sequence[str], summary: str, logo: bool
) -> str:
    """Renders the HTML page of an alignment and, as a second panel, its reference.

    `schemes` names the colour schemes to offer. The page opens with the first.
    """
    known, inks = colours.colour_schemes(kind), colours.logo_colours(kind)
    data = {
        "marks": _MARKS,
        "inks": {"INK": colours.INK, "QUIET": colours.QUIET, "FAINT": colours.FAINT},
        "trackColours": colours.TRACK_COLOURS,
        "schemes": {name: known[name]._asdict() for name in schemes},
        "logoLetters": [(letter, inks[letter]) for letter in panels[0].profile.letters if logo],
        "panels": [_panel_data(panel, logo) for panel in panels],
    }
    title = Path(panels[0].alignment.records.source).name
    return render("viewer.html", title=title, summary=summary, data=data)
