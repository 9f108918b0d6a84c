"""NEXUS, in. Biopython reads the blocks and their options.

Its own reading of the matrix takes time in the square of the taxa, renames repeated ones, and
refuses some real residues, such as selenocysteine.
"""

import re
from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from Bio.Nexus.Nexus import Nexus

_LABEL = re.compile(r"""\s*(?:'((?:[^']|'')*)'|"([^"]*)"|(\S+))(.*)""")
_POLYMORPHISM = re.compile(r"[({](\w+)[)}]")


class _Blocks(Nexus):
    matrix_text = ""

    def _matrix(self, options: str) -> None:
        if self.matrix_text:
            raise ValueError("it holds several matrices; give one at a time")
        self.matrix_text = options


def read_nexus(stream: IO[str]) -> Iterator[tuple[str, str]]:
    blocks: Any = _Blocks(stream)  # type: ignore[no-untyped-call]
    if not blocks.matrix_text or blocks.datatype == "standard":
        raise ValueError("it has no matrix of DNA, RNA or protein")
    names, rows = _rows(blocks)
    first = np.frombuffer(rows[0].encode(), np.uint8)
    for name, row in zip(names, rows, strict=True):
        if len(row) != blocks.nchar:
            raise ValueError(f"{name!r} has {len(row)} columns, not the {blocks.nchar} stated")
        if blocks.matchchar:
            letters = np.frombuffer(row.encode(), np.uint8)
            row = np.where(letters == ord(blocks.matchchar), first, letters).tobytes().decode()
        yield name, row.replace(blocks.gap, "-")


def _rows(blocks: Any) -> tuple[list[str], list[str]]:
    codes = getattr(blocks, "rev_ambiguous_values", {})

    def residues(text: str) -> str:
        """A set of bases, such as (AG), becomes its ambiguity code."""
        joined = "".join(text.split())
        return _POLYMORPHISM.sub(lambda m: codes.get("".join(sorted(m[1].upper())), "?"), joined)

    names: list[str] = []
    parts: list[list[str]] = []
    lines = filter(str.strip, blocks.matrix_text.split("\n"))
    for number, line in enumerate(lines):
        label = _LABEL.match(line)
        assert label
        name, more = (
            (label[1] or label[2] or label[3] or "").replace("''", "'"),
            [residues(label[4])],
        )
        missing = blocks.nchar - len(more[0]) if not blocks.interleave else not more[0]
        while missing > 0 and (line := next(lines, "")):
            more.append(residues(line))
            missing -= len(more[-1])
        if number < blocks.ntax:
            names.append(name)
            parts.append(more)
        elif blocks.interleave and name == names[number % blocks.ntax]:
            parts[number % blocks.ntax] += more
        else:
            raise ValueError(
                f"{name[:60]!r} is out of order, or past the {blocks.ntax} taxa stated"
            )
    if len(names) != blocks.ntax:
        raise ValueError(f"it has {len(names)} taxa, not the {blocks.ntax} stated")
    return names, ["".join(each) for each in parts]
