"""Saving drawings as SVG, PDF or PNG, whatever the host's Matplotlib settings are."""

import io
import math
import threading
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure
from PIL import Image

from colinea.display.drawing import RESIDUES, Drawing
from colinea.display.fonts import MONOSPACE, SANS

_STYLE: Any = {
    "font.sans-serif": SANS,
    "font.monospace": MONOSPACE,
    "path.simplify": False,
    "pdf.fonttype": 42,  # TrueType; journals refuse Type 3
    "svg.fonttype": "none",  # text stays text
    "text.hinting": "no_hinting",  # which would make names wider than they were measured
}
# Matplotlib's settings are global, so two threads would restore each other's.
_SETTINGS_LOCK = threading.Lock()

_POINTS_PER_INCH = 72
_FINEST_DPI, _MOST_PIXELS, _LONGEST_SIDE = 400, 40e6, 2**16 - 1
_MOST_IN_TRUE_COLOUR = 12e6  # pixels; about a printed page


@contextmanager
def figure_style() -> Iterator[None]:
    """Puts the figures' settings in place of the host's, and restores those afterwards."""
    with _SETTINGS_LOCK, matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # Matplotlib would warn of a missing letter each time that it is drawn.
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        yield


def _figure(drawing: Drawing) -> Figure:
    figure = Figure((drawing.width / _POINTS_PER_INCH, drawing.height / _POINTS_PER_INCH))
    figure.add_artist(drawing)
    return figure


def as_pdf(pages: Sequence[Drawing]) -> bytes:
    """Encodes a page for each drawing, with the fonts embedded and no date."""
    file = io.BytesIO()
    with PdfPages(file, metadata={"CreationDate": None}) as document:
        for page in pages:
            document.savefig(_figure(page))
    return file.getvalue()


def as_png(drawing: Drawing) -> bytes:
    """Encodes an image of 400 dpi, or less for a large drawing, which also gets 256 colours."""
    figure, file = _figure(drawing), io.BytesIO()
    width, height = figure.get_size_inches()
    dpi = min(_FINEST_DPI, math.sqrt(_MOST_PIXELS / (width * height)), _LONGEST_SIDE / height)
    # At a multiple of 16, a column is a whole number of pixels.
    figure.set_dpi(dpi // 16 * 16)
    canvas: Any = FigureCanvasAgg(figure)
    canvas.draw()
    image = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
    if image.width * image.height > _MOST_IN_TRUE_COLOUR:
        image = image.quantize(256, Image.Quantize.FASTOCTREE)  # a third of the bytes
        # The background was averaged with the palest edges of letters.
        image.putpalette([255 if level > 252 else level for level in image.getpalette() or []])
    image.save(file, "png", dpi=(figure.dpi, figure.dpi))
    return file.getvalue()


def as_svg(drawing: Drawing, letter_offsets: Sequence[float]) -> bytes:
    """Encodes an SVG whose text can be edited.

    The reader may substitute a font, so the letters of a row are pinned at these offsets.
    """
    file = io.StringIO()
    _figure(drawing).savefig(file, format="svg", metadata={"Date": None})
    before, group, rows = file.getvalue().partition(f'<g id="{RESIDUES}">')
    pinned = '<text xml:space="preserve" x="{}" '.format(" ".join(f"{x:g}" for x in letter_offsets))
    return (before + group + rows.replace("<text ", pinned)).encode()
