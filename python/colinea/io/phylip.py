"""PHYLIP, in. A file does not state its layout, so each is tried, and must explain all of it."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import NamedTuple

from colinea.data.records import split_header
from colinea.io.dots import resolve_dots
from colinea.io.lines import Contents, Line, LineError, residues_in, unindented, without_comments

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


class _Reader(NamedTuple):
    """Reads with one style of name. If lenient, it takes position numbers and uneven blocks."""

    height: int
    width: int
    split: _NameStyle
    is_lenient: bool

    def residues(self, line: Line, text: str) -> bytes:
        residues = residues_in(line, text)
        if (
            not self.is_lenient
            and len(residues) + text.count(" ") < len(text)
            and _DIGIT.search(text)
        ):
            raise LineError(line, "has a number among its residues")
        return residues

    def opening(self, line: Line) -> tuple[str, bytes]:
        name, rest = self.split(line.text)
        if not name:
            raise LineError(line, "has no name")
        return name, self.residues(line, rest)

    def joined(self, name: str, parts: list[bytes], last: Line) -> bytes:
        row = b"".join(parts)
        if len(row) != self.width:
            raise LineError(last, f"{name[:60]!r} has {len(row)} columns")
        return row

    def sequential(self, lines: Sequence[Line]) -> _Reading:
        reading, rest = _Reading([], []), iter(lines)
        for line in rest:
            if len(reading.rows) == self.height:
                raise LineError(line, "comes after the last row")
            name, residues = self.opening(line)
            parts, length = [residues], len(residues)
            while length < self.width and (following := next(rest, None)):
                line = following
                parts.append(self.residues(line, line.text))
                length += len(parts[-1])
            reading.names.append(name)
            reading.rows.append(self.joined(name, parts, line))
        if len(reading.rows) < self.height:
            raise LineError(lines[-1], f"the file ends after {len(reading.rows)} rows")
        return reading

    def interleaved(self, lines: Sequence[Line]) -> _Reading:
        # A line of numbers alone is a ruler over a block.
        lines = [line for line in lines if not line.text.replace(" ", "").isdigit()] or lines
        names: list[str] = []
        parts: list[list[bytes]] = [[] for _ in range(self.height)]
        for first in range(0, len(lines), self.height):
            block = lines[first : first + self.height]
            if first:
                more = self.later_block(block, names)
            else:
                openings = [self.opening(line) for line in block]
                names, more = [name for name, _ in openings], [part for _, part in openings]
            for line, residues, row in zip(block, more, parts, strict=False):
                if len(residues) != len(more[0]) and not self.is_lenient:
                    raise LineError(line, "is not as long as the line above it")
                row.append(residues)
        if len(lines) % self.height:
            raise LineError(lines[-1], "the last block lacks rows")
        ends = zip(names, parts, lines[-self.height :], strict=True)
        return _Reading(names, [self.joined(*each) for each in ends])

    def later_block(self, block: Sequence[Line], names: list[str]) -> list[bytes]:
        """Some programs repeat the names."""
        split = [self.split(line.text) for line in block]
        if [name for name, _ in split] == names and all(rest for _, rest in split):
            return [self.residues(line, rest) for line, (_, rest) in zip(block, split, strict=True)]
        return [self.residues(line, line.text) for line in block]


def _readings(
    header: Line, body: Sequence[Line], is_lenient: bool, faults: list[LineError]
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
    for layout, style in product(layouts, _NAME_STYLES):
        reader = _Reader(height, width, _NAME_STYLES[style], is_lenient)
        try:
            yield f"{layout} with {style} names", layouts[layout](reader, body)
        except LineError as fault:
            faults.append(fault)


def read_phylip(lines: list[Line]) -> Contents:
    """Reads sequential or interleaved PHYLIP, with strict, relaxed or PAML's names.

    An I or S after the sizes states the layout. Two layouts that give different rows are refused.
    """
    header, *rest = lines
    body = unindented([Line(number, text.expandtabs()) for number, text in without_comments(rest)])
    if any(_SIZES.match(line.text) and line.text.split() == header.text.split() for line in body):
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
