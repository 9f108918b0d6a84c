"""Telling an input's format from its first lines, whatever its file is called."""

import re

from colinea.data.errors import InputError

# Repeats are possessive or bounded, so that no text takes time in the square of its length.
_INDENT = r"^[ \t\xa0\ufeff]*+"
_HEADER = re.compile(_INDENT + ">", re.MULTILINE)
_PIR_HEADER = r"(P1|F1|D1|DL|DC|RL|RC|N3|N1|XX);.*\n(.*\n)?[^>]*\*\s*+(>|C;|\Z)"
_SIGNATURES = {
    "stockholm": r"#\s?STOCKHOLM\s++1\.",
    "macsim": r"<(\?xml|!DOCTYPE macsim|macsim)\b",
    "nexus": r"(?i:#nexus)\b",
    "mega": r"(?i:#mega)\b",
    "genbank": r"LOCUS\s++\S++\s++\d",
    "swiss": r"ID\s++[^\s;]++\s.{1,300}\d\s++AA\.",
    "embl": r"ID\s(.{1,300}\d\s++BP\.|\s*+[^\s;]++;.{1,300}\d\s++(AA\.|SQ\b))",
    "fastq": r"@.*\n\s*+([A-Za-z]{1000}|[A-Za-z.*\s-]*" + _INDENT + r"\+)",
    "msf": r".*\bMSF:\s++\d++\s++Type:",
    "clustal": r"CLUSTAL",
    "mmcif": r"data_\S*+\s++(#.*+\s++){0,20}(_\w++\.|loop_)",
    "pdb": r"(HEADER|TITLE |MODEL )    |REMARK [ \d]{2}\d |CRYST1 |(ATOM  |HETATM).{27}\d\.\d{3}",
    "phylip": r"\d++[ \t\xa0]++\d++[ \t\xa0\rISis]*+$",
}
# A title above FASTA may read like one of these.
_WEAK = ("msf", "clustal", "phylip", "mega", "pdb")
# Each program that writes Clustal's format has its own. A title above any format may read so too.
_BANNER = r"(?im)^(?:.{0,200}?\bmultiple (sequence )?alignment|[ \t]*+(clustal|t-coffee))"
_BANNER_REACH = 500
# A spreadsheet's two columns, with a ">" before each name.
_TABLE_ROW = r">.*[\t,;][ \"]*+[A-Za-z*?.~!-]++[\"\t,; ]*+(\n|\Z)"
_NO_HEADER = re.compile(r"""\n[ \t"]*+[^>\s,;]""")
_DOCUMENTS = {
    "{\\rtf": "rich text",
    "PK\3\4": "a ZIP archive or an office document",
    "%PDF-": "a PDF",
    "<!DOCTYPE html": "a web page",
    "<!doctype html": "a web page",
    "<html": "a web page",
}
HEAD_LENGTH = 1 << 16  # of the text that tells the format


def no_known_format(source: str) -> InputError:
    """Makes the error for a text in which no sequences are found."""
    return InputError(
        f"{source}: no sequences in a known format; in FASTA each follows a line that starts "
        "with '>'"
    )


def _signature(title: str, has_header: bool) -> tuple[str, int] | None:
    """The format whose first line comes first in the text above any FASTA header."""
    patterns = {
        name: re.compile(f"{_INDENT}(?:{pattern})", re.MULTILINE)
        for name, pattern in _SIGNATURES.items()
        if not (has_header and name in _WEAK)
    }
    found = [(0, name) for name, pattern in patterns.items() if pattern.match(title)] or [
        (match.start(), name) for name, each in patterns.items() if (match := each.search(title))
    ]
    if not found:
        banner = None if has_header else re.search(_BANNER, title[:_BANNER_REACH])
        return ("clustal", banner.start()) if banner else None
    start, name = min(found)
    # A patent's protein starts as an old UniProt entry does, but states no molecular weight.
    is_patent = name == "swiss" and " PRT;" in title and " MW;" not in title
    return "embl" if is_patent else name, start


def sniff(head: str, source: str) -> tuple[str, int]:
    """Tells the format, and where the line that shows it starts. Anything above is a title."""
    for opening, kind in _DOCUMENTS.items():
        if head.startswith(opening):
            raise InputError(f"{source}: is {kind}; save the sequences as plain text")
    # The pattern is slow to cross a text, so it starts at the line of the first ">".
    marker = head.find(">")
    header = _HEADER.search(head, head.rfind("\n", 0, marker) + 1) if marker >= 0 else None
    if title := head[: min(header.start() if header else len(head), HEAD_LENGTH)]:
        if found := _signature(title, bool(header)):
            return found
        if "\0" in title:
            raise InputError(f"{source}: is not UTF-8 text; save it as plain text in UTF-8")
    if not header:
        # Without a header yet, a long blank or commented start may still be FASTA.
        return "table" if re.search(r"(?m)^[^#;\nA-Za-z]*+[A-Za-z]", title) else "fasta", 0
    is_coded = head.startswith(";", header.end() + 2)
    if is_coded and re.compile(_PIR_HEADER).match(head, header.end()):
        return "pir", header.start()
    has_only_headers = not _NO_HEADER.search(head, header.end())
    if has_only_headers and re.compile(_TABLE_ROW).match(head, header.end() - 1):
        return "table", 0
    return "fasta", 0
