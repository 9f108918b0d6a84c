"""What happens around adding to an alignment and merging two, and so keeps the contract."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.arrays import Columns, starts_of
from colinea.data.errors import InputError
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.records import Records, describe_record
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import SequenceType, alphabet_of, detect_type, require_type
from colinea.data.stretches import count_in_stretches, split_stretches
from colinea.io.tables import Insertion
from colinea.methods.adding import Backbone, add_sequences, merge_alignments
from colinea.methods.directions import settle_directions
from colinea.methods.estimates import with_confidence, with_tree
from colinea.methods.pipeline import warn_of_empty_records
from colinea.stages.distinct import encode_all
from colinea.stages.strands import StrandReference


@dataclass(frozen=True)
class Extender:
    """Adds to one alignment. Its columns stay as they are, and its type is that of the result."""

    given: Alignment
    given_type: SequenceType | None
    runtime: Runtime
    fragments: bool = False
    adjust_direction: bool = False

    def __post_init__(self) -> None:
        if not len(self.given.layout.columns):
            raise InputError(f"{self.given.records.source}: has no residues to align with")

    @cached_property
    def type(self) -> SequenceType:
        return self.given_type or self.given.type or detect_type(self.given.records)

    @cached_property
    def _family(self) -> Family:
        return encode_all(self.given.records, alphabet_of(self.type))

    @cached_property
    def _strands(self) -> StrandReference:
        return StrandReference(self._family)

    def _check_type(self, new: Records) -> None:
        if not self.given_type:
            require_type(new, self.type)

    def _prepare(self, new: Records) -> tuple[Records, Family, list[int], list[str]]:
        """The records to add, encoded too; which were flipped; and warnings."""
        self._check_type(new)
        family, warnings = encode_all(new, self._family.alphabet), warn_of_empty_records(new)
        if self.type == "protein":
            return new, family, [], warnings
        is_reversed = self._strands.reversed_strands(family, self.runtime, self.adjust_direction)
        odd = np.flatnonzero(is_reversed).tolist()
        new, flipped, notes = settle_directions(new, odd, self.type, self.adjust_direction)
        return (
            new,
            encode_all(new, family.alphabet) if flipped else family,
            flipped,
            warnings + notes,
        )

    def _result(
        self,
        new: Records,
        layout: Layout,
        warnings: Iterable[str],
        flipped: Iterable[int] = (),
        **details: object,
    ) -> Alignment:
        alignment = Alignment(
            self.given.records.followed_by(new),
            layout,
            self.type,
            tuple(warnings),
            details={"old_rows": len(self.given), **details},
            flipped=tuple(len(self.given) + index for index in flipped),
        )
        return with_tree(with_confidence(alignment, self.runtime.threads))

    def add(self, new: Records) -> Alignment:
        """The old rows and then the new, with new columns for insertions."""
        new, family, flipped, warnings = self._prepare(new)
        layout = self.given.layout
        if len(family.codes):
            layout = add_sequences(self._family, layout, family, self.fragments, self.runtime)
        else:
            layout = replace(layout, starts=np.pad(layout.starts, (0, len(new)), "edge"))
        return self._result(new, layout, warnings, flipped)

    def merge(self, other: Alignment) -> Alignment:
        """The rows of both. Columns of each stay whole, and in their order."""
        self._check_type(other.records)
        family = encode_all(other.records, self._family.alphabet)
        layout = merge_alignments(
            self._family, self.given.layout, family, other.layout, self.runtime
        )
        warnings = []
        if self.type != "protein" and (
            self._strands.reversed_strands(family, self.runtime, thorough=False).mean() > 0.5
        ):
            first = self.given.records.source
            warnings.append(f"{other.records.source}: looks like the reverse complement of {first}")
        return self._result(other.records, layout, warnings)

    def place(self, batches: Iterable[Records]) -> Iterator[Alignment]:
        """Each batch in the old columns, without its insertions, which are in details["deleted"].

        A row depends on its own sequence alone, and so not on how the input is cut into batches.
        """
        backbone = Backbone(self._family, self.given.layout, self.runtime)
        for batch in batches:
            new, family, flipped, warnings = self._prepare(batch)
            columns = backbone.place(family, self.fragments)
            is_kept = columns >= 0
            letters = np.frombuffer(b"".join(new.residues), np.uint8)
            starts = starts_of(count_in_stretches(is_kept, new.starts))
            yield Alignment(
                replace(new, residues=split_stretches(letters[is_kept].tobytes(), starts)),
                Layout(columns[is_kept], starts, self.given.width),
                self.type,
                tuple(warnings),
                details={"deleted": _insertions(new, columns)},
                flipped=tuple(flipped),
            )

    def gather(self, parts: Sequence[Alignment]) -> Alignment:
        """The old rows and then those of all the parts that `place` gave."""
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
    """A line for each insertion."""
    return [
        f"{source}: {describe_record(each.record - 1, each.name)}: deleted {each.residues} "
        f"({len(each.residues)} from position {each.position}), inserted after column {each.column}"
        for each in deleted
    ]
