"""Everything that the library accepts as sequences or as an alignment."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import chain
from os.path import lexists
from typing import IO, TYPE_CHECKING, Any, TypeAlias

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.errors import InputError, warn_of_input
from colinea.data.records import Records, check_totals, describe_record, split_header
from colinea.data.residues import GAPS
from colinea.data.sequence_type import SequenceType
from colinea.data.tracks import BACKBONE, Tracks, join_tracks
from colinea.io.fasta import parse_fasta
from colinea.io.files import listed_files, unpacked
from colinea.io.objects import cleaned, declared_type, is_biopython_alignment, named_sequences
from colinea.io.sniffing import HEAD_LENGTH, sniff
from colinea.io.streams import (
    PathLike,
    join_pieces,
    read_pieces,
    require_room,
    source_name,
    split_compression,
    stream_pieces,
)

if TYPE_CHECKING:
    from colinea.data.markup import Markup
    from colinea.io.dot_brackets import Folded
    from colinea.io.newick import Newick

# A path, a list of paths, or an open file; a mapping from name to sequence; an iterable of
# sequences, (name, sequence) pairs or records; or an alignment of Biopython, scikit-bio or Biotite.
Source: TypeAlias = PathLike | IO[Any] | Mapping[str, Any] | Iterable[Any]

_Batch: TypeAlias = tuple[list[str], list[bytes]]

_RESIDUES_PER_BATCH = 1 << 21


def name_of(source: Source) -> str:
    """Names a source as messages do: by its path, or else as "input" for want of one."""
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
        self.suffix = os.path.splitext(split_compression(self.name)[0])[1].lower()  # noqa: PTH122
        self.annotation: Markup | None = None
        self.declared_type: SequenceType | None = None
        self.tracks: Tracks = {}
        self.folded: dict[int, Folded] = {}  # the records that come with base pairs

    def __iter__(self) -> Iterator[_Batch]:
        source: Any = self.source
        if (pieces := _pieces_of(source)) is not None:
            return self._with_residues(self._parse(pieces))
        return self._clean(named_sequences(source))

    def _parse(self, pieces: Iterator[str]) -> Iterator[_Batch]:
        opening: list[str] = []
        for piece in pieces:
            opening.append(piece)
            if sum(map(len, opening)) >= HEAD_LENGTH:
                break
        format, start = sniff("".join(opening), self.name)
        pieces = chain(opening, pieces)
        if format == "fasta":
            batches = parse_fasta(pieces, self.name, self.keep_gaps, self.folded)
            return map(_without_annotations, batches) if self.suffix == ".a3m" else batches
        text = join_pieces(pieces, self.name)
        if format == "macsim":
            from colinea.io.macsim import parse_macsim

            return self._clean(zip(*parse_macsim(text[start:], self.name), strict=True))
        if format in ("pdb", "mmcif"):
            return self._chains(text)
        from colinea.io.readers import read_contents

        entries, self.annotation, warnings = read_contents(format, text, start, self.name)
        if self.annotation and not self.keep_gaps:
            from colinea.io.dot_brackets import folded_rows

            self.folded = folded_rows([row for _, row in entries], self.annotation)
        if format == "pir" and self.annotation and not self.keep_gaps:
            warnings = [*warnings, "each chain break, '/', is dropped as a gap is"]
        for warning in warnings:
            warn_of_input(f"{self.name}: {warning}")
        return self._clean(entries)

    def _chains(self, text: str) -> Iterator[_Batch]:
        """A record for each protein chain, named after the file and, of several, the chain."""
        from colinea.io.structures import parse_chains

        chains, stem = parse_chains(text, self.name), unpacked(self.name).stem
        self.tracks = {BACKBONE: np.concatenate([chain.backbone for chain in chains])}
        self.declared_type = "protein"
        names = [f"{stem}_{chain.name}" for chain in chains] if len(chains) > 1 else [stem]
        yield names, [chain.residues for chain in chains]

    def _with_residues(self, batches: Iterator[_Batch]) -> Iterator[_Batch]:
        """Refuses a file that has names alone, which is more likely misread than meant."""
        has_names = has_residues = False
        for names, sequences in batches:
            has_names = has_names or bool(names)
            has_residues = has_residues or any(each.strip(GAPS) for each in sequences)
            yield names, sequences
        if has_names and not has_residues:
            raise InputError(f"{self.name}: has names, but no residues at all")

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
            size += len(sequences[-1]) + 1
            if size > _RESIDUES_PER_BATCH:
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
    """Reads the sequences of any source, without their gaps. Structures become tracks."""
    if isinstance(source, Alignment):
        if not source.annotation:
            return source.records
        from colinea.io.dot_brackets import folded_rows

        return _with_partners(source.records, folded_rows(source.rows, source.annotation))
    if files := listed_files(source):
        return load_files(files)
    batches = _Input(source, keep_gaps=False)
    names: list[str] = []
    residues: list[bytes] = []
    total = 0
    for more_names, more_residues in batches:
        names += more_names
        residues += more_residues
        total += sum(map(len, more_residues))
        check_totals(len(names), total, batches.name)
    records = Records(names, residues, batches.name, 0, batches.declared_type, batches.tracks)
    return _with_partners(records, batches.folded)


def _with_partners(records: Records, folded: "Mapping[int, Folded]") -> Records:
    if not folded:
        return records
    from colinea.io.dot_brackets import partner_tracks

    return replace(records, tracks=partner_tracks(folded, records.starts))


def load_files(paths: Iterable[PathLike]) -> Records:
    """Reads the sequences of one file after another."""
    first, *others = parts = list(map(load_records, paths))
    if not others:
        return first
    rest = others[0].source if len(others) == 1 else f"{len(others):,} more files"
    types = {part.declared_type for part in parts} - {None}
    return Records(
        [name for part in parts for name in part.names],
        [residues for part in parts for residues in part.residues],
        f"{first.source} and {rest}",
        declared_type=types.pop() if types else None,
        tracks=join_tracks([part.tracks for part in parts], [part.starts[-1] for part in parts]),
    )


def stream_records(source: Source) -> Iterator[Records]:
    """Reads as `load_records` does, a few megabytes at a time. FASTA is read only as needed."""
    if isinstance(source, Alignment) or listed_files(source):
        yield load_records(source)
        return
    batches, count = _Input(source, keep_gaps=False), 0
    for names, residues in batches:
        if names:
            yield Records(names, residues, batches.name, count, batches.declared_type)
        count += len(names)
    if not count:
        raise InputError(f"{batches.name}: no sequences")


def load_alignment(source: Source) -> Alignment:
    """Reads the gapped rows of any source, with their annotation. A3M is expanded."""
    if isinstance(source, Alignment):
        return source
    batches = _Input(source, keep_gaps=True)
    names: list[str] = []
    rows: list[bytes] = []
    size = 0
    for more_names, more_rows in batches:
        names += more_names
        rows += more_rows
        size += sum(map(len, more_rows))
        check_totals(len(names), 0, batches.name)
        require_room(size, batches.name)
    if batches.folded:
        from colinea.data.markup import Markup

        lines = {row: {"SS": each.structure} for row, each in batches.folded.items()}
        batches.annotation = Markup(residues=lines)
    from colinea.io.a2m import expand_a3m, is_a3m, with_match_columns

    if not batches.annotation and is_a3m(rows, batches.suffix == ".a3m"):
        alignment = expand_a3m(names, rows, batches.name)
    else:
        alignment = replace(
            Alignment.of_rows(names, rows, batches.name), annotation=batches.annotation
        )
        if batches.suffix == ".a2m":
            alignment = with_match_columns(alignment, rows)
    if is_biopython_alignment(source):
        from colinea.data.biopython_markup import markup_of

        alignment = replace(alignment, annotation=markup_of(source, alignment.layout))
    return replace(alignment, type=batches.declared_type)


def load_tree(source: Any) -> "Newick":
    """Reads a tree from a path, an open file, Newick text, Biopython or scikit-bio."""
    from colinea.io.newick import parse_newick

    if isinstance(source, str) and source.rstrip().endswith((";", ")")) and not lexists(source):
        return parse_newick(source, "the tree")
    if (pieces := _pieces_of(source)) is not None:
        return parse_newick(join_pieces(pieces, name_of(source)), name_of(source))
    text = format(source, "newick") if hasattr(source, "clade") else str(source)
    return parse_newick(text, "the tree")
