"""Flipping records that were given as the opposite strand."""

from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.arrays import Indices
from colinea.data.family import Family
from colinea.data.records import Records
from colinea.data.residues import reverse_complement
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import SequenceType
from colinea.data.tracks import PARTNERS, Tracks
from colinea.pipeline.duplicates import encode_all, select_distinct
from colinea.pipeline.options import Options

if TYPE_CHECKING:
    from colinea.pipeline.constraints import Constraints


class Oriented(NamedTuple):
    records: Records  # as they are to be aligned
    flipped: tuple[int, ...] = ()
    warnings: tuple[str, ...] = ()
    rotated: tuple[tuple[int, int], ...] = ()  # each such record, and the residues moved to its end

    def old_places(self) -> Indices:
        """For each residue, its place in the records as they were given."""
        starts = self.records.starts
        order = np.arange(starts[-1])
        for index in self.flipped:
            own = slice(starts[index], starts[index + 1])
            order[own] = order[own][::-1]
        for index, offset in self.rotated:
            own = slice(starts[index], starts[index + 1])
            order[own] = np.roll(order[own], -offset)
        return order

    def follow(self, tracks: Tracks) -> Tracks:
        """Turns tracks of the records as they were given into those of these."""
        if not (tracks and (self.flipped or self.rotated)):
            return tracks
        order = self.old_places()
        moved = {name: track[order] for name, track in tracks.items()}
        if PARTNERS in moved:
            moved[PARTNERS] = np.argsort(order)[order + moved[PARTNERS]] - np.arange(len(order))
        return moved


def odd_strands(
    records: Records, thorough: bool, runtime: Runtime, reference: Family | None = None
) -> list[int]:
    """The records that run against the reference or, without one, against the first record."""
    from colinea.engine.orientation import reversed_strands

    family, origins = select_distinct(encode_all(records, NUCLEOTIDE))
    if len(family) < (1 if reference else 2):
        return []
    present = np.flatnonzero(records.lengths)
    is_odd = reversed_strands(family, runtime, thorough, reference)[origins[present]]
    odd: list[int] = present[is_odd if reference else is_odd != is_odd[0]].tolist()
    return odd


def orient(
    records: Records,
    sequence_type: SequenceType,
    options: Options,
    runtime: Runtime,
    reference: Family | None = None,
    constraints: "Constraints | None" = None,
) -> Oriented:
    """Flips the records that clearly run against the reference, or else against most records.

    `adjust_direction` takes weaker evidence, and keeps the first record's strand. Constraints have
    the last word.
    """
    adjust = options.adjust_direction
    if sequence_type == "protein":
        return Oriented(records)
    odd, present = odd_strands(records, adjust, runtime, reference), np.flatnonzero(records.lengths)
    if not (adjust or reference) and 2 * len(odd) > len(present):
        odd = np.setdiff1d(present, odd).tolist()
    if constraints and options.keep_direction:
        constraints.agreeing_strands([], may_flip=False)
    elif constraints:
        odd = constraints.agreeing_strands(odd, may_flip=True)
    if not odd:
        return Oriented(records)
    if options.keep_direction:
        cause = "looks like the reverse complement of the others, and is aligned as given"
        return Oriented(records, (), (f"{records.describe(*odd)}: {cause}",))
    residues = list(records.residues)
    for index in odd:
        residues[index] = reverse_complement(residues[index], sequence_type == "rna")
    # Nothing in the output marks a flipped record, so every one is named.
    warnings = (f"{records.describe(index)}: flipped to its reverse complement" for index in odd)
    return Oriented(replace(records, residues=residues), tuple(odd), tuple(warnings))
