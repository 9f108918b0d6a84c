"""Lines, outlines and text on a sheet, drawn through Matplotlib's renderers.

A figure has up to 300,000 cells. An artist for each, or even for each label, would take minutes, so
one artist draws all the lines of a style as one path, and text without Matplotlib's layout.
"""

from collections import defaultdict
from typing import Any, Literal, NamedTuple

import numpy as np
from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.transforms import Affine2D
from numpy.typing import ArrayLike

from colinea.data.arrays import Doubles
from colinea.display.fonts import CAPITAL_HEIGHT, MONOSPACE_ADVANCE, monospaced_glyph, text_width

# The SVG group of the text in the monospaced font.
RESIDUES = "residues"


class Pen(NamedTuple):
    """A style of line. A thick line serves as a rectangle, at half the size in a file."""

    colour: str
    width: float
    dashes: tuple[float, float] | None = None  # the length of a dash, and of the space after it


class Font(NamedTuple):
    """A style of text."""

    colour: str
    size: float
    is_monospaced: bool = False
    is_bold: bool = False


class Drawing(Artist):
    """One sheet, measured in points from its top left. Lines lie under outlines, and text on top.

    `fallbacks` are the font families for letters that the usual font lacks.
    """

    def __init__(self, width: float, height: float, fallbacks: list[str]) -> None:
        super().__init__()
        self.width, self.height, self._fallbacks = width, height, fallbacks
        self._lines: defaultdict[Pen, list[Doubles]] = defaultdict(list)
        self._outlines: defaultdict[str, list[Path]] = defaultdict(list)
        self._texts: defaultdict[Font, list[tuple[float, float, str]]] = defaultdict(list)

    def lines(self, pen: Pen, x0: ArrayLike, y0: ArrayLike, x1: ArrayLike, y1: ArrayLike) -> None:
        """Adds straight lines. The coordinates are numbers or arrays, which are broadcast."""
        ends = np.stack(np.broadcast_arrays(x0, y0, x1, y1), axis=-1).reshape(-1, 2, 2).round(2)
        # Some PDF readers draw a line of no length as a stroke across it.
        ends = ends[(ends[:, 0] != ends[:, 1]).any(axis=1)]
        if len(ends):
            self._lines[pen].append(ends.reshape(-1, 2))

    def frame(self, pen: Pen, x0: float, y0: float, x1: float, y1: float) -> None:
        """Adds the four sides of a rectangle."""
        half = pen.width / 2  # which closes the corners
        self.lines(pen, x0 - half, [y0, y1], x1 + half, [y0, y1])
        self.lines(pen, [x0, x1], y0, [x0, x1], y1)

    def outline(
        self, colour: str, unit: Path, x: float, y: float, size: tuple[float, float]
    ) -> None:
        """Adds a filled shape from the unit square, stretched to `size`, its top left at x, y."""
        vertices = np.asarray(unit.vertices) * size + (x, y)
        self._outlines[colour].append(Path(vertices.round(2), unit.codes))

    def text(
        self,
        font: Font,
        text: str,
        x: float,
        y: float,
        align: Literal["left", "centre", "right"] = "left",
    ) -> None:
        """Adds a line of plain text, with its capitals centred on y."""
        if align != "left":
            x -= text_width(text, font.size) / (2 if align == "centre" else 1)
        if text.strip():
            baseline = y + CAPITAL_HEIGHT * font.size / 2
            self._texts[font].append((round(x, 2), round(baseline, 2), text))

    def draw(self, renderer: RendererBase) -> None:
        """Draws everything. Matplotlib calls this when the figure is saved."""
        scale = float(np.asarray(renderer.points_to_pixels(1)))
        top = renderer.get_canvas_width_height()[1] if renderer.flipy() else self.height * scale
        transform = Affine2D().scale(scale, -scale).translate(0, top)
        for pen, ends in self._lines.items():
            vertices = np.concatenate(ends)
            codes = np.tile([Path.MOVETO, Path.LINETO], len(vertices) // 2)
            context = _context(renderer, pen.colour, pen.width)
            context.set_dashes(0, pen.dashes)
            renderer.draw_path(context, Path(vertices, codes), transform)
            context.restore()
        for colour, outlines in self._outlines.items():
            context = _context(renderer, colour, 0)
            renderer.draw_path(
                context, Path.make_compound_path(*outlines), transform, to_rgba(colour)
            )
            context.restore()
        for font in (font for font in self._texts if not font.is_monospaced):
            self._write(renderer, font, scale)
        renderer.open_group(RESIDUES, gid=RESIDUES)
        for font in (font for font in self._texts if font.is_monospaced):
            if isinstance(renderer, RendererAgg):
                self._stamp(renderer, font, scale, transform)
            else:
                self._write(renderer, font, scale)
        renderer.close_group(RESIDUES)

    def _write(self, renderer: RendererBase, font: Font, scale: float) -> None:
        families = ["monospace"] if font.is_monospaced else ["sans-serif", *self._fallbacks]
        weight = "bold" if font.is_bold else "normal"
        properties = FontProperties(family=families, size=font.size, weight=weight)
        context = _context(renderer, font.colour, 0)
        for x, y, text in self._texts[font]:
            down_or_up = y if renderer.flipy() else self.height - y
            renderer.draw_text(context, x * scale, down_or_up * scale, text, properties, 0)
        context.restore()

    def _stamp(self, renderer: RendererBase, font: Font, scale: float, transform: Affine2D) -> None:
        """Rasterises each letter once, as a marker. The copies are quick, and compress well."""
        places: defaultdict[str, list[tuple[float, float]]] = defaultdict(list)
        for x, y, text in self._texts[font]:
            for index, letter in enumerate(text):
                places[letter].append((x + index * MONOSPACE_ADVANCE * font.size, y))
        places.pop(" ", None)
        context, sized = _context(renderer, font.colour, 0), Affine2D().scale(font.size * scale)
        for letter, own in places.items():
            glyph = monospaced_glyph(letter, font.is_bold)
            renderer.draw_markers(context, glyph, sized, Path(own), transform, to_rgba(font.colour))
        context.restore()


def _context(renderer: RendererBase, colour: str, line_width: float) -> Any:
    context = renderer.new_gc()
    context.set_foreground(colour)
    context.set_linewidth(line_width)
    context.set_snap(False)  # lines must stay where the letters are
    return context
