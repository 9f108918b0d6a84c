"""Protein chains from PDB and mmCIF files."""

import re
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from colinea.data.arrays import Doubles, Floats
from colinea.data.errors import InputError, excerpt
from colinea.data.tracks import LONGEST_STEP
from colinea.io.streams import PathLike, read_text, source_name

if TYPE_CHECKING:
    import gemmi

_MMCIF_START = re.compile(r"^data_", re.MULTILINE)
# Old PDB files number their lines from this column on.
_PDB_COLUMNS = 72
_LARGEST_NUMBER = 1e6

_PREDICTED = re.compile(r"^(_ma_qa_metric|TITLE .*(ALPHAFOLD|ESMFOLD).*PREDICTION)", re.MULTILINE)
_NO_TRUST, _FULL_TRUST = 40, 80  # pLDDT
_LEAST_CORRELATION = 0.2


class Chain(NamedTuple):
    """A protein chain, with only the residues whose C-alpha has coordinates."""

    name: str
    residues: bytes
    backbone: Floats  # a row per residue, as in the track of that name


def load_chains(path: PathLike) -> list[Chain]:
    """Reads the protein chains of the first model, and the first conformer of each residue."""
    return parse_chains(read_text(path), source_name(path))


def parse_chains(text: str, source: str) -> list[Chain]:
    """As `load_chains`, from a file's text."""
    import gemmi

    text = text.replace("\xa0", " ").encode("ascii", "replace").decode()
    try:
        if start := _MMCIF_START.search(text):
            block = gemmi.cif.read_string(text[start.start() :])[0]
            structure = gemmi.make_structure_from_block(block)
        else:
            structure = gemmi.read_pdb_string(text, max_line_length=_PDB_COLUMNS)
    except (RuntimeError, ValueError) as error:
        raise InputError(f"{source}: cannot be read as a structure: {excerpt(error)}") from None
    structure.merge_chain_parts()
    is_predicted: bool | None = bool(_PREDICTED.search(text))
    if not is_predicted and "_exptl.method" not in structure.info:
        is_predicted = None
    chains = []
    for chain in structure[0] if len(structure) else ():
        letters, atoms = _amino_acids(chain, source)
        if letters:
            atoms[:, 3] = _trust(atoms[:, :3], atoms[:, 3], is_predicted)
            chains.append(Chain(chain.name, letters, atoms.astype(np.float32)))
    if not chains:
        raise InputError(f"{source}: has no protein chain; is it a PDB or mmCIF file?")
    return chains


def _amino_acids(chain: "gemmi.Chain", source: str) -> tuple[bytes, Doubles]:
    """The letters of a chain without its ligands, and each C-alpha's place and B-factor."""
    import gemmi

    letters, rows, is_hetero = "", [], []
    for residue in chain.first_conformer():
        kind, atom = gemmi.find_tabulated_residue(residue.name), residue.find_atom("CA", "*")
        # Calcium is named CA too. A residue that is not tabulated is known by its backbone.
        if atom and (kind.is_amino_acid() or residue.find_atom("N", "*")):
            letters += kind.one_letter_code.strip().upper() or "X"
            rows.append([*atom.pos.tolist(), atom.b_iso])
            is_hetero.append(
                residue.het_flag == "H" or residue.entity_type == gemmi.EntityType.NonPolymer
            )
    atoms = np.array(rows).reshape(-1, 4)
    if not (abs(atoms) < _LARGEST_NUMBER).all():
        raise InputError(f"{source}: a coordinate is not a number, or is out of range")
    # A modified residue is a hetero group as a ligand is, but is bonded into the chain.
    steps = np.diff(atoms[:, :3], axis=0, prepend=np.nan, append=np.nan)
    is_bonded = (steps**2).sum(axis=1) < LONGEST_STEP**2
    is_kept = ~np.array(is_hetero, np.bool_) | is_bonded[:-1] | is_bonded[1:]
    return np.frombuffer(letters.encode(), np.uint8)[is_kept].tobytes(), atoms[is_kept]


def _trust(places: Doubles, b_factors: Doubles, is_predicted: bool | None) -> Doubles:
    """How far each place counts. A predicted model has pLDDT in place of B-factors.

    A file that says neither is told by the trend: pLDDT falls towards the surface, where B-factors
    rise.
    """
    plddt = b_factors * (100 if b_factors.max() <= 1 else 1)
    could_be = plddt.min() >= 0 and _NO_TRUST < plddt.max() <= 100
    if is_predicted is None and could_be and plddt.std() > 1:
        radii = np.sqrt(((places - places.mean(axis=0)) ** 2).sum(axis=1))
        trend = np.mean((plddt - plddt.mean()) * (radii.mean() - radii))
        is_predicted = trend > _LEAST_CORRELATION * plddt.std() * radii.std()
    if not is_predicted or not plddt.any():
        return np.ones(len(places))
    # It stays above 0, which would mean that the residue has no place.
    return ((plddt - _NO_TRUST) / (_FULL_TRUST - _NO_TRUST)).clip(1e-3, 1)
