"""RNA secondary structures that come with the sequences, in FASTA or in Stockholm."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from colinea.data.arrays import Indices
from colinea.data.base_pairs import base_pairs
from colinea.data.markup import Markup
from colinea.data.residues import GAPS
from colinea.data.tracks import PARTNERS, Tracks

_ENERGY = re.compile(r"\([ \t]*+-?\d++\.\d++\)\s*+\Z")  # as RNAfold writes it
_BRACKET = re.compile(r"[()<>\[\]{}]")
_MARKS = re.compile(r"[A-Za-z()<>\[\]{}.,:_~-]*+")


class Folded(NamedTuple):
    """A row, with or without gaps, and its structure in as many characters."""

    row: bytes
    structure: str


def split_structure(body: str) -> tuple[str, str]:
    """Parts a FASTA record's text into its residues and any dot-bracket lines under them."""
    bare = _ENERGY.sub("", body)
    if bare == body and not _BRACKET.search(body):
        return body, ""
    lines, marks = bare.split("\n"), "".join(bare.split())
    counts = np.cumsum([len("".join(line.split())) for line in lines])
    halfway, structure = np.flatnonzero(2 * counts == len(marks)), marks[len(marks) // 2 :]
    if not len(halfway) or not _MARKS.fullmatch(structure) or structure.isalpha():
        return body, ""
    return "\n".join(lines[: halfway[0] + 1]), structure


def folded_rows(rows: Sequence[str | bytes], annotation: Markup) -> dict[int, Folded]:
    """The rows that have a structure in the annotation: their own, or else the consensus."""
    shared = annotation.columns.get("SS_cons", "")
    lines = (annotation.residues.get(k, {}).get("SS", shared) for k in range(len(rows)))
    return {
        k: Folded(row.encode() if isinstance(row, str) else row, line)
        for k, (row, line) in enumerate(zip(rows, lines, strict=True))
        if _BRACKET.search(line)
    }


def partner_tracks(folded: Mapping[int, Folded], starts: Indices) -> Tracks:
    """The given base pairs as a track. A pair with a gap on one side is none."""

    @cache
    def pairs_in(structure: str) -> Indices:
        return np.array(base_pairs(structure), np.int64).reshape(-1, 2)

    partners = np.zeros(starts[-1], np.int32)
    for index, (row, structure) in folded.items():
        is_residue = ~np.isin(np.frombuffer(row, np.uint8), list(GAPS))
        pairs = pairs_in(structure)
        places = starts[index] + np.cumsum(is_residue) - 1
        first, last = places[pairs[is_residue[pairs].all(axis=1)]].T
        partners[first], partners[last] = last - first, first - last
    return {PARTNERS: partners} if partners.any() else {}
