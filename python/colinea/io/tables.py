"""Tables: of confidence, distances and deleted insertions, and users' text in any."""

import re
from collections.abc import Iterable
from functools import cache
from typing import BinaryIO, NamedTuple

import numpy as np
from numpy.typing import NDArray

from colinea.data.alignment import Alignment
from colinea.data.arrays import Doubles, Floats
from colinea.data.records import Records
from colinea.io.names import one_word_names, warn_of_changed_names
from colinea.io.streams import encode_text

_NEEDS_QUOTES = re.compile(r'[\t\n\r"#]')


class Insertion(NamedTuple):
    """Residues that were deleted from an added sequence. Numbers count from 1."""

    record: int  # among the added ones
    name: str
    position: int  # of its first residue, in the sequence as it was aligned
    column: int  # that of the residue before it, or 0
    residues: str


INSERTIONS_HEADER = b"record\tname\tposition\tafter_column\tresidues\n"


def text_cell(text: str) -> str:
    """Quotes a cell so that CSV readers take it whole, and no spreadsheet runs it as a formula."""
    if text.lstrip().startswith(("=", "+", "-", "@")):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _decimal_cells(confidence: Floats) -> NDArray[np.bytes_]:
    """Each value after a tab, in a fixed width. Infinity stands for a gap."""
    thousandths = np.nan_to_num(np.rint(confidence * 1000), nan=1001, posinf=1002)
    return _cells()[thousandths.astype(np.int16)]


@cache
def _cells() -> NDArray[np.bytes_]:
    return np.array([b"\t%.3f" % (count / 1000) for count in range(1001)] + [b"\tNA", b"\t"])


def write_confidence(alignment: Alignment, stream: BinaryIO) -> None:
    """Writes a table in the shape of the alignment, with the columns' confidence first."""

    def write(name: str, values: Floats) -> None:
        cells = _decimal_cells(values).tobytes().replace(b"\0", b"")
        stream.write(encode_text(text_cell(name)) + cells + b"\n")

    numbers = "".join(f"\t{column}" for column in range(1, alignment.width + 1))
    stream.write(f"# colinea confidence 1\nname{numbers}\n".encode())
    write("(column)", alignment.column_confidence)
    rows = (
        row for block in alignment.spread(alignment.require_confidence(), np.inf) for row in block
    )
    for name, row in zip(alignment.records.names, rows, strict=True):
        write(name, row)


def write_distances(records: Records, distances: Doubles, stream: BinaryIO) -> list[str]:
    """Writes a square matrix in relaxed PHYLIP. Returns warnings of names that it changed."""
    names = one_word_names(records.names)
    cells = " %.6f" * len(names) + "\n"
    stream.write(b"%d\n" % len(names))
    for name, row in zip(names, distances, strict=True):
        stream.write(encode_text(name.ljust(10) + cells % tuple(row.tolist())))
    return warn_of_changed_names(records, names, "a distance matrix")


def write_insertions(insertions: Iterable[Insertion], stream: BinaryIO) -> None:
    """Writes a line of the table of deleted insertions for each, without the header."""
    lines = (
        f"{record}\t{text_cell(name)}\t{position}\t{column}\t{residues}\n"
        for record, name, position, column, residues in insertions
    )
    stream.write(encode_text("".join(lines)))
