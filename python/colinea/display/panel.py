"""An alignment with all that a page or a figure shows of it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Codes, Doubles, Floats, Indices
from colinea.data.base_pairs import base_pairs
from colinea.data.sequence_type import SequenceType
from colinea.data.stretches import count_in_stretches
from colinea.display.tracks import Profile, column_means

# A residue's marks: its confidence from 0 to LEVELS, or UNKNOWN, plus any of three flags.
LEVELS, UNKNOWN = 10, 15
MISALIGNED, CONSERVED, COMPARED = 16, 32, 64

# Pfam and Rfam name a part of a sequence as in KPYK_HUMAN/42-395.
_PART = re.compile(r"\s*\S*/([0-9]{1,12})-([0-9]{1,12})(?!\S)")


def _first_number(name: str, length: int) -> int:
    match = _PART.match(name)
    return int(match[1]) if match and int(match[2]) - int(match[1]) + 1 == length else 1


@dataclass(frozen=True, eq=False)
class Panel:
    """The columns that are shown, with their marks and tracks, numbered as in the whole."""

    alignment: Alignment
    profile: Profile
    marks: Codes  # for each residue, row after row
    tracks: Mapping[str, Doubles]  # for each column, from 0 to 1
    regions: list[list[int]]  # the first column of each conserved region, and that after its last
    first_column: int  # the number of the first column shown, from 1
    first_residues: Indices  # and that of each row's first residue
    notes: Mapping[int, str]  # by row, to follow its name
    structure: str  # the columns' part of SS_cons, or nothing
    partners: Mapping[int, int]  # of the paired columns, by their numbers

    @classmethod
    def of(
        cls,
        whole: Alignment,
        kind: SequenceType,
        columns: range,
        flags: Codes,
        confidence: Floats | None = None,
        notes: Mapping[int, str] = {},
    ) -> Self:
        """Cuts out the columns, from 0. `flags` and `confidence` cover the whole's residues."""
        layout, records = whole.layout, whole.records
        is_before = layout.columns < columns.start
        is_shown = ~is_before & (layout.columns < columns.stop)
        part, flags = whole[:, columns.start : columns.stop], flags[is_shown]
        profile = Profile.of(part, kind)
        tracks = {"Conservation": profile.conservation}
        levels = np.full(len(flags), UNKNOWN, np.uint8)
        if confidence is not None:
            confidence = confidence[is_shown]
            is_known = ~np.isnan(confidence)
            levels[is_known] = np.rint(confidence[is_known] * LEVELS)
            tracks["Confidence"] = column_means(part, confidence, is_known)
        is_judged = flags & (COMPARED | CONSERVED) > 0
        in_region = column_means(part, flags & CONSERVED > 0, is_judged) > 0.5
        edges = np.flatnonzero(np.diff(in_region, prepend=False, append=False))
        firsts = np.array(list(map(_first_number, records.names, records.lengths.tolist())))
        structure = whole.annotation.columns.get("SS_cons", "") if whole.annotation else ""
        pairs = [(first + 1, last + 1) for first, last in base_pairs(structure)]
        return cls(
            alignment=part,
            profile=profile,
            marks=flags | levels,
            tracks=tracks,
            regions=edges.reshape(-1, 2).tolist(),
            first_column=columns.start + 1,
            first_residues=firsts + count_in_stretches(is_before, layout.starts),
            notes=notes,
            structure=structure[columns.start : columns.stop],
            partners=dict(pairs) | {last: first for first, last in pairs},
        )
