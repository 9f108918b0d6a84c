"""The output formats, their suffixes, and which one a file gets."""

import os
from importlib import import_module
from typing import Any, BinaryIO, NamedTuple

from colinea.data.alignment import Alignment
from colinea.data.errors import OptionError
from colinea.io.streams import PathLike, split_compression


class Format(NamedTuple):
    suffixes: tuple[str, ...]  # the first is the one that a batch writes
    module: str
    function: str
    keywords: dict[str, Any] = {}  # noqa: RUF012
    # Whether records are written one by one, so that parts can follow each other in one file.
    is_appendable: bool = False


_FASTA_SUFFIXES = ".fa .fasta .faa .fna .ffn .frn .fas .fsa .fst .mfa .afa .tfa .pep .aa .nt .cds"

FORMATS = {
    "fasta": Format(tuple(_FASTA_SUFFIXES.split()), "fasta", "write_fasta", is_appendable=True),
    "clustal": Format(
        (".aln", ".clw", ".clu", ".clustal", ".clustalw"), "writers", "write_clustal"
    ),
    "stockholm": Format((".sto", ".stk", ".sth", ".stockholm"), "writers", "write_stockholm"),
    "phylip": Format((".phy", ".phylip"), "writers", "write_phylip"),
    "nexus": Format((".nex", ".nexus", ".nxs"), "writers", "write_nexus"),
    "msf": Format((".msf",), "writers", "write_msf"),
    "pir": Format((".pir", ".ali"), "writers", "write_pir"),
    "a2m": Format((".a2m",), "a2m", "write_a2m"),
    "a3m": Format((".a3m",), "a2m", "write_a2m", {"dots": False}),
}
_SYNONYMS = {"phylip-relaxed": "phylip", "gcg": "msf"}
_BY_SUFFIX = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}
_ONLY_READ = ".gb .gbk .gbff .genbank .gp .embl .dat .swiss .fq .fastq .xml .seq .txt"


def split_suffixes(name: str) -> tuple[str, str]:
    """A file's name without its format and compression suffixes, and the first of those."""
    name, _ = split_compression(name)
    stem, suffix = os.path.splitext(name)  # noqa: PTH122
    is_known = suffix.lower() in _BY_SUFFIX or suffix.lower() in _ONLY_READ.split()
    return (stem, suffix.lower()) if is_known else (name, "")


def choose_format(asked: str | None, path: PathLike = "-") -> str:
    """The one asked for, by its name or suffix; or else that of the path; or else FASTA."""
    if asked is None:
        return _BY_SUFFIX.get(split_suffixes(os.fspath(path))[1], "fasta")
    name = _SYNONYMS.get(asked.lower()) or _BY_SUFFIX.get("." + asked.lower())
    if name is None:
        raise OptionError(f"cannot write the format {asked!r}; try {', '.join(FORMATS)}")
    return name


def write_format(alignment: Alignment, stream: BinaryIO, name: str) -> list[str]:
    """Returns warnings of what the format could not hold."""
    format = FORMATS[name]
    if not alignment.width and not format.is_appendable:
        raise OptionError(f"an alignment with no columns cannot be written as {name}; try fasta")
    write = getattr(import_module(f"colinea.io.{format.module}"), format.function)
    return write(alignment, stream, **format.keywords) or []
