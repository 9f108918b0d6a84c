"""Secondary structure in FASTA form: one letter per residue, under its sequence's name."""

from collections import defaultdict

import numpy as np

from colinea.data.arrays import Codes
from colinea.data.errors import InputError
from colinea.data.records import Records, split_header
from colinea.io.sources import Source, load_records

# Helix, strand, coil and unknown, with the letters that DSSP and predictors have for each.
_LETTERS = ("HGI", "EB", "CTSLP", "X?")
STATE_COUNT, UNKNOWN = len(_LETTERS), len(_LETTERS) - 1
_STATES = {letter: state for state, letters in enumerate(_LETTERS) for letter in letters}
_TABLE = bytes(_STATES.get(letter, 255) for letter in bytes(range(256)).upper().decode("latin-1"))


def load_states(source: Source, records: Records) -> Codes:
    """Reads a state for each residue. Names match by their first word, and repeats in order."""
    structures = load_records(source)
    by_name = defaultdict(list)
    for index, name in reversed(list(enumerate(structures.names))):
        by_name[split_header(name)[0]].append(index)
    found = []
    for number, (name, residues) in enumerate(zip(records.names, records.residues, strict=True)):
        if not (unused := by_name[split_header(name)[0]]):
            if not residues:
                continue
            raise InputError(
                f"{records.describe(number)}: has no secondary structure in {structures.source}"
            )
        index = unused.pop()
        letters = structures.residues[index]
        states = letters.translate(_TABLE)
        if 255 in states:
            letter = chr(letters[states.index(255)])
            raise InputError(f"{structures.describe(index)}: {letter!r} is not H, E or C")
        if len(states) != len(residues):
            raise InputError(
                f"{structures.describe(index)}: has {len(states)} states for {len(residues)} "
                "residues; write coil as C, and unknown as X"
            )
        found.append(states)
    return np.frombuffer(b"".join(found), np.uint8)
