"""Clustal's format, in, as any program writes it."""

import re
from itertools import pairwise
from typing import NamedTuple

from colinea.io.dots import resolve_dots
from colinea.io.lines import Contents, Line, LineError, residues_in, without_comments
from colinea.io.words import is_grouped

# Conservation marks, or a ruler.
_NO_ROW = re.compile(r"[\s*:.+|\d]*+")


class _Piece(NamedTuple):
    line: Line
    name: str
    residues: bytes


def _is_row(line: Line) -> bool:
    """Tells rows from marks and rulers. A row may be named by a number, and hold only dots."""
    words = line.text.split()
    is_numbered_row = words[0].isdigit() and len(words) > 1 and not words[1].isdigit()
    return is_numbered_row or not _NO_ROW.fullmatch(line.text)


def _piece(line: Line) -> _Piece:
    name, *groups = line.text.split()
    if groups and groups[-1].isdigit():  # the count of residues so far
        groups.pop()
    # EMBOSS puts a space after every ten.
    if not groups or not is_grouped(groups) or (len(groups) > 1 and len(groups[0]) != 10):
        raise LineError(line, "expected a one-word name and its residues")
    return _Piece(line, name, residues_in(line, "".join(groups)))


def _blocks(pieces: list[_Piece]) -> list[list[_Piece]]:
    """Names may repeat within a block, so blocks are told apart by the lines between them."""
    steps = [(b.line.number - a.line.number, a.name != b.name) for a, b in pairwise(pieces)]
    spacing = min((step for step, is_new_name in steps if is_new_name), default=1)
    starts = [0, *(index for index, (step, _) in enumerate(steps, 1) if step > spacing)]
    names = [piece.name for piece in pieces]
    if len(starts) == 1 and names.count(names[0]) > 1:
        # An editor may have dropped the blank lines, which leaves the names going round.
        height = names.index(names[0], 1)
        if height > 1 and names == names[:height] * (len(names) // height):
            starts = list(range(0, len(names), height))
    return [pieces[start:end] for start, end in pairwise([*starts, len(pieces)])]


def read_clustal(lines: list[Line]) -> Contents:
    """Reads the blocks below the banner. Each must have the same names in the same order."""
    pieces = [_piece(line) for line in without_comments(lines[1:]) if _is_row(line)]
    if not pieces:
        raise ValueError("it has no sequences")
    blocks = _blocks(pieces)
    names = [piece.name for piece in blocks[0]]
    for block in blocks:
        for row, piece in enumerate(block):
            if row >= len(names) or piece.name != names[row]:
                raise LineError(
                    piece.line, f"{piece.name[:60]!r} is not in the first block's order"
                )
            if len(piece.residues) != len(block[0].residues):
                raise LineError(piece.line, "is not as long as the line above it")
        if len(block) < len(names):
            raise LineError(block[-1].line, "its block lacks rows, so the file may be cut short")
    joined = [b"".join([piece.residues for piece in row]) for row in zip(*blocks, strict=True)]
    rows, warnings = resolve_dots(joined)
    return Contents(list(zip(names, rows, strict=True)), warnings=warnings)
