"""Concatenating the alignments of many genes into a supermatrix."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from colinea.api import warn_caller
from colinea.data.alignment import Alignment
from colinea.data.errors import InputError, OptionError, TooLargeError
from colinea.data.layout import Layout
from colinea.data.records import Records, check_totals, describe_record, split_header
from colinea.data.runtime import Progress, Runtime
from colinea.data.sequence_type import SequenceType
from colinea.editing.convert import load_as
from colinea.editing.genes import Gene, Genes, list_genes
from colinea.editing.partitions import Partition, format_partitions, plain_names
from colinea.io.streams import PathLike, open_output
from colinea.io.targets import check_targets
from colinea.pipeline.aligned_codons import require_nucleotides

_SOURCE = "the supermatrix"
# A gene's longest rows tell its type as well as all of them would.
_ROWS_FOR_TYPE = 8


def concat(
    alignments: Genes,
    *,
    partitions: PathLike | None = None,
    taxon: str | re.Pattern[str] | None = None,
    codon: bool = False,
    type: SequenceType | None = None,
    progress: Progress | None = None,
) -> Alignment:
    """Joins alignments side by side, with a row for each taxon and gaps where it lacks a gene.

    `alignments` is a folder, a list of files or alignments, or a mapping from gene to alignment.
    A row's taxon is its header's first word, or what the pattern `taxon` finds in the header: its
    first group, if it has one. `partitions` is a file to write; details["partitions"] lists the
    same. With `codon`, each gene has a partition for each codon position.

    >>> list(concat([{"ape": "MKV", "cat": "MRV"}, {"cat": "WY"}]))
    [('ape', 'MKV--'), ('cat', 'MRVWY')]
    """
    genes, warnings = list_genes(alignments)
    if partitions is not None:
        check_targets(partitions, inputs=[gene.source for gene in genes])
    joined = concatenate(genes, taxon, codon, type, Runtime(1, progress))
    if partitions is not None:
        with open_output(partitions) as stream:
            stream.write(format_partitions(joined.details["partitions"], partitions))
    warn_caller([*warnings, *joined.warnings])
    return joined


def concatenate(
    genes: Sequence[Gene],
    taxon: str | re.Pattern[str] | None,
    codon: bool,
    kind: SequenceType | None,
    runtime: Runtime,
) -> Alignment:
    """Reads the genes one at a time, and builds their supermatrix and its partitions."""
    if not genes:
        raise InputError("there are no alignments to concatenate")
    pattern, matrix = _compiled(taxon), _Supermatrix()
    partitions: list[Partition] = []
    for name, gene in zip(plain_names([gene.name for gene in genes]), genes, strict=True):
        alignment = _load(gene, kind, codon)
        first = matrix.width + 1
        matrix.append(alignment, _taxa_of(alignment.records, pattern))
        partitions.append(Partition(name, alignment.known_type(), first, matrix.width))
        runtime.report("genes", len(partitions), len(genes))
    warnings = _doubts(genes, partitions, matrix)
    kinds = {each.type for each in partitions}
    if codon:
        partitions = [position for each in partitions for position in each.codon_positions()]
    return Alignment(
        *matrix.finish(),
        "protein" if "protein" in kinds else min(kinds),  # DNA, if there is RNA too
        tuple(warnings),
        details={"partitions": partitions},
    )


def _compiled(taxon: str | re.Pattern[str] | None) -> re.Pattern[str] | None:
    try:
        return None if taxon is None else re.compile(taxon)
    except re.error as error:
        raise OptionError(
            f"the taxon pattern {taxon!r} is no regular expression: {error}"
        ) from None


def _load(gene: Gene, kind: SequenceType | None, codon: bool) -> Alignment:
    """Reads a gene, settles its type, and refuses one that cannot be a partition."""
    alignment = load_as(gene.source, kind)
    records = alignment.records
    if records.source == "input":
        records = replace(records, source=gene.name)
    longest = np.argsort(-records.lengths, kind="stable")[:_ROWS_FOR_TYPE]
    kind = alignment.type or alignment[longest].known_type()
    alignment = Alignment(records, alignment.layout, kind)
    if not alignment.width:
        raise InputError(f"{records.source}: has no columns")
    if codon:
        require_nucleotides(alignment)
        if alignment.width % 3:
            raise InputError(
                f"{records.source}: its {alignment.width:,} columns are not whole codons; align "
                "it with --codon, and `trim --codon` removes a short last one"
            )
    return alignment


def _taxa_of(records: Records, pattern: re.Pattern[str] | None) -> list[str]:
    rows: dict[str, int] = {}
    for row, name in enumerate(records.names):
        if pattern is None:
            taxon = split_header(name)[0]
        else:
            match = pattern.search(name)
            taxon = match[1 if pattern.groups else 0] if match else ""
        if not taxon:
            cause = f"the pattern {pattern.pattern!r} finds no taxon" if pattern else "has no name"
            raise InputError(f"{records.describe(row)}: {cause}")
        if (earlier := rows.setdefault(taxon, row)) != row:
            raise InputError(
                f"{records.describe(row)}: is the taxon {taxon!r} again, after "
                f"{describe_record(earlier, records.names[earlier])}; keep one of them"
            )
    return list(rows)


class _Supermatrix:
    """Each taxon's residues and their columns, in buffers that grow. Gaps take no memory."""

    def __init__(self) -> None:
        self.residues: defaultdict[str, bytearray] = defaultdict(bytearray)
        self.columns: defaultdict[str, bytearray] = defaultdict(bytearray)
        self.width = self.rows_read = self._residues_read = 0

    def append(self, gene: Alignment, taxa: Sequence[str]) -> None:
        """Adds a gene's columns at the right."""
        if self.width + gene.width > (most := np.iinfo(np.int32).max):
            raise TooLargeError(f"{_SOURCE}: has more than {most:,} columns, the limit")
        self._residues_read += len(gene.layout.columns)
        check_totals(len(self.residues), self._residues_read, _SOURCE)
        shifted, starts = (gene.layout.columns + self.width).data, gene.layout.starts.tolist()
        for row, (taxon, residues) in enumerate(zip(taxa, gene.records.residues, strict=True)):
            self.residues[taxon] += residues
            self.columns[taxon] += shifted[starts[row] : starts[row + 1]]
        self.width += gene.width
        self.rows_read += len(taxa)

    def finish(self) -> tuple[Records, Layout]:
        """Empties each buffer as it is copied, so that the matrix is never held twice."""
        taxa = list(self.residues)
        records = Records(taxa, [bytes(self.residues.pop(taxon)) for taxon in taxa], _SOURCE)
        layout = Layout(np.empty(records.starts[-1], np.int32), records.starts, self.width)
        for row, taxon in enumerate(taxa):
            layout[row][:] = np.frombuffer(self.columns.pop(taxon), np.int32)
        return records, layout


def _doubts(
    genes: Sequence[Gene], partitions: Sequence[Partition], matrix: _Supermatrix
) -> list[str]:
    """Warns of what can be concatenated, but may not be what the user meant."""
    warnings = []
    if len(genes) > 1 and matrix.rows_read == len(matrix.residues):
        warnings.append("no taxon is in two genes; --taxon says which part of a header names it")
    examples = {each.type == "protein": each.name for each in partitions}
    if len(examples) > 1:
        warnings.append(
            f"{examples[True]} is protein and {examples[False]} is DNA or RNA; only a partition "
            "file in RAxML's layout tells them apart"
        )
    pairs = zip(genes, partitions, strict=True)
    if renamed := [(gene.name, each.name) for gene, each in pairs if gene.name != each.name]:
        more = ", and so on" if len(renamed) > 1 else ""
        warnings.append(f"the partition of {renamed[0][0]!r} is named {renamed[0][1]}{more}")
    return warnings
