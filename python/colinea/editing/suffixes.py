"""Refusing an output whose name promises a format that is not written."""

import os
from pathlib import Path

from colinea.data.errors import OptionError
from colinea.io.formats import FORMATS, choose_format
from colinea.io.streams import PathLike, is_stream, split_compression

ALIGNMENT_SUFFIXES = {suffix for format in FORMATS.values() for suffix in format.suffixes}
# These promise no format, so they get FASTA.
_NEUTRAL_SUFFIXES = {"", ".txt", ".out", ".tmp", ".msa", ".aligned"}


def suffix_of(path: PathLike) -> str:
    """The last suffix of a file's name, in lower case and apart from that of its compression."""
    return Path(split_compression(os.fspath(path))[0]).suffix.lower()


def output_format(asked: str | None, path: PathLike) -> str:
    """Chooses the format that was asked for, or else the suffix's. An unknown suffix is refused."""
    suffix = suffix_of(path)
    is_known = suffix in ALIGNMENT_SUFFIXES or suffix in _NEUTRAL_SUFFIXES
    if asked is None and not is_known and not is_stream(Path(path)):
        if suffix in (".html", ".svg", ".pdf", ".png"):
            remedy = "`colinea view` draws an alignment"
        else:
            remedy = "use one such as .fa, .aln, .sto, .phy or .nex, or give --format"
        raise OptionError(f"{path}: {suffix} is no alignment format that can be written; {remedy}")
    return choose_format(asked, path)
