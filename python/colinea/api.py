"""The public functions. The package re-exports them."""

import os
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import fields
from functools import partial
from typing import IO, TYPE_CHECKING, Any

from colinea.data.alignment import Alignment
from colinea.data.arrays import Doubles
from colinea.data.errors import ColineaWarning
from colinea.data.limits import require_memory
from colinea.data.runtime import Progress, Runtime
from colinea.data.sequence_type import SequenceType
from colinea.data.tree import Tree
from colinea.io.formats import choose_format
from colinea.io.objects import cleaned
from colinea.io.sources import (
    Source,
    load_alignment,
    load_records,
    load_tree,
    name_of,
    stream_records,
)
from colinea.io.streams import PathLike, as_binary
from colinea.methods.base import Method
from colinea.methods.registry import resolve_method
from colinea.models.scoring import MatrixLike, load_scoring
from colinea.pipeline import estimates
from colinea.pipeline.align import align_records
from colinea.pipeline.options import Options, Order, code_in_use, load_constraints
from colinea.pipeline.outputs import save_products, write_product
from colinea.stages.pairwise import (
    MOST_STORED_CELLS,
    Mode,
    PairwiseAlignment,
    align_pair,
    score_all_pairs,
)

if TYPE_CHECKING:
    from colinea.pipeline.adding import Extender
    from colinea.pipeline.backbones import Structures

_MOST_WARNINGS = 10


def warn_caller(messages: Sequence[str], depth: int = 1) -> None:
    """Warns at the line that called the public function, which is `depth` calls above this."""
    if (more := len(messages) - _MOST_WARNINGS) > 1:
        messages = [*messages[:_MOST_WARNINGS], f"{more:,} more warnings are in the result's list"]
    for message in messages:
        warnings.warn(message, ColineaWarning, stacklevel=depth + 2)


def prepare(
    method: str | Method,
    tree: object = None,
    codon: bool = False,
    genetic_code: int | str | None = None,
    constraints: Any = None,
    structures: "Structures | None" = None,
    **keywords: Any,
) -> tuple[Method, Options]:
    """Sorts the keywords of `align` into options and the method's settings."""
    if structures is not None:
        from colinea.pipeline.backbones import structure_files

        structures = structure_files(structures)
    options = Options(
        structures=structures,
        tree=tree if tree is None or isinstance(tree, Tree) else load_tree(tree),
        genetic_code=code_in_use(genetic_code, codon),
        constraints=load_constraints(constraints),
        **{
            field.name: keywords.pop(field.name)
            for field in fields(Options)
            if field.name in keywords
        },
    )
    return resolve_method(method, keywords), options


def align(
    sequences: Source,
    method: str | Method = "auto",
    *,
    threads: int | None = None,
    type: SequenceType | None = None,
    tree: object = None,
    order: Order = "input",
    adjust_direction: bool = False,
    keep_direction: bool = False,
    rotate: bool = False,
    codon: bool = False,
    genetic_code: int | str | None = None,
    mask_below: float = 0,
    constraints: Source | Sequence[Source] | None = None,
    structures: "Structures | None" = None,
    progress: Progress | None = None,
    **settings: Any,
) -> Alignment:
    """Aligns a file, a mapping, or a list of sequences, (name, sequence) pairs or records.

    `threads` defaults to the cores that the process may use, and never changes the result. `type`
    is detected unless given. `tree` is a guide tree, as a path or Newick text. `codon` aligns
    coding DNA by its translation, as does giving a `genetic_code`. `mask_below` removes columns of
    lower confidence. A record that clearly runs against the rest is flipped, unless
    `keep_direction`; `rotate` turns circular genomes to the first one's start.
    `constraints` are alignments of some of the records, or of stretches, whose upper-case columns
    are kept. `structures` are PDB or mmCIF files named after the records, or folders of them.
    `progress` is called with a stage's name, its steps done and its total.
    Other keywords, such as `seed`, are settings of the method.

    >>> align(["MKVLAT", "MKLAT"]).rows
    ['MKVLAT', 'MK-LAT']
    """
    settings |= {"order": order, "adjust_direction": adjust_direction, "mask_below": mask_below}
    settings |= {"keep_direction": keep_direction, "rotate": rotate, "structures": structures}
    chosen, options = prepare(method, tree, codon, genetic_code, constraints, **settings)
    runtime = Runtime.using(threads, progress)
    warn = partial(warn_caller, depth=2)
    return align_records(load_records(sequences), chosen, type, runtime, options, warn)


def add(
    alignment: Source,
    sequences: Source,
    *,
    keep_length: bool = False,
    fragments: bool = False,
    adjust_direction: bool = False,
    keep_direction: bool = False,
    codon: bool = False,
    genetic_code: int | str | None = None,
    threads: int | None = None,
    type: SequenceType | None = None,
    progress: Progress | None = None,
) -> Alignment:
    """The alignment's rows and then the new sequences. The old columns stay intact.

    With `keep_length` no column is added: each insertion is deleted, and listed in
    details["deleted"]. With `fragments`, a new sequence is expected to cover only a part.
    `codon` adds coding DNA by its translation to an alignment of codons, as does a `genetic_code`.

    >>> add(["MKVLATWQRECH", "MK-LATWQRECH"], ["MKVLATWRECH"]).rows[2]
    'MKVLATW-RECH'
    """
    code = code_in_use(genetic_code, codon)
    extender = _extender(
        alignment, type, threads, progress, fragments, adjust_direction, keep_direction, code
    )
    if not keep_length:
        result = extender.add(load_records(sequences))
    else:
        result = extender.gather(list(extender.place(stream_records(sequences))))
        if count := len(result.details["deleted"]):
            warn_caller(
                [f"deleted {count:,} insertions to keep the length; see details['deleted']"]
            )
    warn_caller(result.warnings)
    return result


