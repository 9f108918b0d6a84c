"""Protein chains from PDB and mmCIF files."""

import re
from typing import NamedTuple

import numpy as np

from colinea.data.arrays import Doubles
from colinea.data.errors import InputError, excerpt
from colinea.io.streams import PathLike, read_text, source_name

STRUCTURE_SUFFIXES = frozenset({".pdb", ".ent", ".cif", ".mmcif"})

_MMCIF_START = re.compile(r"^data_", re.MULTILINE)
# Old PDB files number their lines from this column on.
_PDB_COLUMNS = 72


class Chain(NamedTuple):
    """A protein chain, with only the residues whose C-alpha has coordinates."""

    name: str
    residues: bytes
    coordinates: Doubles  # a row per residue, in angstroms


def load_chains(path: PathLike) -> list[Chain]:
    """Reads the protein chains of the first model, and the first conformer of each residue."""
    import gemmi

    text = read_text(path).replace("\xa0", " ").encode("ascii", "replace").decode()
    try:
        if start := _MMCIF_START.search(text):
            block = gemmi.cif.read_string(text[start.start() :])[0]
            structure = gemmi.make_structure_from_block(block)
        else:
            structure = gemmi.read_pdb_string(text, max_line_length=_PDB_COLUMNS)
    except (RuntimeError, ValueError) as error:
        cause = excerpt(error)
        raise InputError(f"{source_name(path)}: cannot be read as a structure: {cause}") from None
    structure.merge_chain_parts()
    chains = []
    for chain in structure[0] if len(structure) else ():
        letters, places = "", []
        for residue in chain.first_conformer():
            kind, atom = gemmi.find_tabulated_residue(residue.name), residue.find_atom("CA", "*")
            # Calcium is named CA too. A residue that is not tabulated is known by its backbone.
            if atom and (kind.is_amino_acid() or residue.find_atom("N", "*")):
                letters += kind.one_letter_code.strip().upper() or "X"
                places.append(atom.pos.tolist())
        if not np.isfinite(places).all():
            raise InputError(f"{source_name(path)}: a coordinate is not a number")
        if letters:
            chains.append(Chain(chain.name, letters.encode(), np.array(places)))
    if not chains:
        raise InputError(f"{source_name(path)}: has no protein chain; is it a PDB or mmCIF file?")
    return chains
