"""The corner of an alignment, in colour, for a notebook."""

from html import escape

from colinea.data.alignment import Alignment
from colinea.display.colours import residue_colours

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_NAME = 40, 300, 30


def html_preview(alignment: Alignment) -> str:
    """Styles are inline and there is no script, so an untrusted notebook shows it too."""
    corner = alignment[:_MOST_ROWS, :_MOST_COLUMNS]
    cells = {
        letter: f'<span style="background:{colour};color:#000">{letter}</span>'
        for upper, colour in residue_colours(corner.known_type()).items()
        for letter in (upper, upper.lower())
    }
    names = [" ".join(name[:_LONGEST_NAME].split()) for name in corner.names]
    # A byte that was not UTF-8 cannot be sent to the browser.
    names = [name.encode("utf-8", "replace").decode() for name in names]
    margin = max(map(len, names)) + 2
    coloured = str.maketrans(cells)
    lines = [
        escape(name.ljust(margin)) + row.translate(coloured)
        for name, row in zip(names, corner.rows, strict=True)
    ]
    caption = "{:,} sequences in {:,} columns".format(*alignment.shape)
    if corner.shape != alignment.shape:
        caption += "; showing the first {} and {}".format(*corner.shape)
    style = "overflow-x:auto;white-space:pre;line-height:1.2"
    return (
        f'<div><pre style="{style}">' + "\n".join(lines) + f"</pre><small>{caption}</small></div>"
    )
