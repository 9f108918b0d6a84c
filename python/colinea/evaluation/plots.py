"""Scatter and line plots, as SVG."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import NamedTuple

from colinea.evaluation.pages import render

# The plotted area, in pixels of an image of 560 by 340.
_LEFT, _RIGHT, _TOP, _BOTTOM = 60, 545, 15, 295
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00")  # Okabe and Ito's
_LABEL_HEIGHT, _LETTER_WIDTH = 12, 6.5


class Series(NamedTuple):
    """One point, or a line through several. Its label stands by the last."""

    label: str
    points: Sequence[tuple[float, float]]


@dataclass(frozen=True)
class _Axis:
    ticks: Sequence[float]
    start: int
    end: int
    is_logarithmic: bool

    def place(self, value: float) -> float:
        scale = math.log if self.is_logarithmic else float
        low, high = scale(self.ticks[0]), scale(self.ticks[-1])
        return round(self.start + (scale(value) - low) / (high - low) * (self.end - self.start), 1)


def _round_ticks(values: Sequence[float]) -> list[float]:
    low, high = min(values), max(values)
    rough = (high - low) / 6 or 1
    power = 10 ** math.floor(math.log10(rough))
    step = next(k * power for k in (1, 2, 5, 10) if k * power >= rough)
    return [k * step for k in range(math.ceil(low / step) - 1, math.floor(high / step) + 2)]


def _decades(values: Sequence[float]) -> list[float]:
    low, high = math.log10(min(values)), math.log10(max(values))
    return [10.0**k for k in range(math.floor(low), math.floor(high) + 2)]


def plot(series: Sequence[Series], x_label: str, y_label: str, log_x: bool = False) -> str:
    """A label that would cover another is left to its point's tooltip."""
    xs, ys = zip(*(point for each in series for point in each.points), strict=True)
    x = _Axis(_decades(xs) if log_x else _round_ticks(xs), _LEFT, _RIGHT, log_x)
    y = _Axis(_round_ticks(ys), _BOTTOM, _TOP, False)
    drawn = []
    taken: list[tuple[float, float, float]] = []  # each label's left, right and baseline
    for (label, points), colour in zip(series, cycle(_COLOURS)):
        places = [(x.place(a), y.place(b)) for a, b in points]
        (last_x, last_y), width = places[-1], _LETTER_WIDTH * len(label)
        left = last_x + 6 if last_x + 6 + width < _RIGHT else last_x - 6 - width
        free = [
            baseline
            for baseline in (last_y - 5, last_y + 13)
            if all(
                left > end or left + width < start or abs(baseline - other) >= _LABEL_HEIGHT
                for start, end, other in taken
            )
        ][:1]
        taken += [(left, left + width, baseline) for baseline in free]
        drawn.append((label, colour, places, [(left, baseline) for baseline in free]))
    return render("plot.svg", x=x, y=y, x_label=x_label, y_label=y_label, series=drawn)
