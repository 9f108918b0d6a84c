"""A2M and A3M: FASTA in which case tells match columns from insertions."""

from collections.abc import Iterator, Sequence
from typing import BinaryIO

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Codes, Indices, Mask, starts_of
from colinea.data.layout import Layout
from colinea.data.records import Records
from colinea.data.residues import GAPS
from colinea.data.stretches import stretch_blocks
from colinea.io.fasta import check_single_lines
from colinea.io.streams import encode_text

_INSERTED = b"abcdefghijklmnopqrstuvwxyz."
# HH-suite keeps these among the records. They describe columns, and are not sequences.
ANNOTATIONS = ("ss_pred", "ss_conf", "ss_dssp", "sa_dssp", "aa_pred", "aa_dssp")


def is_a3m(rows: Sequence[bytes], is_named_so: bool) -> bool:
    """Whether the rows have equally many match columns. Equal lengths need the file's name too."""
    if not is_named_so and len(set(map(len, rows))) < 2:
        return False
    counts = {len(row.translate(None, _INSERTED)) for row in rows}
    return len(counts) == 1 and 0 not in counts


def _stretches(rows: Sequence[bytes]) -> Iterator[tuple[Codes, Indices]]:
    """A few rows at a time: their letters end to end, and the lengths of each one's stretches.

    Stretch k is the insertion before match column k, and then that column. A gap ends each row.
    """
    for first, last in stretch_blocks(starts_of(list(map(len, rows)))):
        text = b"-".join([*rows[first:last], b""]).replace(b".", b"")
        letters = np.frombuffer(text, np.uint8)
        ends = np.flatnonzero((letters < ord("a")) | (letters > ord("z")))
        yield letters, np.diff(ends, prepend=-1).reshape(last - first, -1)


def expand_a3m(names: Sequence[str], rows: Sequence[bytes], source: str) -> Alignment:
    """Makes room for the longest insertion before each match column. Insertions start there."""
    records = Records(names, [row.translate(None, GAPS) for row in rows], source)
    starts = starts_of(np.max([lengths.max(axis=0) for _, lengths in _stretches(rows)], axis=0))
    columns = []
    for letters, lengths in _stretches(rows):
        ends = lengths.cumsum().reshape(lengths.shape)
        shifts = (starts[:-1] - (ends - lengths)).repeat(lengths.ravel())
        numbers = (np.arange(len(letters)) + shifts).astype(np.int32)
        numbers[ends - 1] = starts[1:] - 1
        columns.append(numbers[(letters != ord("-")) & (letters != ord("~"))])
    return Alignment(records, Layout(np.concatenate(columns), records.starts, int(starts[-1]) - 1))


def _match_columns(alignment: Alignment) -> Mask:
    """Those of the first row that has residues, which is the query to a program that reads A3M."""
    is_match = np.zeros(alignment.width, np.bool_)
    is_match[alignment.layout[int((alignment.records.lengths > 0).argmax())]] = True
    return is_match


def write_a2m(alignment: Alignment, stream: BinaryIO, dots: bool = True) -> list[str]:
    check_single_lines(alignment.records)
    every = bytes(range(256))
    tables = np.frombuffer(every.lower().replace(b"-", b".") + every.upper(), np.uint8)
    offsets = 256 * _match_columns(alignment)
    names = iter(alignment.records.names)
    for block in alignment.blocks():
        for row in tables[block + offsets]:
            text = row.tobytes() if dots else row.tobytes().replace(b".", b"")
            stream.write(b">%b\n%b\n" % (encode_text(next(names)), text))
    return _warn_of_caseless_insertions(alignment, offsets == 0)


def write_a3m(alignment: Alignment, stream: BinaryIO) -> list[str]:
    """A2M without the dots that pad insertions."""
    return write_a2m(alignment, stream, dots=False)


def _warn_of_caseless_insertions(alignment: Alignment, is_insertion: Mask) -> list[str]:
    odd = [
        row
        for row, residues in enumerate(alignment.records.residues)
        if residues and not residues.isalpha()
        if is_insertion[alignment.layout[row][np.frombuffer(residues, np.uint8) < ord("A")]].any()
    ]
    cause = "an inserted '*' or '?' has no lower case, so it will be read as a match column"
    return [f"{alignment.records.describe(*odd)}: {cause}"] if odd else []
