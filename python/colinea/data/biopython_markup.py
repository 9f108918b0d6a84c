"""Annotation to and from Biopython's two kinds of alignment, under the keys that each uses."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from colinea.data.arrays import Columns
from colinea.data.layout import Layout
from colinea.data.markup import BLANK, Marks, Markup, Notes

_REFERENCE_KEYS = {
    "RN": "number",
    "RM": "medline",
    "RT": "title",
    "RA": "author",
    "RL": "location",
}
# Biopython has a list for these, and one text for any other.
_LISTED = ("AU", "WK")


class _Keys(NamedTuple):
    """Biopython's key for each tag of one kind. Any other tag gets the prefix."""

    known: Mapping[str, str]
    prefix: str = ""

    def key(self, tag: str) -> str:
        return self.known.get(tag, self.prefix + tag)

    def tag(self, key: str) -> str:
        tags = (tag for tag, known in self.known.items() if known == key)
        return next(tags, "_".join(key.removeprefix(self.prefix).split()))


def _keys_of(converted: Any) -> tuple[_Keys, _Keys, _Keys]:
    """The keys for rows, columns and residues."""
    if _has_ungapped_records(converted):
        from Bio.Align.stockholm import AlignmentIterator as New

        return _Keys(New.gs_mapping), _Keys(New.gc_mapping), _Keys(New.gr_mapping)
    from Bio.AlignIO.StockholmIO import StockholmIterator as Old

    consensus = {f"{tag}_cons": key for tag, key in Old.pfam_gr_mapping.items()}
    return (
        _Keys({"AC": "accession", **Old.pfam_gs_mapping}, "GS:"),
        _Keys(consensus | Old.pfam_gc_mapping, "GC:"),
        _Keys(Old.pfam_gr_mapping, "GR:"),
    )


def _file_keys() -> Mapping[str, str]:
    from Bio.Align.stockholm import AlignmentIterator

    return AlignmentIterator.gf_mapping


def _has_ungapped_records(converted: Any) -> bool:
    """True of a Bio.Align.Alignment, and false of a MultipleSeqAlignment."""
    return hasattr(converted, "coordinates")


def _records_of(converted: Any) -> Any:
    return converted.sequences if _has_ungapped_records(converted) else converted


def _grouped(notes: Notes) -> dict[str, list[str]]:
    texts = defaultdict(list)
    for tag, text in notes:
        texts[tag].append(text)
    return texts


def _file_annotations(file: Notes) -> dict[str, Any]:
    """Biopython's writer refuses a key that it does not know, so other tags become comments."""
    keys = _file_keys()
    references: list[dict[str, Any]] = []
    others = []
    for tag, text in file:
        if tag == "RN":
            references.append(dict.fromkeys(_REFERENCE_KEYS.values(), ""))
        if tag in _REFERENCE_KEYS and references:
            key = _REFERENCE_KEYS[tag]
            if tag == "RN":
                text = text.strip("[]")
            references[-1][key] = f"{references[-1][key]} {text}".lstrip()
        elif tag in keys or tag == "DR":
            others.append((tag, text))
        elif tag != "SQ":
            others.append(("CC", f"{tag} {text}"))
    texts = _grouped(others)
    annotations: dict[str, Any] = {"references": references} if references else {}
    if links := texts.pop("DR", None):
        annotations["database references"] = [{"reference": link} for link in links]
    for tag, lines in texts.items():
        annotations[keys[tag]] = lines if tag in _LISTED else " ".join(lines)
    return annotations


def annotate(converted: Any, markup: Markup, layout: Layout) -> None:
    """Puts the annotation on a Biopython alignment that has this layout."""
    row_keys, column_keys, residue_keys = _keys_of(converted)
    records = _records_of(converted)
    converted.annotations = _file_annotations(markup.file)
    converted.column_annotations = {
        column_keys.key(tag): line for tag, line in markup.columns.items()
    }
    for row, notes in markup.rows.items():
        texts = _grouped(notes)
        records[row].dbxrefs = texts.pop("DR", [])
        for tag, lines in texts.items():
            records[row].annotations[row_keys.key(tag)] = " ".join(lines)
    for row, marks in markup.residues.items():
        for tag, line in marks.items():
            if _has_ungapped_records(converted):
                line = "".join([line[column] for column in layout[row].tolist()])
            records[row].letter_annotations[residue_keys.key(tag)] = line


def _file_notes(annotations: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    for tag, key in _file_keys().items():
        value = annotations.get(key, [])
        yield from ((tag, str(text)) for text in (value if isinstance(value, list) else [value]))
    for link in annotations.get("database references", ()):
        yield "DR", link["reference"]
    for reference in annotations.get("references", ()):
        for tag, key in _REFERENCE_KEYS.items():
            if text := reference.get(key):
                yield tag, f"[{text}]" if tag == "RN" else text


def _row_notes(record: Any, keys: _Keys) -> Notes:
    """Records hold much that is no markup, such as a GenBank entry's taxonomy."""
    notes = [
        (keys.tag(key), str(value))
        for key, value in getattr(record, "annotations", {}).items()
        if key in keys.known.values() or key.startswith("GS:")
    ]
    return (*notes, *(("DR", link) for link in getattr(record, "dbxrefs", ())))


def _marks(lines: Mapping[str, Any], keys: _Keys, columns: Columns, width: int) -> Marks:
    """Spreads each line that has one character for each of these columns over the whole width."""
    marks = {}
    for key, line in lines.items():
        if isinstance(line, str) and line.isascii() and len(line) == len(columns):
            spread = np.full(width, ord(BLANK), np.uint8)
            spread[columns] = np.frombuffer(line.replace(" ", BLANK).encode(), np.uint8)
            marks[keys.tag(key)] = spread.tobytes().decode()
    return marks


def markup_of(converted: Any, layout: Layout) -> Markup | None:
    """Collects the annotation of a Biopython alignment that has this layout, if it has any."""
    row_keys, column_keys, residue_keys = _keys_of(converted)
    every_column = np.arange(layout.width, dtype=np.int32)
    rows, residues = {}, {}
    for row, record in enumerate(_records_of(converted)):
        if notes := _row_notes(record, row_keys):
            rows[row] = notes
        columns = layout[row] if _has_ungapped_records(converted) else every_column
        lines = getattr(record, "letter_annotations", {})
        if marks := _marks(lines, residue_keys, columns, layout.width):
            residues[row] = marks
    lines = getattr(converted, "column_annotations", {})
    markup = Markup(
        tuple(_file_notes(getattr(converted, "annotations", {}))),
        rows,
        _marks(lines, column_keys, every_column, layout.width),
        residues,
    )
    return markup if markup.tags() else None
