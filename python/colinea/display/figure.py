"""An alignment as a figure for print: its columns wrapped into blocks. Sizes are in points."""

import re
import warnings
from collections.abc import Iterator

import numpy as np

from colinea.data.arrays import Codes, Doubles, Indices
from colinea.data.errors import ColineaWarning
from colinea.data.sequence_type import SequenceType
from colinea.display import figure_files
from colinea.display.colours import (
    FAINT,
    INK,
    QUIET,
    TRACK_COLOURS,
    WHITE,
    Scheme,
    colour_schemes,
    logo_colours,
)
from colinea.display.drawing import Drawing, Font, Pen
from colinea.display.fonts import MONOSPACE_ADVANCE, fallback_fonts, logo_glyph, text_width
from colinea.display.labels import row_labels
from colinea.display.panel import Panel

# With their names, 80 columns are as wide as a journal's page.
_MOST_COLUMNS = 80
_CELL_WIDTH, _CELL_HEIGHT = 4.5, 8
_LOGO_HEIGHT, _RULER_HEIGHT, _TRACK_HEIGHT, _LEGEND_LINE = 36, 11, 15, 10
_MARGIN, _PADDING, _BLOCK_SPACING = 9, 3, 12
_PAGE_HEIGHT = 700  # what fits on A4 and on US Letter
_SMALLEST_LETTER = 0.3  # in a logo; anything lower is a smear

# A cell is as wide as a letter, so that a row is one string.
_RESIDUE_FONT = Font(INK, _CELL_WIDTH / MONOSPACE_ADVANCE, is_monospaced=True)
_NAME_FONT, _CAPTION_FONT, _NUMBER_FONT = Font(INK, 6.5), Font(QUIET, 6), Font(QUIET, 5.5)
_RULE, _BOX = Pen(FAINT, 0.4), Pen(INK, 0.6)
_GAP_INSET = 1.25
_GAP_PEN = Pen(FAINT, 0.5, (_CELL_WIDTH - 2 * _GAP_INSET, 2 * _GAP_INSET))
_REGION = "conserved region"
# A space costs a PDF as much time as a letter, so a row's text breaks at long gaps.
_STRETCH = re.compile(r"[^-]+(?:-{1,12}[^-]+)*")


def _runs(values: Codes | Indices) -> tuple[Indices, Indices, Indices]:
    """The line, start and end of each run of equal values along the matrix's lines."""
    is_start = np.ones(values.shape, np.bool_)
    is_start[:, 1:] = values[:, 1:] != values[:, :-1]
    places = np.flatnonzero(is_start)
    lines, starts = np.divmod(places, values.shape[1])
    return lines, starts, starts + np.diff(places, append=values.size)


def _cell_values(panel: Panel, letters: Codes, scheme: Scheme) -> Codes:
    """Each cell's index in the scheme's palette."""
    if scheme.by == "letter":
        return letters
    if scheme.by == "marks":
        return np.concatenate(list(panel.alignment.spread(panel.marks, 0)))
    upper = np.frombuffer(letters.tobytes().upper(), np.uint8).reshape(letters.shape)
    is_consensus = upper == np.frombuffer(panel.profile.consensus.encode(), np.uint8)
    return np.where(is_consensus, np.rint(100 * panel.profile.conservation), 0).astype(np.uint8)


