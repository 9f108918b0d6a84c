"""The reference alignments that a model learns from."""

import csv
import io
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from colinea.data.alignment import Alignment
from colinea.data.alphabets import Alphabet
from colinea.data.arrays import Mask
from colinea.data.errors import InputError
from colinea.data.records import Records
from colinea.data.sequence_type import SequenceType, alphabet_of, detect_type
from colinea.io.sources import load_alignment
from colinea.io.streams import read_text

GAP = -1
_TABLE_COLUMNS = "sccs1", "row1", "row2"


@dataclass(frozen=True, eq=False)
class Reference:
    codes: NDArray[np.int8]  # rows x columns
    is_core: Mask  # which residues are upper case
    group: str  # references of one group are related, so are held out together


def _table_of_pairs(path: Path) -> Iterator[tuple[Alignment, str]]:
    """A pair's group is the superfamily in its SCOP class string, such as a.4.5 of a.4.5.1."""
    table = csv.DictReader(io.StringIO(read_text(path)), delimiter="\t")
    table.fieldnames = [name.strip().lower() for name in table.fieldnames or []]
    for row in table:
        if not any(str(cell or "").strip() for cell in row.values()):
            continue
        source = f"{path}, line {table.line_num}"
        if not all(row.get(column) for column in _TABLE_COLUMNS):
            raise InputError(
                f"{source}: needs the tab-separated columns {', '.join(_TABLE_COLUMNS)}"
            )
        try:
            alignment = load_alignment({name: row[name] for name in _TABLE_COLUMNS[1:]})
        except InputError as error:
            raise InputError(f"{source}: {error}") from None
        yield alignment, ".".join(row["sccs1"].strip().split(".")[:3])


def _alignments(paths: Iterable[Path]) -> Iterator[tuple[Alignment, str]]:
    for path in paths:
        if path.is_dir():
            yield from _alignments(sorted(p for p in path.iterdir() if not p.name.startswith(".")))
        elif ".tsv" in path.suffixes:
            yield from _table_of_pairs(path)
        else:
            yield load_alignment(path), path.name


def _encode(alignment: Alignment, group: str, alphabet: Alphabet) -> Reference:
    letters = np.concatenate(list(alignment.blocks()))
    codes = np.frombuffer(alphabet.encode(letters.tobytes()), np.int8).reshape(letters.shape)
    is_residue = letters != ord("-")
    is_core = is_residue & (letters < ord("a"))
    codes = np.where(is_residue, codes, GAP).astype(np.int8)
    return Reference(codes, is_core if is_core.any() else is_residue, group)


def load_references(
    paths: Iterable[Path], sequence_type: SequenceType | None = None
) -> tuple[list[Reference], Alphabet]:
    """From alignment files, tables of pairs (.tsv) and folders of either."""
    found = list(_alignments(paths))
    firsts = [alignment.records.residues[0] for alignment, _ in found]
    samples = Records([group for _, group in found], firsts, "references")
    alphabet = alphabet_of(sequence_type or detect_type(samples))
    references = [_encode(alignment, group, alphabet) for alignment, group in found]
    if not (usable := [r for r in references if (r.is_core.sum(axis=0) > 1).any()]):
        raise InputError("no reference aligns two upper-case residues")
    return usable, alphabet


def split_by_group(
    references: list[Reference], held_out: float
) -> tuple[list[Reference], list[Reference]]:
    """Those to train on, and those to validate on. The split depends on the groups' names alone."""
    sides: tuple[list[Reference], list[Reference]] = [], []
    for reference in references:
        sides[zlib.crc32(reference.group.encode()) < held_out * 2**32].append(reference)
    return sides
