"""Formats other than FASTA and A2M, out. Each writer returns its warnings.

Biopython writes PIR. Its other writers would not do: Clustal's cuts names at 30 characters,
PHYLIP's rewrites their punctuation, Stockholm's invents accessions, NEXUS's takes time in the
square of the rows, and MSF has none. These write a few rows or a band of columns at a time, and the
tests read each back with Biopython.
"""

import codecs
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Codes, Columns, Floats
from colinea.data.conversions import seq_records
from colinea.data.records import Records, split_header
from colinea.data.stretches import split_stretches
from colinea.io.fasta import check_single_lines, write_rows
from colinea.io.names import (
    distinct_names,
    one_word_names,
    quoted,
    warn_of_changed_names,
    without_invisible,
)
from colinea.io.streams import encode_text

_LEAST_BAND_CELLS = 1 << 24
_WIDEST_MARGIN = 200
_NEXUS_WORD = re.compile(r"[A-Za-z0-9_.|]+")
# Clustal marks a column whose residues all lie in one of these groups.
_STRONG_GROUPS = b"STA NEQK NHQK NDEQ QHRK MILV MILF HY FYW".split()
_WEAK_GROUPS = b"CSA ATV SAG STNK STPA SGND SNDEQK NDEQHK NEQHRK FVLIM HFY".split()


def _padded(names: Sequence[str], least: int = 0) -> list[bytes]:
    margin = max(least, min(_WIDEST_MARGIN, max(map(len, names))))
    return [encode_text(name.ljust(margin) + "  ") for name in names]


def _lines(alignment: Alignment) -> Iterator[Codes]:
    return alignment.blocks(max(1, alignment.width))


