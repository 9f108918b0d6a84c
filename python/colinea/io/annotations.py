"""Annotations from a UniProt flat file or from BAliBASE XML."""

import io
import re
import warnings
from typing import Any

from colinea.data.annotations import Annotation
from colinea.data.errors import InputError, excerpt
from colinea.io.macsim import parse_macsim_annotations
from colinea.io.sniffing import sniff
from colinea.io.streams import PathLike, read_text, source_name

# All that is needed. Biopython is slow and strict over the rest, such as citations.
_WANTED_LINE = re.compile(r"^(?:ID|AC|DR|FT|SQ|//).*\n?", re.MULTILINE)


def _share(entry: Any, kind: str) -> float:
    spans = (feature.location for feature in entry.features if feature.type == kind)
    # A position that UniProt gives as "?" is no integer.
    known = (span for span in spans if isinstance(span.start, int) and isinstance(span.end, int))
    return sum(map(len, known)) / max(1, int(entry.sequence_length))


def _annotation(entry: Any) -> Annotation:
    def links(database: str) -> list[tuple[str, ...]]:
        return [link[1:] for link in entry.cross_references if link[0] == database]

    return Annotation(
        (entry.entry_name, *entry.accessions),
        _share(entry, "HELIX"),
        _share(entry, "STRAND"),
        _share(entry, "TRANSMEM"),
        # A Pfam link ends in the number of hits.
        tuple(link[0] for link in links("Pfam") for _ in range(min(int(link[-1]), 1000))),
        frozenset((link[1][0], link[0]) for link in links("GO")),
        frozenset(link[0] for link in links("PDB")),
    )


def parse_uniprot(text: str, source: str) -> list[Annotation]:
    """Parses each entry's names, secondary structure, Pfam domains, GO terms and PDB codes."""
    from Bio import BiopythonParserWarning, SwissProt

    annotations = []
    for entry in re.split(r"^(?=ID   )", text, flags=re.MULTILINE)[1:]:
        try:
            with warnings.catch_warnings(action="ignore", category=BiopythonParserWarning):
                lines = io.StringIO("".join(_WANTED_LINE.findall(entry)))
                annotations.append(_annotation(SwissProt.read(lines)))
        except (ValueError, IndexError, AssertionError) as error:
            raise InputError(
                f"{source}: entry {len(annotations) + 1} is damaged or cut short ({excerpt(error)})"
            ) from None
    if not annotations:
        raise InputError(f"{source}: is neither a UniProt flat file nor BAliBASE XML")
    return annotations


def load_annotations(path: PathLike) -> list[Annotation]:
    """Reads what a UniProt flat file or BAliBASE XML says of each of its proteins."""
    text = read_text(path)
    format, start = sniff(text, source_name(path))
    parse = parse_macsim_annotations if format == "macsim" else parse_uniprot
    return parse(text[start:], source_name(path))
