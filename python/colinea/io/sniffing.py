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
    "genbank": r"LOCUS\s++\S++\s++\d",
    "swiss": r"ID\s++[^\s;]++\s.{1,300}\d\s++AA\.",
    "embl": r"ID\s(.{1,300}\d\s++BP|\s*+[^\s;]++;.{1,300}\d\s++AA)\.",
    "fastq": r"@.*\n\s*+([A-Za-z]{1000}|[A-Za-z.*\s-]*" + _INDENT + r"\+)",
    "msf": r".*\bMSF:\s++\d++\s++Type:",
    "clustal": r"CLUSTAL|(MUSCLE|Kalign|Biopython|PROBCONS|MSAPROBS).* multiple sequence align",
    "phylip": r"\d++[ \t\xa0]++\d++[ \t\xa0\rISis]*+$",
}
# A title above FASTA may read like one of these.
_WEAK = ("msf", "clustal", "phylip")
_DOCUMENTS = {
    "{\\rtf": "rich text",
    "PK\3\4": "a ZIP archive or an office document",
    "%PDF-": "a PDF",
    "(\udcb5/\udcfd": "compressed with zstd",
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
        if "\0" in title:
            raise InputError(f"{source}: is not UTF-8 text; save it as plain text in UTF-8")
    is_coded = header and head.startswith(";", header.end() + 2)
    if header and is_coded and re.compile(_PIR_HEADER).match(head, header.end()):
        return "pir", header.start()
    return "fasta", 0
