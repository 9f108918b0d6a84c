"""What a view is asked for: its format, columns and colours, checked before any work."""

import operator
import os
from pathlib import Path
from typing import TypeAlias

from colinea.data.alignment import Alignment
from colinea.data.errors import InputError, OptionError, TooLargeError, excerpt
from colinea.display.colours import SCHEMES
from colinea.io.streams import PathLike, split_compression

ColumnRange: TypeAlias = str | tuple[int, int]

_FIGURES = ("svg", "pdf", "png")
# Whoever asks for one of these does not want a page under that name.
_OTHER_IMAGES = ("bmp", "emf", "eps", "gif", "jpeg", "jpg", "ps", "svgz", "tif", "tiff", "webp")

# Rows, columns and cells. A browser holds two bytes per cell, and scrolls over at most 2^24 pixels.
_LARGEST_PAGE = 700_000, 1_500_000, 1_000_000_000
# A block must fit a PDF's 200 inches, and all blocks a PNG in which letters can still be read.
_LARGEST_FIGURE = 1_000, 5_000, 300_000


def choose_format(path: PathLike) -> str:
    """Reads svg, pdf or png from the suffix. Any other name, but an image's, means html."""
    suffix = Path(split_compression(os.fspath(path))[0]).suffix[1:].lower()
    if suffix in _OTHER_IMAGES:
        raise OptionError(f"{path}: a view is written as .html, .svg, .pdf or .png")
    return suffix if suffix in _FIGURES else "html"


def choose_schemes(colour: str | None, has_confidence: bool, has_reference: bool) -> list[str]:
    """Lists the colour schemes that can be shown, with the one to start with first."""
    lacking = {}
    if not has_confidence:
        lacking["confidence"] = "the estimate of confidence, which was turned off"
    if not has_reference:
        lacking["agreement"] = "a reference"
    if colour is None:
        colour = "agreement" if has_reference else "residue"
    if colour not in SCHEMES:
        raise OptionError(f"colour must be one of {', '.join(SCHEMES)}, not {colour!r}")
    if colour in lacking:
        raise OptionError(f"colouring by {colour} needs {lacking[colour]}")
    return [colour, *(name for name in SCHEMES if name != colour and name not in lacking)]


def _ends(columns: ColumnRange) -> tuple[int, int]:
    try:
        first, last = map(int, columns.split("-")) if isinstance(columns, str) else columns
        return operator.index(first), operator.index(last)
    except (TypeError, ValueError):
        raise OptionError(
            f"columns must be a first and a last, as in 101-180, not {excerpt(repr(columns))}"
        ) from None


def choose_columns(columns: ColumnRange | None, alignment: Alignment) -> range:
    """Turns "A-B" or (A, B), which count from 1 and include both ends, into indices from 0."""
    if columns is None:
        return range(alignment.width)
    first, last = _ends(columns)
    if not 1 <= first <= last <= alignment.width:
        raise OptionError(
            f"{alignment.records.source}: has columns 1-{alignment.width}, "
            f"so {first}-{last} cannot be shown"
        )
    return range(first - 1, last)


def require_viewable(alignment: Alignment, columns: range, format: str) -> None:
    """Refuses to show more rows, columns or cells than the format holds."""
    rows, width, is_page = len(alignment), len(columns), format == "html"
    if not (width or is_page):
        raise InputError(f"{alignment.records.source}: has no columns to draw")
    most_rows, most_columns, most_cells = _LARGEST_PAGE if is_page else _LARGEST_FIGURE
    if rows > most_rows or width > most_columns or rows * width > most_cells:
        remedy = "show fewer rows" if rows > most_rows else "choose a range with --columns"
        raise TooLargeError(
            f"{alignment.records.source}: a {'page' if is_page else 'figure'} holds at most "
            f"{most_rows:,} rows, {most_columns:,} columns and {most_cells:,} cells, "
            f"not {rows:,} by {width:,}; {remedy}{'' if is_page else ', or write .html'}"
        )
