"""Flipping records that were given as the opposite strand, or warning of them."""

from dataclasses import replace

import numpy as np

from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.records import Records
from colinea.data.residues import reverse_complement
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import SequenceType
from colinea.stages.distinct import select_distinct
from colinea.stages.strands import reversed_strands


def check_directions(
    records: Records, sequence_type: SequenceType, adjust: bool, runtime: Runtime
) -> tuple[Records, list[int], list[str]]:
    """As `settle_directions`, for the records that run against the rest.

    When adjusting, the first record keeps its strand. Otherwise the smaller group is named.
    """
    selection = select_distinct(records, NUCLEOTIDE)
    if len(selection.family) < 2:
        return records, [], []
    present = np.flatnonzero(records.lengths)
    strands = reversed_strands(selection.family, runtime, thorough=adjust)
    is_odd = strands[selection.origins[present]] != strands[selection.origins[present[0]]]
    if not adjust and 2 * is_odd.sum() > len(present):
        is_odd = ~is_odd
    return settle_directions(records, present[is_odd].tolist(), sequence_type, adjust)


def settle_directions(
    records: Records, odd: list[int], sequence_type: SequenceType, adjust: bool
) -> tuple[Records, list[int], list[str]]:
    """The records to align, the numbers of those that were flipped, and warnings."""
    if not odd:
        return records, [], []
    if not adjust:
        cause = "looks like the reverse complement of the others; --adjust-direction would flip it"
        return records, [], [f"{records.describe(*odd)}: {cause}"]
    residues = list(records.residues)
    for index in odd:
        residues[index] = reverse_complement(residues[index], sequence_type == "rna")
    # Nothing in the output marks a flipped record, so every one is named.
    warnings = [f"{records.describe(index)}: flipped to its reverse complement" for index in odd]
    return replace(records, residues=residues), odd, warnings
