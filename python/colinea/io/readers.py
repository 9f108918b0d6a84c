"""Formats other than FASTA, in. Biopython parses them, once the layout is as it expects."""

import io
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, TypeAlias

from colinea.data.errors import InputError, excerpt
from colinea.data.residues import StrayCharacterError
from colinea.io.names import without_invisible
from colinea.io.nexus import read_nexus
from colinea.io.objects import header_of

# A header, and its sequence or gapped row as written.
Entry: TypeAlias = tuple[str, str]

# A line that is too like a sequence to be the description of a PIR entry.
PIR_SEQUENCE = re.compile(r" *([A-Za-z-]{30,}|([A-Za-z-]{10} ){3,}[A-Za-z-]{0,10})")
# Of GenBank, and of EMBL and UniProt. Biopython is slow and strict over these, and none is kept.
_ANNOTATIONS = re.compile(
    r"^(?:DBLINK|KEYWORDS|SOURCE|REFERENCE|COMMENT|FEATURES)\b.*\n(?: .*\n)*+"
    r"|^(?:R[A-Z]|CC|DR|FT|FH|KW) .*\n",
    re.MULTILINE,
)
_STATED_LENGTH = re.compile(r"^(?:LOCUS|ID) .*?\b(\d{1,12}) (?i:bp|aa)\b", re.MULTILINE)
_CONSENSUS = re.compile(r"[\s*:.]*")


def read_entries(format: str, text: str, source: str) -> list[Entry]:
    """The text starts at the line that showed its format."""
    title, reader = _READERS[format]
    try:
        return list(reader(_tidy_lines(text, keep_breaks=format in ("clustal", "pir"))))
    except MemoryError:
        raise
    except UnicodeEncodeError as error:  # from Biopython's sequences, which are ASCII
        raise InputError(f"{source}: {StrayCharacterError(error.object, error.start)}") from None
    except Exception as error:  # the parsers fail in many ways, assertions among them
        is_telling = not isinstance(error, AssertionError | LookupError | StopIteration)
        cause = excerpt(error) if is_telling else "it is damaged or cut short"
        raise InputError(f"{source}: cannot be read as {title}: {cause}") from error


def _tidy_lines(text: str, keep_breaks: bool) -> list[str]:
    """Without what editors and web pages add: an indent, wide or trailing spaces, blank lines.

    Breaks are the blank lines that are left once any double spacing is undone.
    """
    text = without_invisible(text).replace("\xa0", " ")
    lines = [line.rstrip() for line in text.split("\n")]
    indent = lines[0][: len(lines[0]) - len(lines[0].lstrip())]
    if keep_breaks and not any(lines[1::2]):
        lines = lines[::2]
    return [line.removeprefix(indent) for line in lines if line or keep_breaks]


def _handle(lines: Iterable[str]) -> io.StringIO:
    return io.StringIO("\n".join(lines) + "\n")


def _alignment(lines: Iterable[str], format: str) -> Any:
    from Bio import AlignIO

    return AlignIO.read(_handle(lines), format)


def _require_end(lines: list[str]) -> None:
    if lines[-1].strip() != "//":
        raise ValueError("it does not end with '//', so it may be cut short")


def _clustal(lines: list[str]) -> Iterator[Entry]:
    """Biopython wants every row to start in one column, and is strict about the marks below."""
    rows = [[] if _CONSENSUS.fullmatch(line) else line.split() for line in lines[1:]]
    if not any(rows):
        raise ValueError("it has no sequences")
    for words in rows:
        if words and len(words) - words[-1].isdigit() != 2:
            raise ValueError(f"expected a one-word name and its residues, not {' '.join(words)!r}")
    # Biopython gets each name's number, so that all have one width.
    names = list(dict.fromkeys(words[0] for words in rows if words))
    numbers = {name: f"{number:<10}" for number, name in enumerate(names)}
    tidy = (numbers[words[0]] + words[1] if words else "" for words in rows)
    alignment = _alignment(["CLUSTAL", *tidy, ""], "clustal")
    return ((names[int(record.id)], str(record.seq)) for record in alignment)


def _stockholm(lines: list[str]) -> Iterator[Entry]:
    _require_end(lines)
    if sum(line.strip() == "//" for line in lines) > 1:
        raise ValueError("it holds several alignments; give one at a time")
    # Only descriptions are kept, so no other annotation can stop the parser.
    split = (line.split(None, 1) for line in lines)
    kept = (" ".join(words) for words in split if words[0][0] != "#" or words[0] == "#=GS")
    for record in _alignment(["# STOCKHOLM 1.0", *kept], "stockholm"):
        yield header_of(record).replace("\n", " "), str(record.seq)


