"""Clustal's format, in, as any program writes it."""

import re
from itertools import pairwise
from operator import ne

import numpy as np

from colinea.data.arrays import Indices
from colinea.io.dots import resolve_dots
from colinea.io.lines import (
    Contents,
    LineError,
    Lines,
    all_residues_in,
    joined_blocks,
    split_lines,
    without_comments,
)
from colinea.io.words import is_grouped

# Conservation marks, or a ruler.
_NO_ROW = re.compile(r"[\s*:.+|\d]*+")


def _is_row(text: str) -> bool:
    """Tells rows from marks and rulers. A row may be named by a number, and hold only dots."""
    if not _NO_ROW.fullmatch(text):
        return True
    words = text.split()
    return words[0].isdigit() and len(words) > 1 and not words[1].isdigit()


def _names_and_residues(lines: Lines) -> tuple[list[str], list[str]]:
    names: list[str] = []
    texts = []
    for words in map(str.split, lines.texts):
        if words[-1].isdigit():  # the count of residues so far
            words.pop()
        if len(words) == 2:
            texts.append(words[1])
        elif len(words) > 2 and len(words[1]) == 10 and is_grouped(words[1:]):
            texts.append("".join(words[1:]))  # EMBOSS puts a space after every ten
        else:
            raise LineError(lines[len(names)], "expected a one-word name and its residues")
        names.append(words[0])
    return names, all_residues_in(lines, texts)


def _block_starts(numbers: Indices, names: list[str]) -> list[int]:
    """Names may repeat within a block, so blocks are told apart by the lines between them."""
    steps = numbers[1:] - numbers[:-1]
    to_new_names = steps[np.fromiter(map(ne, names, names[1:]), np.bool_)]
    spacing = to_new_names.min() if len(to_new_names) else 1
    starts = [0, *(np.flatnonzero(steps > spacing) + 1).tolist()]
    if len(starts) == 1 and names.count(names[0]) > 1:
        # An editor may have dropped the blank lines, which leaves the names going round.
        height = names.index(names[0], 1)
        if height > 1 and names == names[:height] * (len(names) // height):
            return list(range(0, len(names), height))
    return starts


def _block_fault(lines: Lines, names: list[str], lengths: list[int], first: list[str]) -> LineError:
    """Says how a block's names differ from the first block's, or its lines from each other."""
    for row, (line, name, length) in enumerate(zip(lines, names, lengths, strict=True)):
        if row >= len(first) or name != first[row]:
            return LineError(line, f"{name[:60]!r} is not in the first block's order")
        if length != lengths[0]:
            return LineError(line, "is not as long as the line above it")
    return LineError(lines[-1], "its block lacks rows, so the file may be cut short")


def read_clustal(text: str) -> Contents:
    """Reads the blocks below the banner. Each must have the same names in the same order."""
    lines = without_comments(split_lines(text)[1:])
    lines = lines.where([line[0].isalpha() or _is_row(line) for line in lines.texts])
    if not lines:
        raise ValueError("it has no sequences")
    names, parts = _names_and_residues(lines)
    blocks = [slice(*ends) for ends in pairwise([*_block_starts(lines.numbers, names), len(lines)])]
    first, lengths = names[blocks[0]], list(map(len, parts))
    for block in blocks:
        if names[block] != first or lengths[block].count(lengths[block.start]) != len(first):
            raise _block_fault(lines[block], names[block], lengths[block], first)
    rows, warnings = resolve_dots(joined_blocks(parts, len(first)))
    return Contents(list(zip(first, rows, strict=True)), warnings=warnings)
