"""The public functions. The package re-exports them."""

import warnings
from typing import Any

from colinea.data.alignment import Alignment
from colinea.data.arrays import Doubles
from colinea.data.errors import ColineaWarning
from colinea.data.machine import require_memory
from colinea.data.residues import residues_in
from colinea.data.runtime import Progress, Runtime
from colinea.data.sequence_type import SequenceType
from colinea.io.fasta import write_fasta
from colinea.io.sources import Source, cleaned, load_alignment, load_records
from colinea.io.streams import PathLike, open_output
from colinea.methods.base import Method
from colinea.methods.pipeline import align_records
from colinea.methods.registry import resolve_method
from colinea.models.scoring import MatrixLike, load_scoring
from colinea.stages.pairwise import (
    MOST_STORED_CELLS,
    Mode,
    PairwiseAlignment,
    align_pair,
    score_all_pairs,
)


def align(
    sequences: Source,
    method: str | Method = "auto",
    *,
    threads: int | None = None,
    type: SequenceType | None = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Alignment:
    """Aligns a FASTA file, a mapping, or a list of sequences, (name, sequence) pairs or records.

    `threads` defaults to the cores that the process may use, and never changes the result. `type`
    is detected unless given. `progress` is called with a stage's name, its steps done and its
    total. Other keywords, such as `seed`, are settings of the method.

    >>> align(["MKVLAT", "MKLAT"]).rows
    ['MKVLAT', 'MK-LAT']
    """
    chosen, runtime = resolve_method(method, settings), Runtime.using(threads, progress)
    alignment = align_records(load_records(sequences), chosen, type, runtime)
    for message in alignment.warnings:
        warnings.warn(message, ColineaWarning, stacklevel=2)
    return alignment


def pairwise(
    first: object,
    second: object,
    *,
    matrix: MatrixLike = "BLOSUM62",
    gap_open: float = 11,
    gap_extend: float = 1,
    mode: Mode = "global",
    threads: int | None = None,
) -> PairwiseAlignment:
    """An optimal alignment of two sequences, in linear space if they are long.

    A gap of k residues costs gap_open + (k - 1) * gap_extend. In semi-global mode, gaps at the ends
    of either sequence are free.

    >>> result = pairwise("MKVLAT", "MKLAT")
    >>> result.score, result.rows
    (12.0, ('MKVLAT', 'MK-LAT'))
    """
    x = cleaned(first, residues_in, lambda: "the first sequence")
    y = cleaned(second, residues_in, lambda: "the second sequence")
    # A short pair takes less time than counting the cores does.
    is_short = threads is None and len(x) * len(y) <= MOST_STORED_CELLS
    runtime = Runtime.using(1 if is_short else threads)
    return align_pair(x, y, load_scoring(matrix, gap_open, gap_extend), mode, runtime)


def pairwise_scores(
    sequences: Source,
    *,
    matrix: MatrixLike = "BLOSUM62",
    gap_open: float = 11,
    gap_extend: float = 1,
    mode: Mode = "global",
    threads: int | None = None,
    progress: Progress | None = None,
) -> Doubles:
    """The N x N array of the scores that `pairwise` gives.

    >>> pairwise_scores(["MKVLAT", "MKLAT"]).tolist()
    [[27.0, 12.0], [12.0, 23.0]]
    """
    scoring, runtime = load_scoring(matrix, gap_open, gap_extend), Runtime.using(threads, progress)
    records = load_records(sequences)
    require_memory(8 * len(records) ** 2, f"{records.source}: scoring {len(records):,} sequences")
    return score_all_pairs(records.residues, scoring, mode, runtime)


def read_alignment(source: Source) -> Alignment:
    """Reads an alignment from a FASTA file, or from gapped rows in any form that `align` takes."""
    return load_alignment(source)


def write_alignment(alignment: Alignment, path: PathLike) -> None:
    """Writes FASTA, compressed if the name ends in .gz, .bz2 or .xz. A failure harms no file."""
    with open_output(path) as stream:
        write_fasta(alignment, stream)
