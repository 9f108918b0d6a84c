"""Rewriting an alignment in another format."""

from dataclasses import replace

from colinea.api import warn_caller
from colinea.data.alignment import Alignment
from colinea.data.sequence_type import SequenceType, alphabet_of
from colinea.editing.suffixes import output_format
from colinea.io.sources import Source, load_alignment
from colinea.io.streams import PathLike
from colinea.io.targets import check_targets
from colinea.pipeline.outputs import save_products


def load_as(source: Source, kind: SequenceType | None) -> Alignment:
    """Reads an alignment, and gives it the sequence type that the user named, if any."""
    if kind is None:
        return load_alignment(source)
    alphabet_of(kind)  # refuses an unknown type
    return replace(load_alignment(source), type=kind)


def convert_file(
    source: Source, output: PathLike, format: str | None, kind: SequenceType | None
) -> list[str]:
    """Reads an alignment and writes it again. Returns warnings of what the format cannot hold."""
    format = output_format(format, output)
    check_targets(output, inputs=[source])
    return save_products(load_as(source, kind), {format: output})


def convert(
    alignment: Source,
    output: PathLike,
    *,
    format: str | None = None,
    type: SequenceType | None = None,
) -> None:
    """Writes an alignment in the format of the output's suffix, without realigning it.

    Unlike `write_alignment`, it refuses an unknown suffix, and an output that is the input.
    """
    warn_caller(convert_file(alignment, output, format, type))
