"""Reading sequences as MAFFT does, which differs from Colinea over "*" and other symbols."""

import io
import re
from dataclasses import replace
from typing import NamedTuple

from colinea.data.alignment import Alignment
from colinea.data.errors import InputError
from colinea.data.records import Records, describe_record
from colinea.io.sources import load_alignment, load_records
from colinea.io.streams import encode_text, read_text, source_name

# These are compiled only for a file that needs them.
_HEADER = r"(?m)^[ \t\ufeff]*>"
_NO_SYMBOL = r"[^!-~]|[<=>]"
_PLAIN_ROW = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-"


class _NamedText(io.StringIO):
    """Text that was read already, under its name for messages. A pipe can be read only once."""

    def __init__(self, text: str, name: str) -> None:
        super().__init__(text)
        self.name = name


class Rows(NamedTuple):
    """The records of a FASTA file with their gaps, which need not be of one length."""

    names: list[str]
    rows: list[bytes]
    source: str

    def records(self, indices: list[int] | None = None) -> Records:
        """These rows, or all of them, without their gaps."""
        residues = [row.replace(b"-", b"") for row in self.rows]
        records = Records(self.names, residues, self.source)
        return records if indices is None else records.take(indices)

    def alignment(self, indices: list[int] | None = None) -> Alignment:
        """These rows, or all of them, as an alignment."""
        chosen = range(len(self.names)) if indices is None else indices
        names, rows = [self.names[k] for k in chosen], [self.rows[k] for k in chosen]
        return Alignment.of_rows(names, rows, self.source)


def _rows_of_symbols(text: str, source: str) -> Rows:
    """Parses FASTA in which any printable character but < = > is a residue, and "-" a gap."""
    names, rows = [], []
    for index, entry in enumerate(re.split(_HEADER, text)[1:]):
        header, _, body = entry.partition("\n")
        names.append(header.rstrip())
        row = "".join(body.split())
        rows.append(encode_text(row))
        if rows[-1].translate(None, _PLAIN_ROW) and (stray := re.search(_NO_SYMBOL, row)):
            record = describe_record(index, names[-1])
            raise InputError(f"{source}: {record}: {stray[0]!r} cannot be a residue")
    return Rows(names, rows, source)


def _with_any_symbol(path: str) -> Rows | _NamedText:
    """The rows of a FASTA file, or else its text, for the readers of other formats."""
    text, source = read_text(path), source_name(path)
    is_pir = text[3:4] == ";"
    if text.startswith(">") and not is_pir:
        return _rows_of_symbols(text, source)
    return _NamedText(text, source)


def without_stops(records: Records) -> Records:
    """The records without any "*", which MAFFT drops unless it is to keep every symbol."""
    if not any(b"*" in residues for residues in records.residues):
        return records
    return replace(records, residues=[each.replace(b"*", b"") for each in records.residues])


def read_records(path: str, keeps_symbols: bool) -> Records:
    """Reads unaligned sequences."""
    if not keeps_symbols:
        return without_stops(load_records(path))
    found = _with_any_symbol(path)
    return found.records() if isinstance(found, Rows) else load_records(found)


def read_alignment(path: str, keeps_symbols: bool) -> Alignment:
    """Reads an alignment. A "*" that is dropped leaves a gap, so that the columns stay."""
    if keeps_symbols:
        found = _with_any_symbol(path)
        return found.alignment() if isinstance(found, Rows) else load_alignment(found)
    alignment = load_alignment(path)
    if without_stops(alignment.records) is alignment.records:
        return alignment
    rows = [row.replace("*", "-").encode() for row in alignment.rows]
    return Alignment.of_rows(alignment.names, rows, alignment.records.source)


def read_rows(path: str, keeps_symbols: bool) -> Rows:
    """Reads FASTA that may mix aligned and unaligned records, or have none."""
    text, source = read_text(path), source_name(path)
    if text.strip() and not re.match(_HEADER, text.lstrip()):
        raise InputError(f"{source}: --merge and --seed need FASTA")
    found = _rows_of_symbols(text, source)
    if keeps_symbols:
        return found
    rows = [re.sub(rb"[*.~]", b"-", re.sub(rb"\d", b"", row)) for row in found.rows]
    return found._replace(rows=rows)


def read_groups(path: str, count: int) -> list[list[int]]:
    """Reads the table of --merge: each line has the record numbers of one alignment, from 1."""
    unused = {str(index + 1): index for index in range(count)}
    groups = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            group = [unused.pop(word) for word in line.partition("#")[0].split()]
        except KeyError:
            raise InputError(
                f"{path}: line {number}: expected record numbers from 1 to {count}, each used once"
            ) from None
        if group:
            groups.append(group)
    return groups
