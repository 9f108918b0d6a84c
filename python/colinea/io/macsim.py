"""BAliBASE's XML format, MACSIM: an alignment, its core blocks, and features of each sequence."""

import re
from xml.etree import ElementTree

import numpy as np

from colinea.data.annotations import Annotation
from colinea.data.errors import InputError
from colinea.data.records import describe_record
from colinea.data.residues import GAPS, StrayCharacterError, clean

_PDB_CHAIN = re.compile(r"(\d[a-z\d]{3})_?[a-z\d]?", re.IGNORECASE)


def _alignment_in(text: str, source: str) -> ElementTree.Element:
    try:
        # Bytes that are not UTF-8 occur only in descriptions, which are not read.
        root = ElementTree.fromstring(text.strip().encode(errors="replace").decode())
    except ElementTree.ParseError as error:
        raise InputError(f"{source}: is not well-formed XML: {error}") from None
    alignment = root.find("alignment")
    if alignment is None or alignment.find("sequence") is None:
        raise InputError(f"{source}: is XML, but not a BAliBASE (MACSIM) alignment")
    return alignment


def _field(element: ElementTree.Element, path: str) -> str:
    return element.findtext(path, "").strip()


def _rows(alignment: ElementTree.Element, source: str) -> tuple[list[str], list[bytes]]:
    names, rows = [], []
    for index, sequence in enumerate(alignment.findall("sequence")):
        names.append(_field(sequence, "seq-name"))
        try:
            rows.append(clean(_field(sequence, "seq-data"), keep_gaps=True))
        except StrayCharacterError as stray:
            raise InputError(f"{source}: {describe_record(index, names[-1])}: {stray}") from None
    return names, rows


def parse_macsim(text: str, source: str) -> tuple[list[str], list[bytes]]:
    """Parses the names and gapped rows. If there are core blocks, they alone are in upper case."""
    alignment = _alignment_in(text, source)
    names, rows = _rows(alignment, source)
    for scores in alignment.findall("column-score"):
        if _field(scores, "colsco-name") == "coreblock":
            is_core = np.array(_field(scores, "colsco-data").split()) == "1"
            for index, row in enumerate(rows):
                if len(row) != len(is_core):
                    raise InputError(
                        f"{source}: {describe_record(index, names[index])}: has {len(row)} "
                        f"columns, but the core blocks are marked over {len(is_core)}"
                    )
                cases = (np.frombuffer(each, np.uint8) for each in (row.upper(), row.lower()))
                rows[index] = np.where(is_core, *cases).tobytes()
    return names, rows


def _annotation(sequence: ElementTree.Element, name: str, length: int) -> Annotation:
    covered = {kind: np.zeros(max(1, length)) for kind in ("HELIX", "STRAND", "TRANSMEM")}
    domains = []
    for feature in sequence.iter("fitem"):
        kind, note = _field(feature, "ftype"), _field(feature, "fnote")
        if kind == "STRUCT":  # its note says whether it is a helix or a strand
            kind = note
        if kind == "PFAM-A":
            domains.append(note.partition(" ")[0])
        elif kind in covered:
            covered[kind][int(_field(feature, "fstart")) - 1 : int(_field(feature, "fstop"))] = 1
    helix, strand, transmembrane = (float(marks.mean()) for marks in covered.values())
    # BAliBASE names a sequence of known structure after its PDB entry.
    code = _PDB_CHAIN.fullmatch(name)
    return Annotation(
        (name, _field(sequence, "seq-info/accession")),
        helix,
        strand,
        transmembrane,
        tuple(domains),
        structures=frozenset([code[1].upper()] if code else []),
    )


def parse_macsim_annotations(text: str, source: str) -> list[Annotation]:
    """Parses each sequence's secondary structure, membrane spans, Pfam domains and PDB code."""
    alignment = _alignment_in(text, source)
    annotations = []
    entries = zip(alignment.findall("sequence"), *_rows(alignment, source), strict=True)
    for index, (sequence, name, row) in enumerate(entries):
        try:
            annotations.append(_annotation(sequence, name, len(row.translate(None, GAPS))))
        except ValueError:
            record = describe_record(index, name)
            raise InputError(f"{source}: {record}: a feature's position is no number") from None
    return annotations
