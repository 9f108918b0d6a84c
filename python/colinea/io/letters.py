"""Residues that the programs which read a format refuse."""

from dataclasses import replace

from colinea.data.alignment import Alignment


def with_unknowns(alignment: Alignment, refused: bytes, title: str) -> tuple[Alignment, list[str]]:
    """Replaces the refused letters, of either case, with X or N, and warns if there were any."""
    records, refused = alignment.records, refused.upper() + refused.lower()
    changed = [
        row
        for row, each in enumerate(records.residues)
        if len(each.translate(None, refused)) < len(each)
    ]
    if not changed:
        return alignment, []
    sequence_type = alignment.known_type()
    unknown = b"X" if sequence_type == "protein" else b"N"
    unknowns = (unknown.lower() if chr(code).islower() else unknown for code in refused)
    table = bytes.maketrans(refused, b"".join(unknowns))
    found = set(b"".join([records.residues[row] for row in changed]).upper()) & set(refused)
    listed = " or ".join(repr(chr(code)) for code in sorted(found))
    warning = (
        f"{records.describe(*changed)}: programs that read {title} do not take {listed}, so "
        f"{unknown.decode()} is written instead; FASTA keeps every letter"
    )
    records = replace(records, residues=[each.translate(table) for each in records.residues])
    return replace(alignment, records=records, type=sequence_type), [warning]
