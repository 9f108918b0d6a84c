"""The flat files of GenBank, EMBL and UniProt, and FASTQ, in. Biopython parses them."""

import io
import re
from functools import cache, partial
from typing import Any

from colinea.io.lines import Contents, Entry, Lines, require_end, split_lines, unindented
from colinea.io.objects import header_of

# Of GenBank, and of EMBL and UniProt. Biopython is slow and strict over these, and none is kept.
# Each match starts at a line end, which is far quicker to search for than a "^".
_ANNOTATIONS = re.compile(
    r"\n(?:(?:DBLINK|KEYWORDS|SOURCE|REFERENCE|COMMENT|FEATURES)\b.*+(?:\n .*+)*+"
    r"|(?:R[A-Z]|CC|DR|FT|FH|KW) .*+)"
)
# A patent's first line has no length.
_STATED_LENGTH = re.compile(r"^(?:LOCUS|ID|SQ) .*?\b(\d{1,12}) (?i:bp|aa)\b", re.MULTILINE)
_IMGT_FIELDS = 6
_END = "\n//\n"


def _text(lines: Lines) -> str:
    return "\n".join([*unindented(lines).texts, ""])


def _dialect(format: str, text: str) -> str:
    """Checks a record's first line, since Biopython would pass over a record that is damaged."""
    first_line = text.partition("\n")[0]
    if not first_line.startswith("LOCUS " if format == "genbank" else "ID "):
        raise ValueError(f"expected the first line of a record, not {first_line!r}")
    return "imgt" if format == "embl" and len(first_line.split(";")) == _IMGT_FIELDS else format


def _entry(record: Any, text: str) -> Entry:
    if not record.seq.defined:
        raise ValueError(f"{record.id} lists no sequence; fetch the full record")
    # Biopython would only warn of a record that is cut short.
    stated = _STATED_LENGTH.search(text)
    if stated and len(record) != int(stated[1]):
        raise ValueError(f"{record.id} has {len(record)} residues, not the {stated[1]} stated")
    return header_of(record), str(record.seq)


def read_flat_file(format: str, text: str) -> Contents:
    """Reads each record's accession, description and sequence. `format` is Biopython's name."""
    from Bio import SeqIO

    lines = split_lines(text)
    require_end(lines)
    text = _ANNOTATIONS.sub("", _text(lines))
    stream, end, entries = io.StringIO(text), 0, []
    # Each dialect has one parser, which takes the next record from the stream that all share.
    parser_of = cache(partial(SeqIO.parse, stream))
    for record_text in text.split(_END)[:-1]:
        dialect = _dialect(format, record_text)
        record = next(parser_of(dialect), None)
        end += len(record_text) + len(_END)
        if record is None or stream.tell() != end:
            # The parser stopped short or passed over it. On the record alone, it says why.
            record = SeqIO.read(io.StringIO(record_text + _END), dialect)
            stream.seek(end)
        entries.append(_entry(record, record_text))
    return Contents(entries)


def read_fastq(text: str) -> Contents:
    """Reads each read's name and bases, without the qualities."""
    from Bio.SeqIO.QualityIO import FastqGeneralIterator

    reads = FastqGeneralIterator(io.StringIO(_text(split_lines(text))))
    return Contents([(name, bases) for name, bases, _ in reads])
