"""A titled table of text, for a terminal, a Markdown page or a report."""

import math
from collections.abc import Sequence
from dataclasses import dataclass


def fixed(value: float, decimals: int = 2) -> str:
    """Formats a number with fixed decimals and thousands separators, or NaN as "-"."""
    return "-" if math.isnan(value) else f"{value:,.{decimals}f}"


def p_value(value: float) -> str:
    """Formats a p-value with two significant digits, or NaN as "-"."""
    return "-" if math.isnan(value) else f"{value:.2g}"


@dataclass(frozen=True)
class Sheet:
    """A title, a header and rows of text."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def __str__(self) -> str:
        """Markdown, padded to read well as it is. The first column is a label, the rest numbers."""
        lines = [[cell.replace("|", r"\|") for cell in row] for row in (self.header, *self.rows)]
        widths = [max(3, *map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
        padded = (
            [label.ljust(widths[0]), *map(str.rjust, cells, widths[1:])] for label, *cells in lines
        )
        return "\n".join([self.title, "", *(f"| {' | '.join(cells)} |" for cells in padded)])
