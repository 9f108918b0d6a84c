"""Finding one alignment's rows in another."""

from collections import defaultdict, deque

import numpy as np

from colinea.data.arrays import Indices
from colinea.data.errors import InputError
from colinea.data.records import Records, split_header


def identifier(name: str) -> str:
    """The first word of a header."""
    return split_header(name)[0]


def match_records(test: Records, reference: Records) -> Indices:
    """Finds the record of the test for each record of the reference.

    They match by identifier and residues. Among several, the same whole header is preferred, and
    then the earliest.
    """
    rows, unused = np.full(len(reference), -1), list(range(len(test)))
    for label in (str, identifier):
        offered: defaultdict[tuple[str, bytes], deque[int]] = defaultdict(deque)
        for row in unused:
            offered[label(test.names[row]), test.residues[row].upper()].append(row)
        for index in np.flatnonzero(rows < 0).tolist():
            key = label(reference.names[index]), reference.residues[index].upper()
            if same := offered.get(key):
                rows[index] = same.popleft()
        if rows.min() >= 0:
            return rows
        unused = sorted(row for same in offered.values() for row in same)
    index = int(rows.argmin())
    for row in unused:
        if identifier(test.names[row]) == identifier(reference.names[index]):
            raise InputError(
                f"{test.describe(row)}: its residues differ from those in {reference.source}"
            )
    raise InputError(f"{reference.describe(index)}: is not in {test.source}")
