"""The fonts of a figure, and the size and shape of their letters."""

from collections.abc import Iterable
from functools import cache

from matplotlib import font_manager
from matplotlib.font_manager import FontProperties
from matplotlib.ft2font import FT2Font
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D

# Matplotlib brings the first of each. The rest are for an SVG's reader who lacks it.
SANS = ["DejaVu Sans", "Helvetica", "Arial"]
MONOSPACE = ["DejaVu Sans Mono", "Menlo", "Liberation Mono", "Courier New"]
# As shares of the font's size.
MONOSPACE_ADVANCE, CAPITAL_HEIGHT = 1233 / 2048, 0.73


def _letters_in(file: str) -> set[str]:
    try:
        return set(map(chr, FT2Font(file).get_charmap()))
    except (OSError, RuntimeError):  # removed or damaged since Matplotlib listed it
        return set()


@cache
def _known_letters() -> set[str]:
    return _letters_in(font_manager.findfont(SANS[0]))


def fallback_fonts(texts: Iterable[str]) -> tuple[list[str], set[str]]:
    """Finds installed fonts for the letters that DejaVu Sans lacks, and the letters in no font."""
    missing = set("".join(texts)) - _known_letters()
    families: list[str] = []
    for font in sorted(font_manager.fontManager.ttflist, key=lambda font: (font.name, font.fname)):
        if not missing:
            break
        # Last Resort claims every letter, and draws a box for each.
        is_plain = (font.style, font.weight) == ("normal", 400) and "Last Resort" not in font.name
        if is_plain and (found := missing & _letters_in(font.fname)):
            families.append(font.name)
            missing -= found
    return families, missing


@cache
def _advance(letter: str) -> float:
    if letter not in _known_letters():
        return 1  # the square of Chinese and Japanese, which few letters exceed
    font = FontProperties(family=SANS[:1], size=100)
    # Between two others, since a letter alone is measured by its ink.
    spaced, bare = (
        text_to_path.get_text_width_height_descent(text, font, ismath=False)[0]
        for text in (f"|{letter}|", "||")
    )
    return float(spaced - bare) / 100


def text_width(text: str, size: float) -> float:
    """Measures text in the sans-serif font, in the unit of `size`, without kerning."""
    return size * sum(map(_advance, text))


@cache
def monospaced_glyph(letter: str, is_bold: bool) -> Path:
    """Outlines a letter at size 1, from the left end of its baseline, with y running up."""
    font = FontProperties(family=MONOSPACE[:1], weight="bold" if is_bold else "normal")
    return Affine2D().scale(1 / 100).transform_path(TextPath((0, 0), letter, size=100, prop=font))


@cache
def logo_glyph(letter: str) -> Path:
    """Outlines a bold letter, stretched to fill the unit square, with y running down."""
    # The monospaced I has serifs, and so is still a letter when it is stretched.
    outline = monospaced_glyph(letter, is_bold=True)
    box = outline.get_extents()
    fitted = Affine2D().translate(-box.x0, -box.y1).scale(1 / box.width, -1 / box.height)
    return fitted.transform_path(outline)
