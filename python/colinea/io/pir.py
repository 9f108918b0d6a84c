"""PIR, and MODELLER's form of it, in which the description line has ten fields."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import BinaryIO

from colinea.data.alignment import Alignment
from colinea.data.markup import BLANK, Markup
from colinea.data.records import join_header
from colinea.io.lines import Contents, Entry, Line, LineError, residues_in
from colinea.io.names import names_and_descriptions, warn_of_changed_names
from colinea.io.streams import encode_text

# MODELLER's "/" takes a column, so it is read as a gap, and marked in a line with this tag.
CHAIN_BREAK = "chain_break"

_HEADER = re.compile(r"\s*+>..;")
# A line that is too like a sequence to be a description.
_SEQUENCE = re.compile(r" *([A-Za-z-]{30,}|([A-Za-z-]{10} ){3,}[A-Za-z-]{0,10})")
_FIELDS = re.compile(r"(sequence|structure[A-Z]?) *(:[^:]*){9}")
_CODES = {"protein": "P1", "dna": "D1", "rna": "RL"}
_LINE_LENGTH = 60


def _bare_fields(name: str, description: str) -> str:
    """MODELLER's line for a sequence without a structure. The seventh field names the protein."""
    return f"sequence:{name.replace(':', '_')}:::::{description}:::"


def _header(name: str, description: str) -> str:
    if _FIELDS.fullmatch(description):
        protein = description.split(":")[6]
        if description == _bare_fields(name, protein):
            return f"{name} {protein}".rstrip()
    return join_header(name, description)


def _entry(lines: Sequence[Line]) -> tuple[str, bytes]:
    """The header, and the row with any "/" still in it."""
    name = lines[0].text.lstrip()[4:].strip()
    description = lines[1].text.strip() if len(lines) > 1 else ""
    body = [line for line in lines[2:] if not line.text.lstrip().startswith("C;")]
    # The description line may be blank, or an editor may have dropped it.
    if not body or (_SEQUENCE.fullmatch(description) and description != name):
        description, body = "", [*lines[1:2], *body]
    pieces = (
        b"/".join([residues_in(line, chain) for chain in line.text.split("/")]) for line in body
    )
    row = b"".join(pieces)
    if not row.endswith(b"*"):
        raise LineError(lines[-1], "no '*' ends the sequence, so it may be cut short")
    return _header(name, description), row[:-1]


def read_pir(lines: list[Line]) -> Contents:
    """Reads each entry's name, description and row, and marks MODELLER's chain breaks."""
    starts = [index for index, line in enumerate(lines) if _HEADER.match(line.text)]
    entries: list[Entry] = []
    breaks = {}
    for start, end in pairwise([*starts, len(lines)]):
        header, row = _entry(lines[start:end])
        if b"/" in row:
            breaks[len(entries)] = {CHAIN_BREAK: re.sub("[^/]", BLANK, row.decode())}
        entries.append((header, row.replace(b"/", b"-")))
    return Contents(entries, Markup(residues=breaks) if breaks else None)


def _rows_with_breaks(alignment: Alignment) -> Iterator[str]:
    marks = alignment.annotation.residues if alignment.annotation else {}
    for index, (_, row) in enumerate(alignment):
        if breaks := marks.get(index, {}).get(CHAIN_BREAK):
            pairs = zip(row, breaks, strict=True)
            row = "".join("/" if pair == ("-", "/") else pair[0] for pair in pairs)
        yield row


def _write(stream: BinaryIO, code: str, entries: Iterable[tuple[str, str, str]]) -> None:
    for name, description, row in entries:
        lines = [row[start : start + _LINE_LENGTH] for start in range(0, len(row), _LINE_LENGTH)]
        stream.write(encode_text("\n".join([f">{code};{name}", description, *lines]) + "*\n"))


def write_pir(alignment: Alignment, stream: BinaryIO) -> list[str]:
    """Writes a one-word name and a line of description for each row. Returns warnings."""
    names, descriptions, headers = names_and_descriptions(alignment.records)
    # A description that starts with the name is read as the whole header.
    lines = (
        text if text and text[0] != ">" and not _SEQUENCE.fullmatch(text) else header
        for text, header in zip(descriptions, headers, strict=True)
    )
    rows = (row for _, row in alignment)
    _write(stream, _CODES[alignment.known_type()], zip(names, lines, rows, strict=True))
    return warn_of_changed_names(alignment.records, headers, "PIR")


def write_modeller(alignment: Alignment, stream: BinaryIO) -> list[str]:
    """Writes PIR with MODELLER's ten fields and chain breaks. Returns warnings.

    A description that already has the fields, as that of a template does, is written as it is.
    """
    names, descriptions, _ = names_and_descriptions(alignment.records)
    lines = [
        text if _FIELDS.fullmatch(text) else _bare_fields(name, text.replace(":", " ").rstrip())
        for name, text in zip(names, descriptions, strict=True)
    ]
    _write(stream, "P1", zip(names, lines, _rows_with_breaks(alignment), strict=True))
    return warn_of_changed_names(alignment.records, list(map(_header, names, lines)), "MODELLER")
