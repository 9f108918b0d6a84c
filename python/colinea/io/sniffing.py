"""Telling an input's format from its first lines, whatever its file is called."""

import re

from colinea.data.errors import InputError

_INDENT = r"^[ \t\xa0\ufeff]*"
_HEADER = re.compile(_INDENT + ">", re.MULTILINE)
_PIR_HEADER = re.compile(r"(P1|F1|D1|DL|DC|RL|RC|N3|N1|XX);.*\n(.*\n)?[^>]*\*\s*(>|\Z)")
_SIGNATURES = {
    "stockholm": r"#\s?STOCKHOLM\s+1\.",
    "macsim": r"<(\?xml|!DOCTYPE macsim|macsim)\b",
    "nexus": r"(?i:#nexus)\b",
    "genbank": r"LOCUS\s+\S+\s+\d",
    "swiss": r"ID\s+\S+.*\d\s+AA\.",
    "embl": r"ID\s+\S+.*\d\s+BP\.",
    "fastq": r"@.*\n\s*([A-Za-z]{1000}|[A-Za-z.*\s-]*" + _INDENT + r"\+)",
    "msf": r".*\bMSF:\s+\d+\s+Type:",
    "clustal": r"CLUSTAL|(MUSCLE|Kalign|Biopython|PROBCONS|MSAPROBS).* multiple sequence align",
    "phylip": r"\d+[ \t\xa0]+\d+[ \t\xa0ISis]*$",
}
# A title above FASTA may read like one of these.
_WEAK = ("msf", "clustal", "phylip")
_DOCUMENTS = {
    "{\\rtf": "rich text",
    "PK\3\4": "a ZIP archive or an office document",
    "%PDF-": "a PDF",
    "<!DOCTYPE html": "a web page",
    "<!doctype html": "a web page",
    "<html": "a web page",
}
_LONGEST_TITLE = 1 << 16


def sniff(head: str, source: str) -> tuple[str, int]:
    """The format, and where the line that shows it starts. Anything above that is a title."""
    for opening, kind in _DOCUMENTS.items():
        if head.startswith(opening):
            raise InputError(f"{source}: is {kind}; save the sequences as plain text")
    header = _HEADER.search(head)
    if title := head[: min(header.start() if header else len(head), _LONGEST_TITLE)]:
        found = [
            (match.start(), name)
            for name, pattern in _SIGNATURES.items()
            if not (header and name in _WEAK)
            if (match := re.search(f"{_INDENT}(?:{pattern})", title, re.MULTILINE))
        ]
        if found:
            start, name = min(found)
            return name, start
    if header and _PIR_HEADER.match(head, header.end()):
        return "pir", header.start()
    return "fasta", 0
