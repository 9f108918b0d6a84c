"""Everything that the library accepts as sequences or as an alignment."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from os.path import lexists
from typing import IO, TYPE_CHECKING, Any, TypeAlias

from colinea.data.alignment import Alignment
from colinea.data.errors import InputError
from colinea.data.records import Records, check_totals, describe_record, split_header
from colinea.data.sequence_type import SequenceType
from colinea.io.fasta import parse_fasta
from colinea.io.objects import cleaned, declared_type, named_sequences
from colinea.io.sniffing import sniff
from colinea.io.streams import PathLike, read_pieces, source_name, split_compression, stream_pieces

if TYPE_CHECKING:
    from colinea.io.newick import Newick

# A path or open file; a mapping from name to sequence; an iterable of sequences, (name, sequence)
# pairs or records; or an alignment of Biopython, scikit-bio or Biotite.
Source: TypeAlias = PathLike | IO[Any] | Mapping[str, Any] | Iterable[Any]

_Batch: TypeAlias = tuple[list[str], list[bytes]]

_RESIDUES_PER_BATCH = 1 << 21


def name_of(source: Source) -> str:
    if isinstance(source, str | os.PathLike):
        return source_name(source)
    return str(getattr(source, "name", "input")) if hasattr(source, "readline") else "input"


def _pieces_of(source: Any) -> Iterator[str] | None:
    """The text of a path or an open file."""
    if isinstance(source, str | os.PathLike):
        return read_pieces(source)
    return stream_pieces(source, name_of(source)) if hasattr(source, "readline") else None


class _Input:
    """The names and sequences of a source, a batch at a time."""

    def __init__(self, source: Source, keep_gaps: bool) -> None:
        if isinstance(source, str) and source.lstrip().startswith(">"):
            raise InputError("a string is taken as a path; wrap FASTA text in io.StringIO")
        self.source, self.keep_gaps = source, keep_gaps
        self.name = name_of(source)
        self.is_named_a3m = split_compression(self.name)[0].lower().endswith(".a3m")
        self.declared_type: SequenceType | None = None

    def __iter__(self) -> Iterator[_Batch]:
        source: Any = self.source
        if (pieces := _pieces_of(source)) is not None:
            return self._parse(pieces)
        return self._clean(named_sequences(source))

    def _parse(self, pieces: Iterator[str]) -> Iterator[_Batch]:
        head = next(pieces, "")
        format, start = sniff(head, self.name)
        if format == "fasta":
            batches = parse_fasta(chain([head], pieces), self.name, self.keep_gaps)
            return map(_without_annotations, batches) if self.is_named_a3m else batches
        text = "".join(chain([head[start:]], pieces))
        if format == "macsim":
            from colinea.io.macsim import parse_macsim

            return self._clean(zip(*parse_macsim(text, self.name), strict=True))
        from colinea.io.readers import read_entries

        return self._clean(read_entries(format, text, self.name))

    def _clean(self, entries: Iterable[tuple[str, object]]) -> Iterator[_Batch]:
        names: list[str] = []
        sequences: list[bytes] = []
        index = size = 0

        def label() -> str:
            return f"{self.name}: {describe_record(index, names[-1])}"

        for index, (name, sequence) in enumerate(entries):
            if index == 0:
                self.declared_type = declared_type(sequence)
            names.append(name)
            sequences.append(cleaned(sequence, self.keep_gaps, label))
            if (size := size + len(sequences[-1]) + 1) > _RESIDUES_PER_BATCH:
                yield names, sequences
                names, sequences, size = [], [], 0
        if names:
            yield names, sequences


def _without_annotations(batch: _Batch) -> _Batch:
    from colinea.io.a2m import ANNOTATIONS

    names, rows = batch
    kept = [k for k, name in enumerate(names) if split_header(name)[0] not in ANNOTATIONS]
    return [names[k] for k in kept], [rows[k] for k in kept]


def load_records(source: Source) -> Records:
    """The sequences without any gaps that they had."""
    if isinstance(source, Alignment):
        return source.records
    batches = _Input(source, keep_gaps=False)
    names: list[str] = []
    residues: list[bytes] = []
    total = 0
    for more_names, more_residues in batches:
        names += more_names
        residues += more_residues
        check_totals(len(names), total := total + sum(map(len, more_residues)), batches.name)
    return Records(names, residues, batches.name, declared_type=batches.declared_type)


def stream_records(source: Source) -> Iterator[Records]:
    """As `load_records`, in parts of a few megabytes. FASTA is read only as they are taken."""
    if isinstance(source, Alignment):
        yield source.records
        return
    batches, count = _Input(source, keep_gaps=False), 0
    for names, residues in batches:
        if names:
            yield Records(names, residues, batches.name, count, batches.declared_type)
        count += len(names)
    if not count:
        raise InputError(f"{batches.name}: no sequences")


def load_alignment(source: Source) -> Alignment:
    if isinstance(source, Alignment):
        return source
    batches = _Input(source, keep_gaps=True)
    names: list[str] = []
    rows: list[bytes] = []
    for more_names, more_rows in batches:
        names += more_names
        rows += more_rows
        check_totals(len(names), 0, batches.name)
    from colinea.io.a2m import expand_a3m, is_a3m

    build = expand_a3m if is_a3m(rows, batches.is_named_a3m) else Alignment.of_rows
    return replace(build(names, rows, batches.name), type=batches.declared_type)


def load_tree(source: Any) -> "Newick":
    """From a path, an open file, Newick text, or a tree of Biopython or scikit-bio."""
    from colinea.io.newick import parse_newick

    if isinstance(source, str) and source.rstrip().endswith((";", ")")) and not lexists(source):
        return parse_newick(source, "the tree")
    if (pieces := _pieces_of(source)) is not None:
        return parse_newick("".join(pieces), name_of(source))
    return parse_newick(
        format(source, "newick") if hasattr(source, "clade") else str(source), "the tree"
    )