def _msf(lines: list[str]) -> Iterator[Entry]:
    """Biopython's parsers refuse Kalign's files, whose stated lengths leave out the gaps."""
    words = [line.split() for line in lines]
    if ["//"] not in words:
        raise ValueError("no '//' ends its list of names")
    end = words.index(["//"])
    listed = [line for line in words[:end] if line[0] == "Name:"]
    parts: dict[str, list[str]] = {line[1]: [] for line in listed}
    if len(parts) < len(listed):
        raise ValueError("a name is repeated")
    for name, *residues in words[end + 1 :]:
        is_ruler = name.isdigit() and all(map(str.isdigit, residues))
        if not is_ruler and name not in parts:
            raise ValueError(f"{name!r} is not in its list of names")
        if not is_ruler:
            parts[name] += residues
    rows = ["".join(each) for each in parts.values()]
    width = max(map(len, rows), default=0)
    for line, row in zip(listed, rows, strict=True):
        # A row may leave out its last gaps, if its own length says so.
        length = int(line[line.index("Len:") + 1])
        if len(row) != length and not length < len(row) == width:
            raise ValueError(f"{line[1]!r} has {len(row)} columns, not the {length} stated")
        yield line[1], row.ljust(width, "-")


def _phylip(lines: list[str]) -> Iterator[Entry]:
    """The file does not say which dialect it is. The right one gives the size that it states."""
    count, width = map(int, lines[0].split()[:2])
    body = [line.expandtabs().lstrip() for line in lines[1:]]
    if count > len(body):
        raise ValueError(f"it has fewer lines than the {count} rows that it states")
    for dialect, rows in (
        ("phylip-relaxed", body),
        ("phylip", body),
        ("phylip-relaxed", _unwrapped(body, width)),
        ("phylip-sequential", body),
    ):
        try:
            alignment = _alignment([f"{count} {width}", *rows], dialect)
        except ValueError as error:
            if "dots" in str(error):
                raise
            continue
        if alignment.get_alignment_length() == width:
            return ((record.id, str(record.seq)) for record in alignment)
    raise ValueError(f"it does not hold the {count} rows of {width} columns that it states")


def _unwrapped(lines: list[str], width: int) -> Iterator[str]:
    """Sequential PHYLIP with each row on one line."""
    words = iter(" ".join(lines).split())
    for name in words:
        parts, length = [name, " "], 0
        while length < width and (word := next(words, "")):
            parts.append(word)
            length += len(word)
        yield "".join(parts)


def _pir(lines: list[str]) -> Iterator[Entry]:
    from Bio import SeqIO

    restored: list[str] = []
    for entry in re.split(r"\n[ \t]*(?=>..;)", "\n".join(lines)):
        header, *body = entry.rstrip().split("\n")
        description = body.pop(0)
        body = [line for line in body if not line.startswith("C;")]
        # The description line may be empty, and an editor may then have dropped it.
        if not body or (PIR_SEQUENCE.fullmatch(description) and description != header[4:]):
            description, body = "", [description, *body]
        restored += [header, description, *body]
    for record in SeqIO.parse(_handle(restored), "pir"):
        yield header_of(record), str(record.seq)


def _flat_file(format: str, lines: list[str]) -> Iterator[Entry]:
    from Bio import SeqIO

    _require_end(lines)
    text = _ANNOTATIONS.sub("", "\n".join(lines) + "\n")
    # Biopython would pass over a record that is damaged, or only warn of one that is cut short.
    lengths = list(map(int, _STATED_LENGTH.findall(text)))
    records = list(SeqIO.parse(io.StringIO(text), format))
    if not len(records) == len(lengths) == lines.count("//"):
        raise ValueError("each record must have a first line with its length, and end with '//'")
    for record, length in zip(records, lengths, strict=True):
        if not record.seq.defined:
            raise ValueError(f"{record.id} lists no sequence; fetch the full record")
        if len(record) != length:
            raise ValueError(f"{record.id} has {len(record)} residues, not the {length} stated")
        yield header_of(record), str(record.seq)


def _fastq(lines: list[str]) -> Iterator[Entry]:
    from Bio.SeqIO.QualityIO import FastqGeneralIterator

    return ((name, read) for name, read, _ in FastqGeneralIterator(_handle(lines)))


_READERS: dict[str, tuple[str, Callable[[list[str]], Iterator[Entry]]]] = {
    "clustal": ("Clustal", _clustal),
    "stockholm": ("Stockholm", _stockholm),
    "msf": ("MSF", _msf),
    "phylip": ("PHYLIP", _phylip),
    "nexus": ("NEXUS", read_nexus),
    "pir": ("PIR", _pir),
    "genbank": ("GenBank", partial(_flat_file, "genbank")),
    "embl": ("EMBL", partial(_flat_file, "embl")),
    "swiss": ("UniProt", partial(_flat_file, "swiss")),
    "fastq": ("FASTQ", _fastq),
}