def _column_blocks(alignment: Alignment, size: int) -> Iterator[Codes]:
    """All rows, `size` columns at a time. A band takes memory in proportion to the residues."""
    cells = max(_LEAST_BAND_CELLS, 4 * len(alignment.layout.columns))
    band_width = size * max(1, cells // (size * len(alignment)))
    for start in range(0, alignment.width, band_width):
        band = alignment[:, start : start + band_width].to_ascii()
        for column in range(0, band.shape[1], size):
            yield band[:, column : column + size]


def _write_block(stream: BinaryIO, names: list[bytes], block: Codes) -> None:
    lines = np.full((len(block), block.shape[1] + 1), ord("\n"), np.uint8)
    lines[:, :-1] = block
    write_rows(stream, iter(names), [lines])


def _group_bits(is_protein: bool) -> Columns:
    """For each character, a bit for each strong group that has it, and then each weak one."""
    bits = np.zeros(256, np.int32)
    for number, group in enumerate(_STRONG_GROUPS + _WEAK_GROUPS if is_protein else []):
        bits[list(group + group.lower())] |= 1 << number
    return bits


def write_clustal(alignment: Alignment, stream: BinaryIO) -> list[str]:
    names = one_word_names(alignment.records.names)
    margin = max(14, *map(len, names)) + 2
    padded = [encode_text(name.ljust(margin)) for name in names]
    bits = _group_bits(alignment.known_type() == "protein")
    stream.write(b"CLUSTAL W format multiple sequence alignment by Colinea\n\n")
    for block in _column_blocks(alignment, 60):
        stream.write(b"\n")
        _write_block(stream, padded, block)
        shared = np.bitwise_and.reduce(bits[block])
        marks = np.where(shared, ord("."), ord(" ")).astype(np.uint8)
        marks[shared % (1 << len(_STRONG_GROUPS)) > 0] = ord(":")
        folded = block | 32
        marks[(folded == folded[0]).all(axis=0) & (block[0] != ord("-"))] = ord("*")
        stream.write(b" " * margin + marks.tobytes() + b"\n")
    return warn_of_changed_names(alignment.records, names, "Clustal")


def _gcg_checksums(alignment: Alignment) -> Iterator[int]:
    table = np.frombuffer(bytes(range(256)).upper().replace(b"-", b"."), np.uint8)
    weights = np.arange(alignment.width) % 57 + 1
    for block in alignment.blocks():
        yield from (table[block] @ weights % 10_000).tolist()


def write_msf(alignment: Alignment, stream: BinaryIO) -> list[str]:
    names = one_word_names(alignment.records.names)
    padded, checksums = _padded(names, 10), list(_gcg_checksums(alignment))
    kind, letter = (b"AA", b"P") if alignment.known_type() == "protein" else (b"NA", b"N")
    stream.write(b"!!%b_MULTIPLE_ALIGNMENT 1.0\n\n" % kind)
    sizes = alignment.width, letter, sum(checksums) % 10_000
    stream.write(b"  MSF: %d  Type: %b  Check: %d  ..\n\n" % sizes)
    for name, checksum in zip(padded, checksums, strict=True):
        stream.write(
            b" Name: %bLen: %d  Check: %4d  Weight: 1.00\n" % (name, alignment.width, checksum)
        )
    stream.write(b"\n//\n\n")
    for block in _column_blocks(alignment, 50):
        dotted = np.where(block == ord("-"), np.uint8(ord(".")), block)
        tens = np.arange(10, block.shape[1], 10)
        _write_block(stream, padded, np.insert(dotted, tens, ord(" "), axis=1))
        stream.write(b"\n")
    return warn_of_changed_names(alignment.records, names, "MSF")


def write_phylip(alignment: Alignment, stream: BinaryIO) -> list[str]:
    """Relaxed and sequential. Where no name is longer than ten characters, it is also strict."""
    names = one_word_names(alignment.records.names)
    stream.write(b" %d %d\n" % alignment.shape)
    write_rows(stream, iter(_padded(names, 9)), _lines(alignment))
    return warn_of_changed_names(alignment.records, names, "PHYLIP")


def write_nexus(alignment: Alignment, stream: BinaryIO) -> list[str]:
    check_single_lines(alignment.records)
    names = distinct_names([name or "_" for name in alignment.records.names])
    stream.write(b"#NEXUS\nbegin data;\n  dimensions ntax=%d nchar=%d;\n" % alignment.shape)
    stream.write(
        b"  format datatype=%b missing=? gap=-;\nmatrix\n" % alignment.known_type().encode()
    )
    labels = _padded([quoted(name, _NEXUS_WORD) for name in names])
    write_rows(stream, iter(labels), _lines(alignment))
    stream.write(b";\nend;\n")
    return warn_of_changed_names(alignment.records, names, "NEXUS")


def _described(records: Records) -> tuple[list[str], list[str], list[str]]:
    """One-word names, descriptions, and the headers that a reader will make of the two."""
    check_single_lines(records)
    names = one_word_names(records.names)
    descriptions = [split_header(without_invisible(name))[1].rstrip() for name in records.names]
    headers = [f"{name} {more}".rstrip() for name, more in zip(names, descriptions, strict=True)]
    return names, descriptions, headers


def write_pir(alignment: Alignment, stream: BinaryIO) -> list[str]:
    from Bio.SeqIO.PirIO import PirWriter

    from colinea.io.readers import PIR_SEQUENCE

    names, descriptions, headers = _described(alignment.records)
    writer = PirWriter(codecs.getwriter("utf-8")(stream, "surrogateescape"))
    for record, name, more in zip(seq_records(alignment), names, descriptions, strict=True):
        # A description that starts with the name is read as the whole header.
        is_plain = more and more[0] != ">" and not PIR_SEQUENCE.fullmatch(more)
        record.id, record.name = name, ""
        record.description = more if is_plain else f"{name} {more}".rstrip()
        writer.write_record(record)
    return warn_of_changed_names(alignment.records, headers, "PIR")


def _posterior_marks(confidence: Floats) -> Codes:
    """HMMER's code: 0 for under 0.05, 1 for under 0.15, up to * for 0.95 or more; "." for none."""
    tenths = np.nan_to_num(confidence * 10 + 0.5, nan=11).astype(np.uint8)
    marks: Codes = np.frombuffer(b"0123456789*.", np.uint8)[tenths]
    return marks


def write_stockholm(alignment: Alignment, stream: BinaryIO) -> list[str]:
    """Confidence, where there is any, goes in PP lines."""
    names, descriptions, headers = _described(alignment.records)
    stream.write(b"# STOCKHOLM 1.0\n")
    for name, description in zip(names, descriptions, strict=True):
        if description:
            stream.write(encode_text(f"#=GS {name} DE {description}\n"))
    stream.write(b"\n")
    if alignment.confidence is None:
        write_rows(stream, iter(_padded(names)), _lines(alignment))
    else:
        labels = (label for name in names for label in (name, f"#=GR {name} PP"))
        *openings, last = _padded([*labels, "#=GC PP_cons"])
        # HMMER wants a mark for every residue. One that is aligned with nothing gets 0.
        marks = _posterior_marks(np.nan_to_num(alignment.confidence)).tobytes()
        marked = replace(
            alignment.records, residues=split_stretches(marks, alignment.records.starts)
        )
        pairs = zip(_lines(alignment), _lines(Alignment(marked, alignment.layout)), strict=True)
        write_rows(stream, iter(openings), (_interleaved(*pair) for pair in pairs))
        stream.write(last + _posterior_marks(alignment.column_confidence).tobytes() + b"\n")
    stream.write(b"//\n")
    return warn_of_changed_names(alignment.records, headers, "Stockholm")


def _interleaved(rows: Codes, marks: Codes) -> Codes:
    marks[marks == ord("-")] = ord(".")
    return np.stack([rows, marks], axis=1).reshape(2 * len(rows), -1)
