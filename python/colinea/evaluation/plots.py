"""Labelled scatter and line plots, as SVG that reads on a light or a dark page."""

import io
import math
import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import StrMethodFormatter
from matplotlib.transforms import Bbox

# Each has a contrast of at least 4 with both white and near-black.
BLUE, ORANGE, GREEN, GREY = "#2a7de1", "#cf5a0c", "#1a8f5a", "#757d88"
_STYLE: Any = {
    "font.size": 10,
    "font.sans-serif": ["DejaVu Sans"],
    "svg.fonttype": "none",
    "svg.hashsalt": "colinea",  # the same bytes on every run
    "text.parse_math": False,  # a name may have dollar signs
    "axes.grid": True,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.alpha": 0.25,
} | dict.fromkeys(
    ["text.color", "axes.labelcolor", "axes.edgecolor", "grid.color", "xtick.color", "ytick.color"],
    GREY,
)
_PANEL_INCHES = 4.6, 3.3
# Where a label may stand, in points from what it names; the best first.
_OFFSETS = [(6, 0), (-6, 0), (0, 5), (0, -6), (5, 4), (-5, 4), (5, -4), (-5, -4), (0, 16), (0, -17)]


class Series(NamedTuple):
    """One point, or a line through several. Its label stands by the last."""

    label: str
    points: Sequence[tuple[float, float]]
    colour: str = BLUE


class Panel(NamedTuple):
    """One pair of axes, and what is drawn on it."""

    title: str
    x_label: str
    y_label: str
    series: Sequence[Series]
    log_x: bool = False


def _draw(axes: Axes, panel: Panel) -> None:
    axes.set(title=panel.title, xlabel=panel.x_label, ylabel=panel.y_label)
    axes.margins(0.05, 0.15)
    for _, points, colour in panel.series:
        axes.plot(*zip(*points, strict=True), "o-", color=colour, markersize=5)
    if panel.log_x:
        powers = [math.log10(x) for each in panel.series for x, _ in each.points]
        low, high = math.floor(min(powers) - 0.1), math.ceil(max(powers) + 0.1)
        axes.set(xscale="log", xlim=(10.0**low, 10.0**high))
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        axes.minorticks_off()


def _label(axes: Axes, series: Sequence[Series]) -> None:
    """Each label goes where it covers the least of the points, other labels and the outside."""
    places = axes.transData.transform([point for each in series for point in each.points])
    taken = [Bbox([place, place]).padded(3) for place in places]

    def shared(first: Bbox, second: Bbox) -> float:
        common = Bbox.intersection(first, second)
        return 0 if common is None else common.width * common.height

    for label, points, colour in series:
        text = axes.annotate(label, points[-1], (0, 0), textcoords="offset points", color=colour)

        def covered(offset: tuple[int, int], text: Any = text) -> float:
            x, y = offset
            text.set(position=offset, ha="left" if x > 0 else "right" if x else "center")
            text.set(va="bottom" if y > 0 else "top" if y else "center")
            box = text.get_window_extent()
            outside = shared(box, box) - shared(box, axes.bbox)
            return outside + sum(shared(box, other) for other in taken)

        covered(min(_OFFSETS, key=covered))  # which leaves it there
        taken.append(text.get_window_extent())


def plot(panels: Sequence[Panel], across: int = 2) -> str:
    """Draws panels as an <svg> element, with `across` of them in a row."""
    columns, rows = min(across, len(panels)), math.ceil(len(panels) / across)
    # The reader's browser draws the text, so a letter that Matplotlib's font lacks does no harm.
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        figure = Figure((_PANEL_INCHES[0] * columns, _PANEL_INCHES[1] * rows), layout="constrained")
        for index, panel in enumerate(panels, 1):
            _draw(figure.add_subplot(rows, columns, index), panel)
        figure.draw_without_rendering()
        figure.set_layout_engine("none")
        for axes, panel in zip(figure.axes, panels, strict=True):
            _label(axes, panel.series)
        metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        text = io.StringIO()
        figure.savefig(text, format="svg", transparent=True, metadata=metadata)
    return "<svg" + text.getvalue().partition("<svg")[2]
