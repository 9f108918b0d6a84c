"""Finding each row's structure, and each residue's place in it."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np

from colinea.data.arrays import Floats, Indices
from colinea.data.errors import InputError
from colinea.data.records import Records, split_header
from colinea.data.runtime import Runtime
from colinea.io.files import structures_in, unpacked
from colinea.io.streams import PathLike
from colinea.io.structures import Chain, load_chains
from colinea.models.scoring import load_scoring
from colinea.stages.pairwise import align_pair

# Files and folders, in which a file is named after its row; or a file for each identifier.
Structures: TypeAlias = PathLike | Iterable[PathLike] | Mapping[str, PathLike]

_WITH_CHAIN = re.compile(r"(?P<entry>.+)[_:.](?P<chain>\w{0,4})|(?P<code>\d\w{3})(?P<letter>\w)")
_ARCHIVE_NAME = re.compile(r"pdb(\d\w{3})|af-(.+)-f1-model_v\d+")
# Tags and point mutations differ between a structure and its sequence, but not this much.
_LEAST_IDENTITY = 0.8


def _key(name: str) -> str:
    """A name in lower case, without what the PDB and the AlphaFold database put around it."""
    archived = _ARCHIVE_NAME.fullmatch(name.lower())
    return archived[1] or archived[2] if archived else name.lower()


def structure_files(structures: Structures) -> dict[str, Path]:
    """Lists structure files by the name, in lower case, of the row that each serves."""
    if isinstance(structures, Mapping):
        return {_key(name): Path(path) for name, path in structures.items()}
    given = [structures] if isinstance(structures, str | os.PathLike) else structures
    files: dict[str, Path] = {}
    for place in map(Path, given):
        place.stat()
        for path in structures_in(place):
            name = _key(unpacked(path).stem)
            if files.setdefault(name, path) != path:
                raise InputError(f"{files[name]} and {path} are both the structure of {name!r}")
    return files


def _find(header: str, files: Mapping[str, Path]) -> tuple[Path | None, str]:
    """The file, and the chain that a name such as 1abc_A, 1abc:A or 1abcA asks for."""
    name = split_header(header)[0]
    for word in (name, *name.partition("/")[0].split("|")):
        if (key := _key(word)) in files:
            return files[key], ""
        if parts := _WITH_CHAIN.fullmatch(word):
            entry = (parts["entry"] or parts["code"]).lower()
            if entry in files:
                return files[entry], parts["chain"] or parts["letter"] or ""
    return None, ""


def _matched(residues: bytes, chain: Chain) -> tuple[int, Indices, Indices]:
    """The number of identical residues, and the positions in each that face one another."""
    # Gaps extend cheaply, since whole loops are often missing from a structure.
    scoring = load_scoring("BLOSUM62", 11, 0.1)
    pair = align_pair(residues, chain.residues, scoring, "semi-global", Runtime())
    steps = np.frombuffer(pair.path, np.uint8)
    own, theirs = ((np.cumsum(steps != absent) - 1)[steps == 0] for absent in (2, 1))
    letters = np.frombuffer(residues.upper(), np.uint8)[own]
    return int((letters == np.frombuffer(chain.residues, np.uint8)[theirs]).sum()), own, theirs


def load_backbones(records: Records, structures: Structures) -> dict[int, Floats]:
    """Loads the backbone track of each record that has a structure. It is 0 where that has none."""
    files, chains_in = structure_files(structures), cache(load_chains)
    backbones = {}
    for row, (header, residues) in enumerate(zip(records.names, records.residues, strict=True)):
        path, asked = _find(header, files)
        if path is None or not residues:
            continue
        chains = [chain for chain in chains_in(path) if chain.name == asked] or chains_in(path)
        (same, own, theirs), chain = max(
            ((_matched(residues, chain), chain) for chain in chains), key=lambda each: each[0][0]
        )
        shorter = min(len(residues), len(chain.residues))
        if same <= _LEAST_IDENTITY * max(len(own), shorter / 2):
            raise InputError(f"{records.describe(row)}: its residues differ from those in {path}")
        backbones[row] = np.zeros((len(residues), 4), np.float32)
        backbones[row][own] = chain.backbone[theirs]
    return backbones


def require_two_structures(count: int, source: str) -> None:
    """Refuses a family in which no two structures can be compared."""
    if count < 2:
        raise InputError(
            f"{source}: {count} of its rows have a structure, and two are needed; "
            "name each file after its row, such as 1abc.pdb for 1abc or 1abc_A"
        )
