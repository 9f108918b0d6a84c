"""Finding each row's structure, and each residue's place in it."""

import os
import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np

from colinea.data.arrays import Doubles, Indices
from colinea.data.errors import InputError
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.evaluation.matching import identifier
from colinea.io.streams import PathLike, split_compression
from colinea.io.structures import STRUCTURE_SUFFIXES, Chain, load_chains
from colinea.models.scoring import load_scoring
from colinea.stages.pairwise import align_pair

# Files and folders, in which a file is named after its row; or a file for each identifier.
Structures: TypeAlias = PathLike | Iterable[PathLike] | Mapping[str, PathLike]

_WITH_CHAIN = re.compile(r"(?P<entry>.+)[_:.](?P<chain>\w{0,4})|(?P<code>\d\w{3})(?P<letter>\w)")
_ARCHIVE_NAME = re.compile(r"pdb(\d\w{3})")
# Tags and point mutations differ between a structure and its sequence, but not this much.
_LEAST_IDENTITY = 0.8


def _unpacked(path: Path) -> Path:
    return Path(split_compression(path.name)[0])


def structure_files(structures: Structures) -> dict[str, Path]:
    """Lists structure files by the name, in lower case, of the row that each serves."""
    if isinstance(structures, Mapping):
        return {name.lower(): Path(path) for name, path in structures.items()}
    given = [structures] if isinstance(structures, str | os.PathLike) else structures
    files: dict[str, Path] = {}
    for place in map(Path, given):
        place.stat()
        paths = [place]
        if place.is_dir():
            paths = [
                p for p in place.iterdir() if _unpacked(p).suffix.lower() in STRUCTURE_SUFFIXES
            ]
        for path in sorted(paths):
            name = _unpacked(path).stem.lower()
            if archived := _ARCHIVE_NAME.fullmatch(name):
                name = archived[1]
            if files.setdefault(name, path) != path:
                raise InputError(f"{files[name]} and {path} are both the structure of {name!r}")
    return files


def _find(header: str, files: Mapping[str, Path]) -> tuple[Path | None, str]:
    """The file, and the chain that a name such as 1abc_A, 1abc:A or 1abcA asks for."""
    name = identifier(header)
    for word in (name, *name.split("|")):
        if word.lower() in files:
            return files[word.lower()], ""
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


def load_backbones(records: Records, structures: Structures) -> dict[int, Doubles]:
    """Loads C-alpha coordinates for each record with a structure: NaN where the file has none."""
    files, chains_in = structure_files(structures), cache(load_chains)
    backbones = {}
    for row, (header, residues) in enumerate(zip(records.names, records.residues, strict=True)):
        path, asked = _find(header, files)
        if path is None:
            continue
        chains = [chain for chain in chains_in(path) if chain.name == asked] or chains_in(path)
        (same, own, theirs), chain = max(
            ((_matched(residues, chain), chain) for chain in chains), key=lambda each: each[0][0]
        )
        shorter = min(len(residues), len(chain.residues))
        if same <= _LEAST_IDENTITY * max(len(own), shorter / 2):
            raise InputError(f"{records.describe(row)}: its residues differ from those in {path}")
        backbones[row] = np.full((len(residues), 3), np.nan)
        backbones[row][own] = chain.coordinates[theirs]
    if len(backbones) < 2:
        raise InputError(
            f"{records.source}: {len(backbones)} of its rows have a structure, and two are needed; "
            "name each file after its row, such as 1abc.pdb for 1abc or 1abc_A"
        )
    return backbones
