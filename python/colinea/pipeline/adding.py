"""What happens around adding to an alignment and merging two, and so keeps the contract."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.alphabets import PROTEIN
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
from colinea.methods.fast import Fast
from colinea.models.automaton import GapScales
from colinea.models.scoring import Scoring
from colinea.pipeline.align import align_by_default, warn_of_empty_records
from colinea.pipeline.duplicates import encode_all, select_distinct
from colinea.pipeline.estimates import with_confidence, with_tree
from colinea.pipeline.memory import runtime_that_fits
from colinea.pipeline.options import Options
from colinea.pipeline.strands import Oriented, odd_strands, orient

if TYPE_CHECKING:
    from colinea.pipeline.aligned_codons import Codons
    from colinea.pipeline.codons import Translation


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
    genetic_code: int | str | None = None  # with one, genes are added by their translation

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

    @cached_property
    def _codons(self) -> "Codons":
        from colinea.pipeline.aligned_codons import Codons, require_nucleotides

        assert self.genetic_code is not None
        require_nucleotides(replace(self.given, type=self.type))
        return Codons.of(self.given, self.genetic_code)

    @cached_property
    def _of_proteins(self) -> "Extender":
        return replace(self, given=self._codons.proteins, given_type="protein", genetic_code=None)

    @cached_property
    def _genes(self) -> Family:
        return self._codons.genes(self.given)

    def _translate(self, new: Records) -> "Translation":
        from colinea.pipeline.codons import translate

        assert self.genetic_code is not None
        return translate(new, self.genetic_code, self.runtime, self._genes)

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
        /,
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
        if self.genetic_code is not None:
            translation = self._codons.of(alignment, self.genetic_code).proteins
            alignment = replace(
                alignment, details={**alignment.details, "translation": translation}
            )
        return with_tree(with_confidence(alignment, self.runtime.threads))

    def add(self, new: Records) -> Alignment:
        """Adds sequences below the old rows, with new columns for their insertions."""
        (new, flipped, warnings, _), family = self._prepare(new)
        if self.genetic_code is None:
            added, moved = self._lay_out(family, new.source)
            rows = self.given.layout.moved(moved, added.width).followed_by(added)
            return self._result(new, rows, warnings, flipped)
        translation = self._translate(new)
        proteins = encode_all(translation.proteins, PROTEIN)
        added, moved = self._of_proteins._lay_out(proteins, new.source)
        sites, moved_again = translation.lay_out_sites(added)
        added, margin = translation.lay_out_bases(sites, partial(self._align_afresh, new.source))
        old = np.arange(self.given.width, dtype=np.int32)
        moved = margin + 3 * moved_again[moved][old // 3] + old % 3
        rows = self.given.layout.moved(moved, max(added.width, int(moved[-1]) + 1))
        warnings = (*self._codons.warn_of_broken_frames(), *warnings, *translation.warnings)
        return self._result(new, rows.followed_by(added), warnings, flipped, **translation.details)

    def _lay_out(self, family: Family, source: str) -> tuple[Layout, Columns]:
        """The new rows, and the new place of each old column."""
        selection, layout = select_distinct(family), self.given.layout
        distinct, placed = selection.family, np.empty(0, np.int32)
        runtime = self._runtime_with(distinct, source)
        if len(distinct):
            backbone = Backbone(self._family, layout, self._scoring, runtime)
            if self.fragments:
                placed = backbone.place(distinct, fragments=True)
            else:
                placed = backbone.place_together(distinct, partial(self._align_afresh, source))
        columns, moved, width = lay_out_insertions(distinct, placed, layout.width, runtime)
        return selection.restore(Layout(columns, distinct.starts, width)), moved

    def _align_afresh(self, source: str, family: Family) -> Layout:
        opening, extending = self.gap_scales
        scales = {"gap_open_scale": opening, "gap_extend_scale": extending}
        return align_by_default(family, self.runtime, source, effort=Adding.effort, **scales)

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
        return self._result(other.records, layout, warnings, (), [other])

    def place(self, batches: Iterable[Records]) -> Iterator[Alignment]:
        """Places each batch in the old columns. Its insertions go to details["deleted"].

        A row depends on its own sequence alone, and so not on how the input is cut into batches.
        """
        old = self if self.genetic_code is None else self._of_proteins
        backbone = Backbone(old._family, old.given.layout, old._scoring, self.runtime)
        for number, batch in enumerate(batches):
            (new, flipped, warnings, _), family = self._prepare(batch)
            details = {}
            if self.genetic_code is None:
                columns = backbone.place(family, self.fragments)
            else:
                translation = self._translate(new)
                columns = backbone.place(encode_all(translation.proteins, PROTEIN), self.fragments)
                columns = translation.place_bases(columns, self.given.width)
                about_old = [] if number else self._codons.warn_of_broken_frames()
                warnings = (*about_old, *warnings, *translation.warnings)
                details = translation.details
            is_kept = columns >= 0
            letters = np.frombuffer(b"".join(new.residues), np.uint8)
            starts = starts_of(count_in_stretches(is_kept, new.starts))
            yield Alignment(
                replace(new, residues=split_stretches(letters[is_kept].tobytes(), starts)),
                Layout(columns[is_kept], starts, self.given.width),
                self.type,
                warnings,
                details={"deleted": _insertions(new, columns), **details},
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
            (),
            **{
                key: [each for part in parts for each in part.details[key]]
                for key in parts[0].details
            },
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
