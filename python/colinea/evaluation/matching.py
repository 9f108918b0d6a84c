"""Finding one alignment's rows in another."""

from collections import defaultdict

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Indices
from colinea.data.errors import InputError
from colinea.data.records import split_header


def identifier(name: str) -> str:
    return split_header(name)[0]


def matching_rows(test: Alignment, reference: Alignment) -> Indices:
    """The row of the test for each row of the reference.

    Rows match by identifier and residues. Among several, the same whole header is preferred, and
    then the earliest row.
    """
    unused: defaultdict[str, list[int]] = defaultdict(list)
    for row, name in enumerate(test.names):
        unused[identifier(name)].append(row)
    rows = []
    for index, name in enumerate(reference.names):
        named, residues = unused[identifier(name)], reference.records.residues[index].upper()
        if not named:
            raise InputError(
                f"{reference.records.describe(index)}: is not in {test.records.source}"
            )
        same = [row for row in named if test.records.residues[row].upper() == residues]
        if not same:
            raise InputError(
                f"{test.records.describe(named[0])}: its residues differ from those in "
                f"{reference.records.source}"
            )
        rows.append(min(same, key=lambda row: test.names[row] != name))
        named.remove(rows[-1])
    return np.array(rows)
