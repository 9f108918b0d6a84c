"""Which alignments are to be concatenated, and what each is called."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, TypeAlias

from colinea.data.errors import InputError
from colinea.editing.suffixes import ALIGNMENT_SUFFIXES, suffix_of
from colinea.io.formats import split_suffixes
from colinea.io.sources import Source
from colinea.io.streams import PathLike
from colinea.io.targets import identity

# A file or a folder; several of those, or of alignments; or a mapping from gene to alignment.
Genes: TypeAlias = PathLike | Iterable[Source] | Mapping[str, Source]

# What a batch writes beside its alignments.
_BY_PRODUCTS = {".tsv", ".nwk", ".dist", ".json", ".stale"}


class Gene(NamedTuple):
    """One alignment of a supermatrix, not yet read."""

    name: str
    source: Source


def list_genes(given: Genes) -> tuple[list[Gene], list[str]]:
    """Lists the genes in order, a folder's by name. Also returns warnings of files passed over."""
    if isinstance(given, Mapping):
        return [Gene(str(name), source) for name, source in given.items()], []
    genes: list[Gene] = []
    warnings: list[str] = []
    for source in [given] if isinstance(given, str | os.PathLike) else given:
        if not isinstance(source, str | os.PathLike):
            genes.append(Gene(f"gene{len(genes) + 1}", source))
        elif Path(source).is_dir():
            genes += map(_gene_of_file, _alignments_in(Path(source), warnings))
        else:
            genes.append(_gene_of_file(source))
    _require_each_once(genes)
    return genes, warnings


def _gene_of_file(path: PathLike) -> Gene:
    return Gene(split_suffixes(Path(path).name)[0], path)


def _alignments_in(folder: Path, warnings: list[str]) -> list[Path]:
    files = sorted(path for path in folder.glob("[!.]*") if not path.is_dir())
    alignments = [path for path in files if suffix_of(path) in ALIGNMENT_SUFFIXES]
    if not alignments:
        raise InputError(f"{folder}: no file has an alignment's suffix; name the files themselves")
    expected = ALIGNMENT_SUFFIXES | _BY_PRODUCTS
    if others := [path for path in files if suffix_of(path) not in expected]:
        more = f" and {len(others) - 1:,} more" if len(others) > 1 else ""
        warnings.append(f"{others[0]}{more}: left out, for want of an alignment's suffix")
    return alignments


def _require_each_once(genes: Iterable[Gene]) -> None:
    """A gene that is there twice would count double in a tree."""
    seen = set()
    for _, source in genes:
        if isinstance(source, str | os.PathLike) and (file := identity(source)):
            if file in seen:
                raise InputError(f"{source}: is given twice")
            seen.add(file)
