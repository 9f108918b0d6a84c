"""What happens around adding to an alignment and merging two, and so keeps the contract."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Columns, starts_of
from colinea.data.caching import cached_property
from colinea.data.errors import InputError
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.markup import carry_annotation
from colinea.data.records import Records, describe_record
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import SequenceType, alphabet_of, detect_type, require_type
from colinea.data.stretches import count_in_stretches, split_stretches
from colinea.engine.insertions import lay_out_insertions
from colinea.engine.parameters import Adding
from colinea.engine.placement import Backbone
from colinea.engine.quick_merges import scaled_scoring
from colinea.io.tables import Insertion
from colinea.methods.auto import Auto
from colinea.methods.fast import Fast
from colinea.models.automaton import GapScales
from colinea.models.scoring import Scoring
from colinea.pipeline.align import align_family, warn_of_empty_records
from colinea.pipeline.duplicates import encode_all, select_distinct
from colinea.pipeline.estimates import with_confidence, with_tree
from colinea.pipeline.memory import runtime_that_fits
from colinea.pipeline.options import Options
from colinea.pipeline.strands import Oriented, odd_strands, orient


@dataclass(frozen=True)
class Extender:
    """Adds to one alignment. Its columns stay as they are, and its type is that of the result."""

    given: Alignment
    given_type: SequenceType | None
    runtime: Runtime
    fragments: bool = False
    adjust_direction: bool = False
    gap_scales: GapScales = GapScales()
    keep_direction: bool = False

    def __post_init__(self) -> None:
        if not len(self.given.layout.columns):
            raise InputError(f"{self.given.records.source}: has no residues to align with")

    @cached_property
    def type(self) -> SequenceType:
        """The type that was given, or else the alignment's."""
        return self.given_type or self.given.type or detect_type(self.given.records)

    @cached_property
    def _family(self) -> Family:
        return encode_all(self.given.records, alphabet_of(self.type))

    @cached_property
    def _scoring(self) -> Scoring:
        return scaled_scoring(self._family.alphabet, self.gap_scales)

    def _check_type(self, new: Records) -> None:
        if not self.given_type:
            require_type(new, self.type)

    def _prepare(self, new: Records) -> tuple[Oriented, Family]:
        """Checks and orients the records to add, and encodes them."""
        self._check_type(new)
        options = Options(
            adjust_direction=self.adjust_direction, keep_direction=self.keep_direction
        )
        oriented = orient(new, self.type, options, self.runtime, self._family)
        warnings = (*warn_of_empty_records(new), *oriented.warnings)
        family = encode_all(oriented.records, self._family.alphabet)
        return oriented._replace(warnings=warnings), family

    def _runtime_with(self, new: Family, source: str) -> Runtime:
        """Refuses what cannot fit. Placing takes the memory that quick merges of all would."""
        return runtime_that_fits(Fast(), self._family.followed_by(new), self.runtime, source)

    def _result(
        self,
        new: Records,
        layout: Layout,
        warnings: Iterable[str],
        flipped: Iterable[int] = (),
        merged: Sequence[Alignment] = (),
        **details: object,
    ) -> Alignment:
        alignment = Alignment(
            self.given.records.followed_by(new),
            layout,
            self.type,
            tuple(warnings),
            details={"old_rows": len(self.given), **details},
            flipped=tuple(len(self.given) + index for index in flipped),
            annotation=carry_annotation([self.given, *merged], layout),
        )
        return with_tree(with_confidence(alignment, self.runtime.threads))

    def add(self, new: Records) -> Alignment:
        """Adds sequences below the old rows, with new columns for their insertions."""
        (new, flipped, warnings, _), family = self._prepare(new)
        selection, layout = select_distinct(family), self.given.layout
        distinct, placed = selection.family, np.empty(0, np.int32)
        runtime = self._runtime_with(distinct, new.source)
        if len(distinct):
            backbone = Backbone(self._family, layout, self._scoring, runtime)
            if self.fragments:
                placed = backbone.place(distinct, fragments=True)
            else:
                placed = backbone.place_together(distinct, partial(self._align_afresh, new.source))
        columns, moved, width = lay_out_insertions(distinct, placed, layout.width, runtime)
        added = selection.restore(Layout(columns, distinct.starts, width))
        return self._result(new, layout.moved(moved, width).followed_by(added), warnings, flipped)

    def _align_afresh(self, source: str, family: Family) -> Layout:
        opening, extending = self.gap_scales
        method = Auto(effort=Adding.effort, gap_open_scale=opening, gap_extend_scale=extending)
        selection, result = align_family(family, method, self.runtime, source)
        return selection.restore(result.layout)

    def merge(self, other: Alignment) -> Alignment:
        """Aligns another alignment with this one. The columns of each stay intact."""
        self._check_type(other.records)
        family = encode_all(other.records, self._family.alphabet)
        runtime = self._runtime_with(family, other.records.source)
        backbone = Backbone(self._family, self.given.layout, self._scoring, runtime)
        layout = backbone.merge_with(Backbone(family, other.layout, self._scoring, runtime))
        warnings = []
        is_nucleotide = self.type != "protein"
        odd = odd_strands(other.records, False, runtime, self._family) if is_nucleotide else []
        if 2 * len(odd) > len(other):
            first = self.given.records.source
            warnings.append(f"{other.records.source}: looks like the reverse complement of {first}")
        return self._result(other.records, layout, warnings, merged=[other])

    def place(self, batches: Iterable[Records]) -> Iterator[Alignment]:
        """Places each batch in the old columns. Its insertions go to details["deleted"].

        A row depends on its own sequence alone, and so not on how the input is cut into batches.
        """
        backbone = Backbone(self._family, self.given.layout, self._scoring, self.runtime)
        for batch in batches:
            (new, flipped, warnings, _), family = self._prepare(batch)
            columns = backbone.place(family, self.fragments)
            is_kept = columns >= 0
            letters = np.frombuffer(b"".join(new.residues), np.uint8)
            starts = starts_of(count_in_stretches(is_kept, new.starts))
            yield Alignment(
                replace(new, residues=split_stretches(letters[is_kept].tobytes(), starts)),
                Layout(columns[is_kept], starts, self.given.width),
                self.type,
                warnings,
                details={"deleted": _insertions(new, columns)},
                flipped=flipped,
            )

    def gather(self, parts: Sequence[Alignment]) -> Alignment:
        """Joins the old rows and those of all the parts that `place` gave."""
        names = [name for part in parts for name in part.records.names]
        residues = [each for part in parts for each in part.records.residues]
        new, width = Records(names, residues, parts[0].records.source), self.given.width
        columns = np.concatenate([part.layout.columns for part in (self.given, *parts)])
        starts = starts_of(np.append(self.given.records.lengths, new.lengths))
        return self._result(
            new,
            Layout(columns, starts, width),
            (warning for part in parts for warning in part.warnings),
            (part.records.preceding + row for part in parts for row in part.flipped),
            deleted=[insertion for part in parts for insertion in part.details["deleted"]],
        )


def _insertions(records: Records, columns: Columns) -> list[Insertion]:
    """Each run of residues that has no column."""
    places = np.flatnonzero(columns < 0)
    rows = np.searchsorted(records.starts, places, "right") - 1
    positions = places - records.starts[rows]
    opens = np.flatnonzero((np.diff(places, prepend=-2) > 1) | (positions == 0))
    lengths = np.diff(opens, append=len(places))
    previous = np.where(positions[opens] > 0, columns[places[opens] - 1] + 1, 0)
    runs = np.column_stack([rows[opens], positions[opens], lengths, previous]).tolist()
    return [
        Insertion(
            records.preceding + row + 1,
            records.names[row],
            position + 1,
            column,
            records.residues[row][position : position + length].decode(),
        )
        for row, position, length, column in runs
    ]


def describe_deletions(deleted: Sequence[Insertion], source: str) -> list[str]:
    """Words a warning for each deleted insertion."""
    return [
        f"{source}: {describe_record(each.record - 1, each.name)}: deleted {each.residues} "
        f"({len(each.residues)} from position {each.position}), inserted after column {each.column}"
        for each in deleted
    ]