def _wrap(width: int) -> list[range]:
    """As few blocks as will do, of about the same width, each starting at a multiple of ten."""
    count = -(-width // _MOST_COLUMNS)
    step = 10 * -(-width // (10 * count))
    return [range(first, min(first + step, width)) for first in range(0, width, step)]


class _Layout:
    """Where the parts of a figure go, and how each is drawn."""

    def __init__(self, panel: Panel, kind: SequenceType, scheme: Scheme, logo: bool) -> None:
        self.panel, self.labels = panel, row_labels(panel.alignment.names, panel.notes)
        self.letters = panel.alignment.to_ascii()
        self.is_gap = self.letters == ord("-")
        self.palette = list(dict.fromkeys([WHITE, *scheme.palette]))
        shades = np.array([self.palette.index(colour) for colour in scheme.palette])
        self.shades = np.where(self.is_gap, 0, shades[_cell_values(panel, self.letters, scheme)])
        self.logo = panel.profile.logo() if logo else None
        self.logo_colours = logo_colours(kind)
        self.legend = scheme.legend | ({_REGION: WHITE} if panel.regions else {})
        self.blocks = _wrap(panel.alignment.width)

        highest = int((panel.first_residues + panel.alignment.records.lengths).max())
        numbers = text_width(str(highest), _NUMBER_FONT.size) + _PADDING
        names = max(text_width(label, _NAME_FONT.size) for label in [*self.labels, "Consensus"])
        self.left = _CELL_WIDTH * -(-(_MARGIN + names + 2 * _PADDING + numbers) // _CELL_WIDTH)
        self.width = self.left + _CELL_WIDTH * len(self.blocks[0]) + numbers + _MARGIN
        self.width = max([self.width, *(2 * _MARGIN + _key_width(key) for key in self.legend)])
        self.above_rows = _RULER_HEIGHT + (_LOGO_HEIGHT + _PADDING if logo else 0)
        self.rows_height = _CELL_HEIGHT * len(self.labels)
        lines = {"Consensus": panel.profile.consensus, "Structure": panel.structure}
        self.text_lines = {name: text for name, text in lines.items() if text}
        below_rows = (
            _PADDING + _CELL_HEIGHT * len(self.text_lines) + _TRACK_HEIGHT * len(panel.tracks)
        )
        self.pitch = self.above_rows + self.rows_height + below_rows + _BLOCK_SPACING

    def pages(self) -> list[list[range]]:
        """Shares the blocks among pages. A block is never split, however tall it is."""
        count = max(1, int(_PAGE_HEIGHT // self.pitch))
        return [self.blocks[k : k + count] for k in range(0, len(self.blocks), count)]

    def draw(self, blocks: list[range], fallbacks: list[str]) -> Drawing:
        """Draws these blocks one under another, and then the legend."""
        keys, bottom = list(self._place_keys()), _MARGIN + self.pitch * len(blocks)
        legend_height = keys[-1][2] + _LEGEND_LINE / 2 if keys else -_BLOCK_SPACING
        drawing = Drawing(self.width, bottom + legend_height + _MARGIN, fallbacks)
        for index, block in enumerate(blocks):
            top = _MARGIN + self.pitch * index
            self._draw_logo(drawing, block, top + _LOGO_HEIGHT)
            top += self.above_rows
            self._draw_ruler(drawing, block, top)
            self._draw_cells(drawing, block, top)
            self._draw_rows(drawing, block, top)
            self._draw_tracks(drawing, block, top + self.rows_height + _PADDING)
        for meaning, x, y in keys:
            self._draw_key(drawing, meaning, x, bottom + y)
        # Last, so that they lie over the cells of every colour.
        for index, block in enumerate(blocks):
            self._draw_regions(drawing, block, _MARGIN + self.pitch * index + self.above_rows)
        return drawing

    def _centres(self, block: range) -> Doubles:
        return self.left + _CELL_WIDTH * (np.arange(len(block)) + 0.5)

    def _draw_logo(self, drawing: Drawing, block: range, floor: float) -> None:
        if self.logo is None:
            return
        profile, axis = self.panel.profile, self.left - _PADDING
        per_bit = _LOGO_HEIGHT / profile.most_bits
        drawing.text(_CAPTION_FONT, "Bits", _MARGIN, floor - _LOGO_HEIGHT / 2)
        drawing.lines(_RULE, axis, floor, axis, floor - _LOGO_HEIGHT)
        for bits in range(0, int(profile.most_bits) + 1, int(profile.most_bits) // 2):
            y = floor - bits * per_bit
            drawing.lines(_RULE, axis - 2, y, axis, y)
            drawing.text(_NUMBER_FONT, str(bits), axis - _PADDING, y, "right")
        width = 0.94 * _CELL_WIDTH
        for centre, column in zip(self._centres(block).tolist(), block, strict=True):
            y, heights = floor, (per_bit * self.logo[column]).tolist()
            for height, letter in sorted(zip(heights, profile.letters, strict=True)):
                y -= height
                if height >= _SMALLEST_LETTER:
                    colour, glyph = self.logo_colours[letter], logo_glyph(letter)
                    drawing.outline(colour, glyph, centre - width / 2, y, (width, 0.97 * height))

    def _draw_ruler(self, drawing: Drawing, block: range, floor: float) -> None:
        numbers = np.array(block) + self.panel.first_column
        is_marked = numbers % 10 == 0
        if not is_marked.any():
            is_marked[0] = True
        places = self._centres(block)[is_marked]
        drawing.lines(_RULE._replace(colour=QUIET), places, floor - 3, places, floor - 1)
        for number, x in zip(numbers[is_marked].tolist(), places.tolist(), strict=True):
            drawing.text(_NUMBER_FONT, str(number), x, floor - 6.5, "centre")

    def _draw_cells(self, drawing: Drawing, block: range, top: float) -> None:
        # Colours run down the columns, and gaps along the rows.
        shades = self.shades[:, block.start : block.stop].T
        columns, starts, ends = _runs(shades)
        x, shade_of_run = self._centres(block)[columns], shades[columns, starts]
        y0, y1 = top + _CELL_HEIGHT * starts, top + _CELL_HEIGHT * ends
        for shade in np.unique(shade_of_run[shade_of_run > 0]).tolist():
            own = shade_of_run == shade
            drawing.lines(Pen(self.palette[shade], _CELL_WIDTH), x[own], y0[own], x[own], y1[own])
        is_gap = self.is_gap[:, block.start : block.stop]
        rows, starts, ends = _runs(is_gap.view(np.uint8))
        own = is_gap[rows, starts]
        x0, x1 = (self.left + _CELL_WIDTH * edges[own] for edges in (starts, ends))
        y = top + _CELL_HEIGHT * (rows[own] + 0.5)
        drawing.lines(_GAP_PEN, x0 + _GAP_INSET, y, x1 - _GAP_INSET, y)

    def _draw_rows(self, drawing: Drawing, block: range, top: float) -> None:
        firsts, lasts = (
            (self.panel.first_residues + (~self.is_gap[:, :edge]).sum(axis=1) - back).tolist()
            for edge, back in ((block.start, 0), (block.stop, 1))
        )
        right = self.left + _CELL_WIDTH * len(block)
        for row, label in enumerate(self.labels):
            y = top + _CELL_HEIGHT * (row + 0.5)
            drawing.text(_NAME_FONT, label, _MARGIN, y)
            if firsts[row] <= lasts[row]:
                text = self.letters[row, block.start : block.stop].tobytes().decode()
                for stretch in _STRETCH.finditer(text):
                    x = self.left + _CELL_WIDTH * stretch.start()
                    drawing.text(_RESIDUE_FONT, stretch[0].replace("-", " "), x, y)
                drawing.text(_NUMBER_FONT, str(firsts[row]), self.left - _PADDING, y, "right")
                drawing.text(_NUMBER_FONT, str(lasts[row]), right + _PADDING, y)

    def _draw_tracks(self, drawing: Drawing, block: range, top: float) -> None:
        bold, floor = _RESIDUE_FONT._replace(is_bold=True), top
        for name, text in self.text_lines.items():
            drawing.text(_CAPTION_FONT, name, _MARGIN, floor + _CELL_HEIGHT / 2)
            drawing.text(bold, text[block.start : block.stop], self.left, floor + _CELL_HEIGHT / 2)
            floor += _CELL_HEIGHT
        x, tallest = self._centres(block), _TRACK_HEIGHT - _PADDING
        for name, shares in self.panel.tracks.items():
            floor += _TRACK_HEIGHT
            drawing.text(_CAPTION_FONT, name, _MARGIN, floor - tallest / 2)
            tops = floor - tallest * shares[block.start : block.stop]
            drawing.lines(Pen(TRACK_COLOURS[name], _CELL_WIDTH - 0.9), x, floor, x, tops)
            y = floor + _RULE.width / 2
            drawing.lines(_RULE, self.left, y, self.left + _CELL_WIDTH * len(block), y)

    def _draw_regions(self, drawing: Drawing, block: range, top: float) -> None:
        for first, end in self.panel.regions:
            if first < block.stop and end > block.start:
                edges = max(first, block.start), min(end, block.stop)
                x0, x1 = (self.left + _CELL_WIDTH * (edge - block.start) for edge in edges)
                drawing.frame(_BOX, x0, top, x1, top + self.rows_height)

    def _place_keys(self) -> Iterator[tuple[str, float, float]]:
        """The legend's keys, in lines that start under the cells if they all fit there."""
        fits = self.left + sum(map(_key_width, self.legend)) <= self.width
        x, y = self.left if fits else _MARGIN, 0
        for meaning in self.legend:
            if x + _key_width(meaning) > self.width:
                x, y = _MARGIN, y + _LEGEND_LINE
            yield meaning, x, y
            x += _key_width(meaning)

    def _draw_key(self, drawing: Drawing, meaning: str, x: float, y: float) -> None:
        side = _CAPTION_FONT.size
        if meaning == _REGION:
            drawing.frame(_BOX, x, y - side / 2, x + side, y + side / 2)
        else:
            drawing.lines(Pen(self.legend[meaning], side), x, y, x + side, y)
        drawing.text(_CAPTION_FONT, meaning, x + side + _PADDING, y)


def _key_width(meaning: str) -> float:
    return _CAPTION_FONT.size + text_width(meaning, _CAPTION_FONT.size) + 4 * _PADDING


def draw_figure(panel: Panel, kind: SequenceType, scheme: str, logo: bool, format: str) -> bytes:
    """Draws the panel in the named colour scheme, and returns an svg, pdf or png file's bytes.

    A PDF runs over as many pages as it needs. Warns of letters that no installed font has.
    """
    with figure_files.figure_style():
        layout = _Layout(panel, kind, colour_schemes(kind)[scheme], logo)
        if format == "svg":  # whose reader finds the fonts
            offsets = [_CELL_WIDTH * k for k in range(len(layout.blocks[0]))]
            return figure_files.as_svg(layout.draw(layout.blocks, []), offsets)
        fallbacks, missing = fallback_fonts(layout.labels)
        if format == "pdf":
            file = figure_files.as_pdf([layout.draw(page, fallbacks) for page in layout.pages()])
        else:
            file = figure_files.as_png(layout.draw(layout.blocks, fallbacks))
    if missing:
        warnings.warn(
            f"no font that Matplotlib knows has {min(missing)!r}, so some names show boxes; "
            "an .svg keeps every letter",
            ColineaWarning,
            stacklevel=3,
        )
    return file
