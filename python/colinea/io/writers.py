"""Clustal, MSF, PHYLIP, NEXUS and Stockholm, out. Each writer returns its warnings.

Biopython's writers would not do: Clustal's cuts names at 30 characters, PHYLIP's rewrites their
punctuation, Stockholm's invents accessions, NEXUS's takes time in the square of the rows, and MSF
has none. These write a few rows or a band of columns at a time, and the tests read each back with
Biopython.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import repeat
from typing import BinaryIO

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Codes, Columns, Floats
from colinea.data.markup import Marks, Markup
from colinea.data.records import split_header
from colinea.data.stretches import split_stretches
from colinea.io.fasta import write_rows
from colinea.io.letters import with_unknowns
from colinea.io.names import (
    names_and_descriptions,
    nexus_names,
    one_word_names,
    tree_names,
    warn_of_changed_names,
)
from colinea.io.stockholm import COMMENT
from colinea.io.streams import encode_text

_LEAST_BAND_CELLS = 1 << 24
_WIDEST_MARGIN = 200
# MrBayes stops at these.
_NO_NEXUS_AMINO_ACIDS, _NO_NEXUS_BASES = b"*BJOUZ", b"*EFIJLOPQXZ"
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
    """Writes blocks of 60 columns, with Clustal's conservation marks below each."""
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
    """Writes GCG's MSF, in blocks of 50 columns, with its checksums."""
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
    """Writes relaxed, sequential PHYLIP. It is also strict if no name is over ten characters."""
    names = tree_names(alignment.records.names)
    stream.write(b" %d %d\n" % alignment.shape)
    write_rows(stream, iter(_padded(names, 9)), _lines(alignment))
    return warn_of_changed_names(alignment.records, names, "PHYLIP")


def write_nexus(alignment: Alignment, stream: BinaryIO) -> list[str]:
    """Writes a data block, with only the names and letters that MrBayes takes."""
    from colinea.io.nexus import headers_comment

    records = alignment.records
    sequence_type, names = alignment.known_type(), nexus_names(records.names)
    refused = _NO_NEXUS_AMINO_ACIDS if sequence_type == "protein" else _NO_NEXUS_BASES
    alignment, warnings = with_unknowns(alignment, refused, "NEXUS")
    stream.write(b"#NEXUS\nbegin data;\n  dimensions ntax=%d nchar=%d;\n" % alignment.shape)
    stream.write(b"  format datatype=%b missing=? gap=-;\nmatrix\n" % sequence_type.encode())
    write_rows(stream, iter(_padded(names)), _lines(alignment))
    stream.write(b";\nend;\n" + headers_comment(names, records.names).encode())
    first_words = replace(records, names=[split_header(name)[0] for name in records.names])
    return warn_of_changed_names(first_words, names, "NEXUS") + warnings


def _posterior_marks(confidence: Floats) -> Codes:
    """HMMER's code: 0 for under 0.05, 1 for under 0.15, up to * for 0.95 or more; "." for none."""
    tenths = np.nan_to_num(confidence * 10 + 0.5, nan=11).astype(np.uint8)
    marks: Codes = np.frombuffer(b"0123456789*.", np.uint8)[tenths]
    return marks


def _posterior_rows(alignment: Alignment, confidence: Floats) -> Iterator[str]:
    # HMMER wants a mark for every residue. One that is aligned with nothing gets 0.
    marks = _posterior_marks(np.nan_to_num(confidence)).tobytes()
    marked = replace(alignment.records, residues=split_stretches(marks, alignment.records.starts))
    return (row.replace("-", ".") for _, row in Alignment(marked, alignment.layout))


def _stockholm_notes(markup: Markup, names: list[str], descriptions: list[str]) -> Iterator[str]:
    for tag, text in markup.file:
        yield f"# {text}" if tag == COMMENT else f"#=GF {tag}   {text}"
    for row, (name, description) in enumerate(zip(names, descriptions, strict=True)):
        notes = [("DE", description)] if description else []
        yield from (
            f"#=GS {name} {tag} {text}" for tag, text in [*notes, *markup.rows.get(row, ())]
        )


def write_stockholm(alignment: Alignment, stream: BinaryIO) -> list[str]:
    """Writes one block, with all the annotation. Confidence, if there is any, goes in PP lines."""
    names, descriptions, headers = names_and_descriptions(alignment.records)
    warnings = warn_of_changed_names(alignment.records, headers, "Stockholm")
    markup, columns = alignment.annotation or Markup(), {}
    fresh: Iterator[Marks] = repeat({})
    if alignment.confidence is not None:
        fresh = ({"PP": row} for row in _posterior_rows(alignment, alignment.confidence))
        columns = {"PP_cons": _posterior_marks(alignment.column_confidence).tobytes().decode()}
        if {"PP", "PP_cons"} & set(markup.tags()):
            warnings.append(
                f"{alignment.records.source}: its PP lines give way to the new confidence"
            )
    columns = {**markup.columns, **columns}
    labels = [*names, *(f"#=GC {tag}" for tag in columns)]
    labels += (
        f"#=GR {names[row]} {tag}" for row, marks in markup.residues.items() for tag in marks
    )
    if alignment.confidence is not None:
        labels.append(f"#=GR {max(names, key=len)} PP")
    margin = min(_WIDEST_MARGIN, max(map(len, labels)))

    def write(label: str, text: str) -> None:
        stream.write(encode_text(f"{label:{margin}}  {text}\n"))

    for line in ["# STOCKHOLM 1.0", *_stockholm_notes(markup, names, descriptions), ""]:
        stream.write(encode_text(line.rstrip() + "\n"))
    for row, (name, (_, letters), marks) in enumerate(zip(names, alignment, fresh, strict=False)):
        write(name, letters)
        for tag, line in {**markup.residues.get(row, {}), **marks}.items():
            write(f"#=GR {name} {tag}", line)
    for tag, line in columns.items():
        write(f"#=GC {tag}", line)
    stream.write(b"//\n")
    return warnings
