"""PHYLIP, in. A file does not state its layout, so each is tried, and must explain all of it."""

import re
from collections.abc import Callable, Iterator
from itertools import cycle, product
from typing import NamedTuple

import numpy as np

from colinea.data.records import split_header
from colinea.io.dots import resolve_dots
from colinea.io.lines import (
    Contents,
    Line,
    LineError,
    Lines,
    all_residues_in,
    joined_blocks,
    residues_in,
    split_lines,
    unindented,
    without_comments,
)

_SIZES = re.compile(r"\s*+\d++\s++\d++$")
_DIGIT = re.compile("[0-9]")
_STRICT_NAME = 10

_NameStyle = Callable[[str], tuple[str, str]]


def _strict(text: str) -> tuple[str, str]:
    return text[:_STRICT_NAME].strip(), text[_STRICT_NAME:]


def _ended_by_two_spaces(text: str) -> tuple[str, str]:
    """As in PAML, whose names may hold single spaces."""
    name, _, rest = text.lstrip().partition("  ")
    return name, rest


_NAME_STYLES: dict[str, _NameStyle] = {
    "one-word": split_header,
    "ten-character": _strict,
    "spaced": _ended_by_two_spaces,
}


class _Reading(NamedTuple):
    names: list[str]
    rows: list[bytes]
    named: list[str]  # the lines that start with a name: each row's first, and any repeats

    def is_also(self, split: _NameStyle) -> bool:
        """Tells whether another style finds the same names, and so could find no other rows."""
        return all(split(text)[0] == name for text, name in zip(self.named, cycle(self.names)))


class _Reader(NamedTuple):
    """Reads with one style of name. If lenient, it takes position numbers and uneven blocks."""

    height: int
    width: int
    split: _NameStyle
    is_lenient: bool

    def residues(self, line: Line, text: str) -> bytes:
        residues = residues_in(line, text)
        has_layout = len(residues) < len(text) and len(residues) + text.count(" ") < len(text)
        if has_layout and not self.is_lenient and _DIGIT.search(text):
            raise LineError(line, "has a number among its residues")
        return residues

    def opening(self, line: Line) -> tuple[str, bytes]:
        name, rest = self.split(line.text)
        if not name:
            raise LineError(line, "has no name")
        return name, self.residues(line, rest)

    def sequential(self, lines: Lines) -> _Reading:
        reading, rest = _Reading([], [], []), iter(lines)
        for line in rest:
            if len(reading.rows) == self.height:
                raise LineError(line, "comes after the last row")
            name, residues = self.opening(line)
            reading.names.append(name)
            reading.named.append(line.text)
            parts, length = [residues], len(residues)
            while length < self.width and (following := next(rest, None)):
                line = following
                parts.append(self.residues(line, line.text))
                length += len(parts[-1])
            if length != self.width:
                raise _wrong_width(line, name, length)
            reading.rows.append(b"".join(parts))
        if len(reading.rows) < self.height:
            raise LineError(lines[-1], f"the file ends after {len(reading.rows)} rows")
        return reading

    def interleaved(self, lines: Lines) -> _Reading:
        # A line of numbers alone is a ruler over a block.
        is_row = [not (x[-1].isdigit() and x.replace(" ", "").isdigit()) for x in lines.texts]
        lines = lines.where(is_row) or lines
        first, later = lines[: self.height], lines[self.height :]
        openings = [self.opening(line) for line in first]
        names, parts = [name for name, _ in openings], [part.decode() for _, part in openings]
        self.check_blocks(first, parts)
        texts, repeats = self.without_names(later.texts, names)
        more = all_residues_in(later, texts, self.residues)
        self.check_blocks(later, more)
        if len(lines) % self.height:
            raise LineError(lines[-1], "the last block lacks rows")
        rows = joined_blocks(parts + more, self.height)
        for index, row in enumerate(rows):
            if len(row) != self.width:
                raise _wrong_width(lines[index - self.height], names[index], len(row))
        return _Reading(names, rows, first.texts + repeats)

    def check_blocks(self, lines: Lines, parts: list[str]) -> None:
        """Refuses a block whose lines are not equally long, unless lenient."""
        if self.is_lenient:
            return
        lengths = np.fromiter(map(len, parts), np.int64)
        for index in np.flatnonzero(np.diff(lengths)) + 1:
            if index % self.height:
                raise LineError(lines[int(index)], "is not as long as the line above it")

    def without_names(self, texts: list[str], names: list[str]) -> tuple[list[str], list[str]]:
        """Takes the names off the blocks that repeat them. Also gives those blocks' lines."""
        rests, repeats = texts.copy(), []
        for first in range(0, len(texts), self.height):
            if self.split(texts[first])[0] != names[0]:
                continue
            block = slice(first, first + self.height)
            split = list(map(self.split, texts[block]))
            if [name for name, rest in split if rest] == names:
                rests[block] = [rest for _, rest in split]
                repeats += texts[block]
        return rests, repeats


def _wrong_width(last: Line, name: str, width: int) -> LineError:
    return LineError(last, f"{name[:60]!r} has {width} columns")


def _readings(
    header: Line, body: Lines, is_lenient: bool, faults: list[LineError]
) -> Iterator[tuple[str, _Reading]]:
    """Each layout that explains the whole file, by its description. The others add to `faults`."""
    height, width = map(int, re.findall(r"\d+", header.text)[:2])
    options = header.text.upper()
    layouts = {"sequential": _Reader.sequential, "interleaved": _Reader.interleaved}
    if "S" in options or len(body) == height:
        del layouts["interleaved"]
    elif "I" in options:
        del layouts["sequential"]
    if height > len(body):
        raise ValueError(f"it has fewer lines than the {height} rows that it states")
    if not height:
        raise ValueError("it has no sequences")
    latest: dict[str, _Reading] = {}  # by layout
    for layout, (style, split) in product(layouts, _NAME_STYLES.items()):
        if layout in latest and latest[layout].is_also(split):
            continue
        try:
            latest[layout] = layouts[layout](_Reader(height, width, split, is_lenient), body)
        except LineError as fault:
            faults.append(fault)
        else:
            yield f"{layout} with {style} names", latest[layout]


def read_phylip(text: str) -> Contents:
    """Reads sequential or interleaved PHYLIP, with strict, relaxed or PAML's names.

    An I or S after the sizes states the layout. Two layouts that give different rows are refused.
    """
    lines = split_lines(text.expandtabs() if "\t" in text else text)
    header, body = lines[0], unindented(without_comments(lines[1:]))
    if header.text.split() in map(str.split, filter(_SIZES.match, body.texts)):
        raise ValueError("it holds several alignments; give one at a time")
    faults: list[LineError] = []
    found = list(_readings(header, body, False, []))
    found = found or list(_readings(header, body, True, faults))
    if not found:
        # The layout that got furthest is the likeliest to be the one that was meant.
        furthest = max(faults, key=lambda fault: fault.number)
        height, width = header.text.split()[:2]
        raise ValueError(
            f"it does not hold the {height} rows of {width} columns stated ({furthest})"
        )
    layout, reading = found[0]
    for other, rival in found:
        if rival.rows != reading.rows:
            raise ValueError(
                f"it can be read as {layout} or as {other}; end its first line with S or I, "
                "and each name with two spaces"
            )
    rows, warnings = resolve_dots(reading.rows)
    return Contents(list(zip(reading.names, rows, strict=True)), warnings=warnings)