def add_in_parts(
    alignment: Source,
    sequences: Source,
    *,
    fragments: bool = False,
    adjust_direction: bool = False,
    keep_direction: bool = False,
    codon: bool = False,
    genetic_code: int | str | None = None,
    threads: int | None = None,
    type: SequenceType | None = None,
    progress: Progress | None = None,
) -> Iterator[Alignment]:
    """As `add` with `keep_length`, in constant memory: yields the new rows alone, part by part."""
    code = code_in_use(genetic_code, codon)
    extender = _extender(
        alignment, type, threads, progress, fragments, adjust_direction, keep_direction, code
    )
    for part in extender.place(stream_records(sequences)):
        warn_caller(part.warnings)
        yield part


def merge(
    first: Source,
    second: Source,
    *,
    threads: int | None = None,
    type: SequenceType | None = None,
    progress: Progress | None = None,
) -> Alignment:
    """Aligns two alignments with each other. The columns of each stay intact."""
    result = _extender(first, type, threads, progress).merge(load_alignment(second))
    warn_caller(result.warnings)
    return result


def _extender(
    alignment: Source,
    type: SequenceType | None,
    threads: int | None,
    progress: Progress | None,
    fragments: bool = False,
    adjust_direction: bool = False,
    keep_direction: bool = False,
    genetic_code: int | str | None = None,
) -> "Extender":
    from colinea.pipeline.adding import Extender

    runtime = Runtime.using(threads, progress)
    return Extender(
        load_alignment(alignment),
        type,
        runtime,
        fragments,
        adjust_direction,
        keep_direction=keep_direction,
        genetic_code=genetic_code,
    )


def _cleaned_pair(first: object, second: object) -> tuple[bytes, bytes]:
    x = cleaned(first, keep_gaps=False, label=lambda: "the first sequence")
    return x, cleaned(second, keep_gaps=False, label=lambda: "the second sequence")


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
    x, y = _cleaned_pair(first, second)
    # A short pair takes less time than counting the cores does.
    is_short = threads is None and len(x) * len(y) <= MOST_STORED_CELLS
    runtime = Runtime.using(1 if is_short else threads)
    return align_pair(x, y, load_scoring(matrix, gap_open, gap_extend), mode, runtime)


def k_best_pairwise(
    first: object,
    second: object,
    k: int = 10,
    *,
    matrix: MatrixLike = "BLOSUM62",
    gap_open: float = 11,
    gap_extend: float = 1,
    mode: Mode = "global",
) -> list[PairwiseAlignment]:
    """The k best distinct alignments of two sequences, best first; global or semi-global.

    >>> [each.rows[1] for each in k_best_pairwise("MKVLAT", "MKLAT", 2)]
    ['MK-LAT', 'MKL-AT']
    """
    from colinea.stages.k_best import k_best_pairs

    scoring = load_scoring(matrix, gap_open, gap_extend)
    return k_best_pairs(*_cleaned_pair(first, second), k, scoring, mode, Runtime())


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
    """Reads an alignment from a file in any format, or from rows in any form that `align` takes."""
    return load_alignment(source)


def with_confidence(alignment: Source, threads: int | None = None) -> Alignment:
    """The alignment, whatever made it, with an estimated confidence if it had none."""
    return estimates.with_confidence(load_alignment(alignment), threads)


def _write(source: Source, product: str, target: PathLike | IO[Any]) -> None:
    alignment = load_alignment(source)
    if isinstance(target, str | os.PathLike):
        warn_caller(save_products(alignment, {product: target}), depth=2)
    else:
        warn_caller(write_product(alignment, product, as_binary(target)), depth=2)


def write_alignment(alignment: Source, path: PathLike | IO[Any], format: str | None = None) -> None:
    """Writes to a path or an open file. A failure harms no file at the path.

    The format is the one given, or that of the path's suffix, or FASTA. A name that it cannot hold
    whole gets a warning. A path that ends in .gz, .bz2, .xz or .zst is compressed.
    """
    _write(alignment, choose_format(format, name_of(path)), path)


def write_tree(alignment: Source, path: PathLike | IO[Any]) -> None:
    """Writes the guide tree in Newick or, if there is none, a tree of the rows."""
    _write(alignment, "tree", path)


def write_confidence(alignment: Source, path: PathLike | IO[Any]) -> None:
    """Writes a table of each column's and residue's confidence, estimated if there is none."""
    _write(alignment, "confidence", path)


def distances(alignment: Source) -> Doubles:
    """For each two rows, the share of their aligned, unambiguous residues that differ.

    >>> distances(["ACGT-", "ACGAA"]).tolist()
    [[0.0, 0.25], [0.25, 0.0]]
    """
    from colinea.pipeline.distances import p_distances

    return p_distances(load_alignment(alignment))
