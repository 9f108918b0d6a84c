"""A part of an alignment, in colour, for a notebook."""

from html import escape

from colinea.data.alignment import Alignment
from colinea.display.colours import residue_colours
from colinea.display.labels import row_labels
from colinea.display.tracks import Profile

_MOST_ROWS, _MOST_COLUMNS = 40, 300
# Enough rows to find the core, and few enough that showing a million is still instant.
_SAMPLED_ROWS = 200


def _first_column(alignment: Alignment) -> int:
    if alignment.width <= _MOST_COLUMNS:
        return 0
    sample = alignment[:: -(-len(alignment) // _SAMPLED_ROWS)]
    return Profile.of(sample, sample.known_type()).core_start()


def html_preview(alignment: Alignment) -> str:
    """Renders the first rows as HTML, from the conserved core if not all columns fit.

    Styles are inline and there is no script, so an untrusted notebook shows it too.
    """
    first, top = _first_column(alignment), alignment[:_MOST_ROWS]
    part = top[:, first : first + _MOST_COLUMNS]
    cells = {
        letter: f'<span style="background:{colour};color:#000">{letter}</span>'
        for upper, colour in residue_colours(top.known_type()).items()
        for letter in (upper, upper.lower())
    }
    labels = row_labels(part.names)
    margin = max(map(len, labels)) + 2
    coloured = str.maketrans(cells)
    lines = [
        escape(label.ljust(margin)) + row.translate(coloured)
        for label, row in zip(labels, part.rows, strict=True)
    ]
    caption = "{:,} sequences in {:,} columns".format(*alignment.shape)
    if part.shape != alignment.shape:
        caption += f"; showing rows 1-{len(part)} and columns {first + 1}-{first + part.width}"
    style = "overflow-x:auto;white-space:pre;line-height:1.2"
    return (
        f'<div><pre style="{style}">' + "\n".join(lines) + f"</pre><small>{caption}</small></div>"
    )
