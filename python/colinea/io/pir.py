"""PIR, and MODELLER's form of it, in which the description line has ten fields."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import BinaryIO

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Codes
from colinea.data.markup import BLANK, Marks, Markup
from colinea.data.records import join_header
from colinea.data.residues import StrayCharacterError, clean
from colinea.io.fasta import write_rows
from colinea.io.lines import Contents, Entry, Line, LineError, residues_in, split_lines
from colinea.io.names import names_and_descriptions, warn_of_changed_names
from colinea.io.streams import encode_text

# MODELLER's "/" takes a column, so it is read as a gap, and marked in a line with this tag.
CHAIN_BREAK = "chain_break"

_HEADER = re.compile(r"\n[^\S\n]*+>..;(.*)")
_COMMENT = re.compile(r"\n[^\S\n]*+C;.*")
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


def _row(body: str, first_number: int) -> bytes:
    """Gives the residues and gaps of several lines, with any "/" still among them."""
    if "/" not in body:
        with suppress(StrayCharacterError):
            return clean(body.replace("\n", ""), keep_gaps=True)
    return b"".join(
        b"/".join([residues_in(line, chain) for chain in line.text.split("/")])
        for line in split_lines(body, first_number)
    )


def _entry(name: str, text: str, number: int) -> tuple[str, bytes]:
    """Gives the header and the row, from a name on line `number` and the text that follows it."""
    body_start = text.find("\n", len(text) - len(text.lstrip()))
    opening, body = (text[:body_start], text[body_start:]) if body_start >= 0 else (text, "")
    description, first_number = opening.strip(), number + opening.count("\n")
    if ";" in body:
        body = _COMMENT.sub("\n", body)
    # The description line may be blank, or an editor may have dropped it.
    if not body.strip() or (_SEQUENCE.fullmatch(description) and description != name):
        description, body, first_number = "", opening + body, number
    row = _row(body, first_number)
    if not row.endswith(b"*"):
        last = Line(number + text.rstrip().count("\n"), "")
        raise LineError(last, "no '*' ends the sequence, so it may be cut short")
    return _header(name, description), row[:-1]


def read_pir(text: str) -> Contents:
    """Reads each entry's name, description and row, and marks MODELLER's chain breaks."""
    title, *pieces = _HEADER.split("\n" + text)
    number = title.count("\n") + 1
    entries: list[Entry] = []
    breaks = {}
    for name, rest in zip(pieces[::2], pieces[1::2], strict=True):
        header, row = _entry(name.strip(), rest, number)
        if b"/" in row:
            breaks[len(entries)] = {CHAIN_BREAK: re.sub("[^/]", BLANK, row.decode())}
        entries.append((header, row.replace(b"/", b"-")))
        number += rest.count("\n") + 1
    return Contents(entries, Markup(residues=breaks) if breaks else None)


def _bodies(alignment: Alignment, marks: Mapping[int, Marks]) -> Iterator[Codes]:
    """Yields the wrapped rows, a few at a time, with the chain breaks of `marks` and a last "*"."""
    first = 0
    for block in alignment.blocks(_LINE_LENGTH):
        for index in marks.keys() & range(first, first + len(block)):
            breaks = marks[index].get(CHAIN_BREAK, "")
            columns = np.flatnonzero([mark == "/" for mark in breaks])
            row, places = block[index - first], columns + columns // _LINE_LENGTH
            row[places[row[places] == ord("-")]] = ord("/")
        first += len(block)
        yield np.insert(block, -1, ord("*"), axis=1)


def _openings(code: str, names: Iterable[str], descriptions: Iterable[str]) -> Iterator[bytes]:
    pairs = zip(names, descriptions, strict=True)
    return (encode_text(f">{code};{name}\n{description}\n") for name, description in pairs)


def write_pir(alignment: Alignment, stream: BinaryIO) -> list[str]:
    """Writes a one-word name and a line of description for each row. Returns warnings."""
    names, descriptions, headers = names_and_descriptions(alignment.records)
    # A description that starts with the name is read as the whole header.
    lines = (
        text if text and text[0] != ">" and not _SEQUENCE.fullmatch(text) else header
        for text, header in zip(descriptions, headers, strict=True)
    )
    code = _CODES[alignment.known_type()]
    write_rows(stream, _openings(code, names, lines), _bodies(alignment, {}))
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
    marks = alignment.annotation.residues if alignment.annotation else {}
    write_rows(stream, _openings("P1", names, lines), _bodies(alignment, marks))
    return warn_of_changed_names(alignment.records, list(map(_header, names, lines)), "MODELLER")
