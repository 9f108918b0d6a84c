"""The output formats, their suffixes, and which one a file gets."""

import os
from importlib import import_module
from typing import BinaryIO, NamedTuple

from colinea.data.alignment import Alignment
from colinea.data.errors import OptionError
from colinea.io.streams import PathLike, split_compression


class Format(NamedTuple):
    """An output format."""

    suffixes: tuple[str, ...]  # the first is the one that a batch writes
    module: str = "writers"  # has write_NAME, and is imported only when that is needed
    tag: str = ""  # of the one kind of annotation that it holds. Stockholm holds all


_FASTA_SUFFIXES = ".fa .fasta .faa .fna .ffn .frn .fas .fsa .fst .mfa .afa .tfa .pep .aa .nt .cds"

FORMATS = {
    "fasta": Format(tuple(_FASTA_SUFFIXES.split()), "fasta"),
    "clustal": Format((".aln", ".clw", ".clu", ".clustal", ".clustalw")),
    "stockholm": Format((".sto", ".stk", ".sth", ".stockholm")),
    "phylip": Format((".phy", ".phylip")),
    "nexus": Format((".nex", ".nexus", ".nxs")),
    "msf": Format((".msf",)),
    "pir": Format((".pir",), "pir"),
    "modeller": Format((".ali", ".modeller"), "pir", "chain_break"),
    "a2m": Format((".a2m",), "a2m", "RF"),
    "a3m": Format((".a3m",), "a2m", "RF"),
}
_SYNONYMS = {"phylip-relaxed": "phylip", "gcg": "msf"}
_BY_SUFFIX = {suffix: name for name, format in FORMATS.items() for suffix in format.suffixes}
_ONLY_READ = (
    ".gb .gbk .gbff .genbank .gp .embl .dat .swiss .fq .fastq .xml .seq .txt .meg .csv .tsv"
)
_MOST_LISTED_TAGS = 6


def split_suffixes(name: str) -> tuple[str, str]:
    """Splits a file's name into its stem and its format's suffix, less any of compression."""
    name, _ = split_compression(name)
    stem, suffix = os.path.splitext(name)  # noqa: PTH122
    is_known = suffix.lower() in _BY_SUFFIX or suffix.lower() in _ONLY_READ.split()
    return (stem, suffix.lower()) if is_known else (name, "")


def choose_format(asked: str | None, path: PathLike = "-") -> str:
    """Chooses the format asked for, by name or suffix; or else that of the path; or else FASTA."""
    if asked is None:
        return _BY_SUFFIX.get(split_suffixes(os.fspath(path))[1], "fasta")
    name = _SYNONYMS.get(asked.lower()) or _BY_SUFFIX.get("." + asked.lower())
    if name is None:
        raise OptionError(f"cannot write the format {asked!r}; try {', '.join(FORMATS)}")
    return name


def warn_of_lost_annotation(alignment: Alignment, name: str) -> list[str]:
    """Words one warning for all the annotation that a format cannot hold, if there is any."""
    if not alignment.annotation or name == "stockholm":
        return []
    lost = [tag for tag in alignment.annotation.tags() if tag != FORMATS[name].tag]
    # Confidence alone, as Colinea adds it to any Stockholm file, can be estimated again.
    if set(lost) <= {"PP", "PP_cons"}:
        return []
    listed = ", ".join(lost[:_MOST_LISTED_TAGS]) + (" and more" if lost[_MOST_LISTED_TAGS:] else "")
    return [
        f"{alignment.records.source}: the format {name} cannot hold the annotation ({listed}); "
        "Stockholm (.sto) keeps it"
    ]


def write_format(alignment: Alignment, stream: BinaryIO, name: str) -> list[str]:
    """Writes an alignment in a format. Returns warnings of what that could not hold."""
    if not alignment.width and name != "fasta":
        raise OptionError(f"an alignment with no columns cannot be written as {name}; try fasta")
    write = getattr(import_module(f"colinea.io.{FORMATS[name].module}"), f"write_{name}")
    return [*(write(alignment, stream) or []), *warn_of_lost_annotation(alignment, name)]
