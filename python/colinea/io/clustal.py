"""Clustal's format, in, as any program writes it."""

import re
from itertools import pairwise

import numpy as np

from colinea.io.dots import resolve_dots
from colinea.io.lines import Contents, Line, LineError, all_residues_in, without_comments
from colinea.io.words import is_grouped

# Conservation marks, or a ruler.
_NO_ROW = re.compile(r"[\s*:.+|\d]*+")


def _is_row(line: Line) -> bool:
    """Tells rows from marks and rulers. A row may be named by a number, and hold only dots."""
    if not _NO_ROW.fullmatch(line.text):
        return True
    words = line.text.split()
    return words[0].isdigit() and len(words) > 1 and not words[1].isdigit()


def _joined_groups(line: Line, groups: list[str]) -> str:
    if groups and groups[-1].isdigit():  # the count of residues so far
        groups.pop()
    # EMBOSS puts a space after every ten.
    if not groups or not is_grouped(groups) or (len(groups) > 1 and len(groups[0]) != 10):
        raise LineError(line, "expected a one-word name and its residues")
    return "".join(groups)


def _block_starts(lines: list[Line], names: list[str]) -> list[int]:
    """Names may repeat within a block, so blocks are told apart by the lines between them."""
    steps = np.diff([line.number for line in lines])
    to_new_names = steps[list(map(str.__ne__, names, names[1:]))]
    spacing = to_new_names.min() if len(to_new_names) else 1
    starts = [0, *(np.flatnonzero(steps > spacing) + 1).tolist()]
    if len(starts) == 1 and names.count(names[0]) > 1:
        # An editor may have dropped the blank lines, which leaves the names going round.
        height = names.index(names[0], 1)
        if height > 1 and names == names[:height] * (len(names) // height):
            return list(range(0, len(names), height))
    return starts


def _check_block(lines: list[Line], names: list[str], parts: list[bytes], first: list[str]) -> None:
    if names == first and len(set(map(len, parts))) == 1:
        return
    for row, (line, name, residues) in enumerate(zip(lines, names, parts, strict=True)):
        if row >= len(first) or name != first[row]:
            raise LineError(line, f"{name[:60]!r} is not in the first block's order")
        if len(residues) != len(parts[0]):
            raise LineError(line, "is not as long as the line above it")
    raise LineError(lines[-1], "its block lacks rows, so the file may be cut short")


def read_clustal(lines: list[Line]) -> Contents:
    """Reads the blocks below the banner. Each must have the same names in the same order."""
    lines = [x for x in without_comments(lines[1:]) if x.text[0].isalpha() or _is_row(x)]
    if not lines:
        raise ValueError("it has no sequences")
    names, texts = [], []
    for line in lines:
        words = line.text.split()
        is_plain = len(words) == 2 and not words[1].isdigit()
        names.append(words[0])
        texts.append(words[1] if is_plain else _joined_groups(line, words[1:]))
    parts = all_residues_in(lines, texts)
    blocks = [slice(*ends) for ends in pairwise([*_block_starts(lines, names), len(lines)])]
    first = names[blocks[0]]
    for block in blocks:
        _check_block(lines[block], names[block], parts[block], first)
    rows, warnings = resolve_dots([b"".join(parts[k :: len(first)]) for k in range(len(first))])
    return Contents(list(zip(first, rows, strict=True)), warnings=warnings)
