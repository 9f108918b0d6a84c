"""Circular genomes that were cut open at different places."""

from dataclasses import replace

import numpy as np

from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.engine.parameters import Circles
from colinea.pipeline.strands import Oriented


def _place(probes: bytes, reference: bytes, count: int, from_end: bool) -> int | None:
    """Where in the reference this end of a sequence lies, by its first k-mer found there."""
    size = Circles.kmer_size
    for start in range(0, min(count * size, len(probes) - size + 1), size):
        kmer = (
            probes[len(probes) - start - size :][:size]
            if from_end
            else probes[start : start + size]
        )
        if len(set(kmer)) > 2 and (found := reference.find(kmer)) >= 0:
            return found + size + start if from_end else found - start
    return None


def _looks_rotated(codes: bytes, reference: bytes, probes: int) -> bool:
    """Whether it starts inside the reference, and ends there. A terminal repeat ends later."""
    start = _place(codes, reference, probes, from_end=False)
    if start is None or not Circles.least_turn <= start <= len(reference) - Circles.least_turn:
        return False
    end = _place(codes, reference, probes, from_end=True)
    return end is not None and abs(start - end) < Circles.least_turn


def _offset(codes: bytes, reference: bytes, runtime: Runtime) -> int:
    """The place in a circle where the reference's start lies; 0 if it is not found."""
    from colinea.engine.homology import best_local_diagonal

    head = reference[: Circles.head]
    diagonal = best_local_diagonal(head, codes + codes[: len(head)], NUCLEOTIDE, runtime)
    return (diagonal or 0) % len(codes)


def settle_circles(oriented: Oriented, rotate: bool, runtime: Runtime) -> Oriented:
    """Turns each whole circle to the first record's start if asked to, and else warns of them."""
    records: Records = oriented.records
    first = int(np.argmax(records.lengths > 0))
    reference = NUCLEOTIDE.encode(records.residues[first])
    is_whole = abs(records.lengths - len(reference)) < Circles.slack * len(reference)
    whole = [k for k in np.flatnonzero(is_whole).tolist() if k != first]
    circles = ((k, NUCLEOTIDE.encode(records.residues[k])) for k in whole)
    if not rotate:
        probes = min(max(Circles.probes_in_all // len(records), 2), Circles.most_probes)
        if not (odd := [k for k, codes in circles if _looks_rotated(codes, reference, probes)]):
            return oriented
        cause = "looks like a circle cut open elsewhere than the first record; --rotate turns it"
        return oriented._replace(
            warnings=(*oriented.warnings, f"{records.describe(*odd)}: {cause}")
        )
    offsets = {k: offset for k, codes in circles if (offset := _offset(codes, reference, runtime))}
    residues, warnings = list(records.residues), list(oriented.warnings)
    for k, offset in offsets.items():
        residues[k] = residues[k][offset:] + residues[k][:offset]
        warnings.append(f"{records.describe(k)}: rotated to start at its position {offset + 1:,}")
    records = replace(records, residues=residues)
    return Oriented(records, oriented.flipped, tuple(warnings), tuple(offsets.items()))
