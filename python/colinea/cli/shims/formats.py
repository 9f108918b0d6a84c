"""Output that other aligners write differently from Colinea, or that only they write."""

import io
import re
from collections.abc import Sequence
from itertools import count, cycle
from typing import BinaryIO

from colinea.cli.shims.flags import Call
from colinea.data.alignment import Alignment
from colinea.data.arrays import Doubles
from colinea.io.formats import write_format
from colinea.io.names import one_word_names, warn_of_changed_names
from colinea.io.streams import encode_text

_PHYLIP_LINE, _PHYLIP_WORD, _GDE_LINE = 50, 10, 60  # columns
# PHYLIP counts a name's bytes, and refuses Newick's punctuation.
_NOT_IN_PHYLIP_NAMES = re.compile(r"[^!-~]|[():;,\[\]]")
_HAT2_VALUES_PER_LINE = 12


def write_as_program(call: Call, alignment: Alignment, stream: BinaryIO, format: str) -> list[str]:
    """Writes any format but FASTA as the real program would. Returns warnings."""
    if format in ("phylip", "phylip-sequential"):
        return _write_strict_phylip(alignment, stream, call.name_length, format == "phylip")
    if format == "gde":
        return _write_gde(alignment, stream)
    if format == "clustal" and call.residue_numbers:
        return _write_numbered_clustal(alignment, stream)
    return write_format(alignment, stream, format)


def _strict_names(names: Sequence[str], length: int) -> list[str]:
    """Cuts first words to a length. One that would repeat ends in a number instead."""
    cut = [_NOT_IN_PHYLIP_NAMES.sub("_", word)[:length] for word in one_word_names(names)]
    taken, seen, numbers = set(cut), set(), count(2)
    for index, name in enumerate(cut):
        if name in seen:
            while cut[index] in taken:
                ending = f"_{next(numbers)}"
                cut[index] = name[: max(0, length - len(ending))] + ending
            taken.add(cut[index])
        seen.add(name)
    return cut


def _write_strict_phylip(
    alignment: Alignment, stream: BinaryIO, name_length: int, is_interleaved: bool
) -> list[str]:
    names, rows = _strict_names(alignment.records.names, name_length), alignment.rows
    starts = range(0, max(1, alignment.width), _PHYLIP_LINE)

    def line(row: int, start: int) -> bytes:
        part = rows[row][start : start + _PHYLIP_LINE]
        words = [part[k : k + _PHYLIP_WORD] for k in range(0, len(part), _PHYLIP_WORD)]
        margin = "" if start else names[row]
        return encode_text(" ".join([margin.ljust(name_length), *words]) + "\n")

    stream.write(b" %d %d\n" % alignment.shape)
    if is_interleaved:
        for start in starts:
            if start:
                stream.write(b"\n")
            stream.write(b"".join(line(row, start) for row in range(len(rows))))
    else:
        for row in range(len(rows)):
            stream.write(b"".join(line(row, start) for start in starts))
    return warn_of_changed_names(alignment.records, names, "strict PHYLIP")


def _write_gde(alignment: Alignment, stream: BinaryIO) -> list[str]:
    names = one_word_names(alignment.records.names)
    marker = "%" if alignment.known_type() == "protein" else "#"
    for name, (_, row) in zip(names, alignment, strict=True):
        lines = [row[start : start + _GDE_LINE] for start in range(0, len(row), _GDE_LINE)]
        stream.write(encode_text("\n".join([marker + name, *lines]) + "\n"))
    return warn_of_changed_names(alignment.records, names, "GDE")


def _write_numbered_clustal(alignment: Alignment, stream: BinaryIO) -> list[str]:
    """Clustal, with each row's count of residues so far at the end of its line."""
    plain = io.BytesIO()
    warnings = write_format(alignment, plain, "clustal")
    plain.seek(0)
    stream.write(plain.readline())
    rows, counts = cycle(range(len(alignment))), [0] * len(alignment)
    for line in plain:
        # Any other line is blank, or has the conservation marks.
        if not line[:1].isspace():
            row, letters = next(rows), line.split()[-1]
            counts[row] += len(letters) - letters.count(b"-")
            line = b"%b %d\n" % (line.rstrip(), counts[row])
        stream.write(line)
    return warnings


def hat2_text(names: Sequence[str], distances: Doubles) -> str:
    """MAFFT's distance file: a scale, the numbered names, and then the upper triangle."""
    lines = [f"{1:5}", f"{len(names):5}", f" {2.5 * distances.max():6.3f}"]
    lines += (f"{number:4}. ={name}" for number, name in enumerate(names, 1))
    for index, row in enumerate(distances):
        cells = [f"{value:6.3f}" for value in row[index + 1 :]]
        for start in range(0, len(cells), _HAT2_VALUES_PER_LINE):
            lines.append("".join(cells[start : start + _HAT2_VALUES_PER_LINE]))
    return "\n".join(lines) + "\n"
