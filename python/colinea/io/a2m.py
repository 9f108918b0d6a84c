"""A2M and A3M: FASTA in which case tells match columns from insertions."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Codes, Indices, Mask, starts_of
from colinea.data.layout import Layout
from colinea.data.records import Records, check_single_lines
from colinea.data.residues import GAPS
from colinea.data.stretches import stretch_blocks
from colinea.io.letters import with_unknowns
from colinea.io.streams import encode_text

_INSERTED = b"abcdefghijklmnopqrstuvwxyz."
_IS_MATCH = bytes(code not in _INSERTED for code in range(256))
_IS_RESIDUE = np.array([code not in GAPS for code in range(256)])
# HMMER and HH-suite stop at the first two, and HMMER takes an O for a mark and drops it.
_REFUSED = b"*?O"
# HH-suite keeps these among the records. They describe columns, and are not sequences.
ANNOTATIONS = ("ss_pred", "ss_conf", "ss_dssp", "sa_dssp", "aa_pred", "aa_dssp")


def is_a3m(rows: Sequence[bytes], is_named_so: bool) -> bool:
    """Tells whether the rows have equally many match columns. Equal lengths need the name too."""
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
    """Aligns A3M rows, with room for the longest insertion before each match column."""
    records = Records(names, [row.translate(None, GAPS) for row in rows], source)
    starts = starts_of(np.max([lengths.max(axis=0) for _, lengths in _stretches(rows)], axis=0))
    columns = []
    for letters, lengths in _stretches(rows):
        ends = lengths.cumsum().reshape(lengths.shape)
        shifts = (starts[:-1] - (ends - lengths)).repeat(lengths.ravel())
        numbers = (np.arange(len(letters)) + shifts).astype(np.int32)
        numbers[ends - 1] = starts[1:] - 1
        columns.append(numbers[_IS_RESIDUE[letters]])
    width = int(starts[-1]) - 1
    is_match = np.zeros(width, np.bool_)
    is_match[starts[1:-1] - 1] = True
    layout = Layout(np.concatenate(columns), records.starts, width)
    return _marked(Alignment(records, layout), is_match)


def with_match_columns(alignment: Alignment, rows: Sequence[bytes]) -> Alignment:
    """Keeps the match columns of A2M rows that are equally long, if all agree on them."""
    states = {row.translate(_IS_MATCH) for row in rows}
    is_match = np.frombuffer(states.pop(), np.bool_)
    if states or alignment.annotation or not is_match.any():
        return alignment
    return _marked(alignment, is_match)


def _marked(alignment: Alignment, is_match: Mask) -> Alignment:
    """An RF line is needed only where the match columns are not those that go without saying."""
    if np.array_equal(is_match, _match_columns(alignment)):
        return alignment
    from colinea.data.markup import BLANK, Markup

    line = "".join(np.where(is_match, "x", BLANK).tolist())
    return replace(alignment, annotation=Markup(columns={"RF": line}))


def _match_columns(alignment: Alignment) -> Mask:
    """Those of the RF line, or else of the first row with residues, which is A3M's query."""
    if alignment.annotation and (marked := alignment.annotation.match_columns()) is not None:
        return marked
    is_match = np.zeros(alignment.width, np.bool_)
    is_match[alignment.layout[int((alignment.records.lengths > 0).argmax())]] = True
    return is_match


def write_a2m(alignment: Alignment, stream: BinaryIO, dots: bool = True) -> list[str]:
    """Writes match columns in capitals, and the rest in small letters. Returns warnings."""
    check_single_lines(alignment.records)
    alignment, warnings = with_unknowns(alignment, _REFUSED, "A2M" if dots else "A3M")
    every = bytes(range(256))
    tables = np.frombuffer(every.lower().replace(b"-", b".") + every.upper(), np.uint8)
    offsets = 256 * _match_columns(alignment)
    names = iter(alignment.records.names)
    for block in alignment.blocks():
        for row in tables[block + offsets]:
            text = row.tobytes() if dots else row.tobytes().replace(b".", b"")
            stream.write(b">%b\n%b\n" % (encode_text(next(names)), text))
    return warnings


def write_a3m(alignment: Alignment, stream: BinaryIO) -> list[str]:
    """Writes A2M without the dots that pad insertions. Returns warnings."""
    return write_a2m(alignment, stream, dots=False)
