"""The flat files of GenBank, EMBL and UniProt, and FASTQ, in. Biopython parses them."""

import io
import re

from colinea.io.lines import Contents, Entry, Line, require_end, unindented
from colinea.io.objects import header_of

# Of GenBank, and of EMBL and UniProt. Biopython is slow and strict over these, and none is kept.
_ANNOTATIONS = re.compile(
    r"^(?:DBLINK|KEYWORDS|SOURCE|REFERENCE|COMMENT|FEATURES)\b.*\n(?: .*\n)*+"
    r"|^(?:R[A-Z]|CC|DR|FT|FH|KW) .*\n",
    re.MULTILINE,
)
# A patent's first line has no length.
_STATED_LENGTH = re.compile(r"^(?:LOCUS|ID|SQ) .*?\b(\d{1,12}) (?i:bp|aa)\b", re.MULTILINE)
_IMGT_FIELDS = 6


def _text(lines: list[Line]) -> str:
    return "".join(f"{line.text}\n" for line in unindented(lines))


def _entry(format: str, text: str) -> Entry:
    from Bio import SeqIO

    first_line = text.partition("\n")[0]
    if not first_line.startswith("LOCUS " if format == "genbank" else "ID "):
        raise ValueError(f"expected the first line of a record, not {first_line!r}")
    if format == "embl" and len(first_line.split(";")) == _IMGT_FIELDS:
        format = "imgt"
    record = SeqIO.read(io.StringIO(text), format)
    if not record.seq.defined:
        raise ValueError(f"{record.id} lists no sequence; fetch the full record")
    # Biopython would only warn of a record that is cut short.
    stated = _STATED_LENGTH.search(text)
    if stated and len(record) != int(stated[1]):
        raise ValueError(f"{record.id} has {len(record)} residues, not the {stated[1]} stated")
    return header_of(record), str(record.seq)


def read_flat_file(format: str, lines: list[Line]) -> Contents:
    """Reads each record's accession, description and sequence. `format` is Biopython's name."""
    require_end(lines)
    records = _ANNOTATIONS.sub("", _text(lines)).split("\n//\n")[:-1]
    # One at a time, since Biopython would pass over a record that is damaged.
    return Contents([_entry(format, f"{record}\n//\n") for record in records])


def read_fastq(lines: list[Line]) -> Contents:
    """Reads each read's name and bases, without the qualities."""
    from Bio.SeqIO.QualityIO import FastqGeneralIterator

    reads = FastqGeneralIterator(io.StringIO(_text(lines)))
    return Contents([(name, bases) for name, bases, _ in reads])
