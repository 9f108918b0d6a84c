"""Several files as one input, and which files are structures."""

import os
from pathlib import Path
from typing import Any

from colinea.io.streams import split_compression

_STRUCTURE_SUFFIXES = frozenset({".pdb", ".ent", ".cif", ".mmcif"})


def unpacked(path: Path | str) -> Path:
    """A file's name, without its folder or the suffix of its compression."""
    return Path(split_compression(Path(path).name)[0])


def is_structure_file(path: Path | str) -> bool:
    """Whether it is named as a PDB or mmCIF file is."""
    return unpacked(path).suffix.lower() in _STRUCTURE_SUFFIXES


def structures_in(path: Path) -> list[Path]:
    """A folder's structure files, by name. Anything else, such as a file, stands for itself."""
    found = sorted(filter(is_structure_file, path.iterdir())) if path.is_dir() else []
    return found or [path]


def listed_files(source: Any) -> list[Path]:
    """The files of a list of paths or of a folder of structures; none for any other source.

    Text in a list is a sequence, unless it is named as a structure file is.
    """
    if isinstance(source, str | os.PathLike):
        is_folder = source != "-" and os.path.isdir(source)  # noqa: PTH112
        files = structures_in(Path(source)) if is_folder else []
        return [] if files == [Path(source)] else files

    def is_path(item: object) -> bool:
        return isinstance(item, os.PathLike) or (isinstance(item, str) and is_structure_file(item))

    if isinstance(source, list | tuple) and all(map(is_path, source)):
        return [file for item in source for file in structures_in(Path(item))]
    return []
