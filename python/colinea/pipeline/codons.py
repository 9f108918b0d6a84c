"""Coding DNA as the protein that it spells, and the protein's alignment as one of codons."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from colinea import _core
from colinea.data.alignment import Alignment
from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.arrays import Codes, Columns, Floats, Indices, Mask, starts_of
from colinea.data.family import Family, positions_between
from colinea.data.layout import Layout
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.data.stretches import count_in_stretches, split_stretches
from colinea.engine.readings import Reading, read_genes
from colinea.evidence.genetic_codes import genetic_code
from colinea.pipeline.duplicates import encode_all, select_distinct

# The kinds of site. A part is what a frameshift left of a codon. Loose bases were inserted, and
# spare ones are a ragged start or end; these three have no residue in the protein that is aligned.
_CODON, _PART, _LOOSE, _SPARE_START, _SPARE_END = range(5)
_UNKNOWN = ord("X")


class _Sites(NamedTuple):
    """A gene cut into sites, each of which gets three columns."""

    kinds: Codes
    letters: Codes
    slots: Indices  # for each translated base: three times its site, and its place in that
    untranslated: tuple[int, int]  # bases before the sites, and after


def _cut(bases: Codes, reading: Reading, table: Codes) -> _Sites:
    kinds: list[int] = []
    codons, slots = [bases[:0]], [np.empty(0, np.int64)]

    def add(kind: int, spelled: Codes, places: Indices) -> None:
        slots.append(3 * len(kinds) + places)
        kinds.extend([kind] * (len(spelled) // 3))
        codons.append(spelled)

    unknown = np.full(3, len(NUCLEOTIDE.letters) - 1, np.uint8)
    at, before, after = reading.start, reading.start, len(bases) - reading.end
    if 0 < before < 3:
        add(_SPARE_START, unknown, np.arange(3 - before, 3))
    for shift in reading.shifts:
        add(_CODON, bases[at : shift.span[0]], np.arange(shift.span[0] - at))
        if shift.loose < 0:
            add(_LOOSE, unknown, np.arange(3))
        places = np.flatnonzero(shift.places >> np.arange(3) & 1)
        add(_PART, np.frombuffer(shift.codon, np.uint8), places)
        if shift.loose > 0:
            add(_LOOSE, unknown, np.arange(3))
        at = shift.span[1]
    add(_CODON, bases[at : reading.end], np.arange(reading.end - at))
    if 0 < after < 3:
        add(_SPARE_END if kinds else _PART, unknown, np.arange(after))
    letters = table[tuple(np.concatenate(codons).reshape(-1, 3).T)]
    ends = before * (before >= 3), after * (after >= 3)
    return _Sites(np.array(kinds, np.uint8), letters, np.concatenate(slots), ends)


@dataclass(frozen=True, eq=False)
class Translation:
    """The sites of some genes, end to end."""

    records: Records
    family: Family
    readings: list[Reading]
    kinds: Codes
    letters: Codes  # a part has its relative's amino acid
    starts: Indices  # of each row's sites
    slots: Indices
    untranslated: Indices  # a row for each gene

    @property
    def _is_aligned(self) -> Mask:
        return self.kinds <= _PART

    @property
    def proteins(self) -> Records:
        """What is aligned in the genes' place."""
        starts = starts_of(count_in_stretches(self._is_aligned, self.starts))
        residues = split_stretches(self.letters[self._is_aligned].tobytes(), starts)
        return replace(self.records, residues=residues, tracks={})

    @property
    def _translated(self) -> Indices:
        before, after = self.untranslated.T
        return positions_between(self.family.starts[:-1] + before, self.family.starts[1:] - after)

    def residues_of(self, bases: Indices) -> Indices:
        """For each of these bases, its residue among the proteins', or -1."""
        numbers = np.where(self._is_aligned, np.cumsum(self._is_aligned) - 1, -1)
        residues = np.full(len(self.family.codes), -1)
        residues[self._translated] = numbers[self.slots // 3]
        return residues.take(bases)

    @property
    def details(self) -> dict[str, list[dict[str, Any]]]:
        """The frameshifts and the untranslated ends. Records and positions count from 1."""

        def about(row: int, **facts: int) -> dict[str, Any]:
            number = self.records.preceding + row + 1
            return {"record": number, "name": self.records.names[row], **facts}

        return {
            "frameshifts": [
                about(row, position=start + 1, change=change)
                for row, reading in enumerate(self.readings)
                for start, change in reading.changes
            ],
            "untranslated": [
                about(row, before=before, after=after)
                for row, (before, after) in enumerate(self.untranslated.tolist())
                if before or after
            ],
        }

    @property
    def warnings(self) -> list[str]:
        """A warning for each frameshifted record, and one for each other fault."""
        describe = self.records.describe
        warnings = [
            f"{describe(row)}: looks frameshifted at "
            + ", ".join(f"base {start + 1} ({change:+})" for start, change in reading.changes)
            + "; every base is kept"
            for row, reading in enumerate(self.readings)
            if reading.shifts
        ]
        is_stop = (self.letters == ord("*")) & (self.kinds == _CODON)
        is_stop[:-1] &= self.kinds[1:] != _SPARE_END
        is_stop[self.starts[1:][np.diff(self.starts) > 0] - 1] = False
        is_mrna = self.untranslated.any(axis=1)
        is_ragged = count_in_stretches(self.kinds >= _SPARE_START, self.starts) > 0
        faults = {
            "has a stop inside; it may be a pseudogene, or need another --genetic-code": (
                count_in_stretches(is_stop, self.starts) > 0
            ),
            "has untranslated ends, which stand outside the codons; if it should have none, it "
            "may be frameshifted or need another --genetic-code": is_mrna,
            "is not whole codons, so it has a ragged end; every base is kept": is_ragged & ~is_mrna,
        }
        return warnings + [
            f"{describe(*np.flatnonzero(has_fault).tolist())}: {fault}"
            for fault, has_fault in faults.items()
            if has_fault.any()
        ]

    def _place_sites(self, columns: Columns, width: int) -> Columns:
        """From the columns of the proteins, those of all sites. Spare ones may lie just outside."""
        placed = np.full(len(self.kinds), -1, np.int32)
        placed[self._is_aligned] = columns
        for kind, side in (_SPARE_START, 1), (_SPARE_END, -1):
            spare = np.flatnonzero(self.kinds == kind)
            beside = placed[spare + side]
            placed[spare] = np.where((beside >= 0) & (beside - side < width), beside - side, -1)
        return placed

    def place_bases(self, columns: Columns, width: int) -> Columns:
        """From the columns of the proteins, each base's within `width`; -1 where it has none."""
        sites = self._place_sites(columns, -(-width // 3))[self.slots // 3]
        bases = 3 * sites + self.slots % 3
        placed = np.full(len(self.family.codes), -1, np.int32)
        placed[self._translated] = np.where((sites >= 0) & (bases < width), bases, -1)
        return placed

    def lay_out_sites(self, proteins: Layout) -> tuple[Layout, Columns]:
        """Makes room for the sites that were not aligned. Also gives each old column's place."""
        placed = self._place_sites(proteins.columns, proteins.width)
        columns, moved, width = _core.pack_insertions(placed, self.starts, proteins.width)
        return Layout(columns, self.starts, width), moved

    def lay_out_bases(self, sites: Layout, align: Callable[[Family], Layout]) -> tuple[Layout, int]:
        """Spreads sites into codons, between the untranslated ends as `align` aligns them.

        Also gives the column where the codons start, which is a multiple of three.
        """
        family, rows = self.family, np.arange(len(self.family))
        before, after = self.untranslated.T
        columns, margin = np.empty(len(family.codes), np.int32), 0
        if before.any():
            ends = align(family.stretches(rows, 0 * before, before))
            margin = -(-ends.width // 3) * 3
            firsts = family.starts[:-1]
            columns[positions_between(firsts, firsts + before)] = ends.columns + margin - ends.width
        columns[self._translated] = margin + 3 * sites.columns[self.slots // 3] + self.slots % 3
        if after.any():
            ends = align(family.stretches(rows, family.lengths - after, family.lengths))
            lasts = family.starts[1:]
            columns[positions_between(lasts - after, lasts)] = (
                ends.columns + margin + 3 * sites.width
            )
        return Layout(columns, family.starts, int(columns.max(initial=-1)) + 1), margin

    def spread(self, proteins: Alignment, align: Callable[[Family], Layout]) -> Alignment:
        """From an alignment of the proteins, that of the genes, with no type and no tree."""
        sites, _ = self.lay_out_sites(proteins.layout)
        layout, margin = self.lay_out_bases(sites, align)
        shown = np.where(self.kinds == _CODON, self.letters, _UNKNOWN).astype(np.uint8)
        translation = replace(
            proteins,
            records=replace(self.records, residues=split_stretches(shown.tobytes(), self.starts)),
            layout=sites,
            alternatives=(),
            find_confidence=partial(self._confidence_of_sites, proteins),
        )
        details = {"translation": translation, "first_codon_column": margin + 1, **self.details}
        return Alignment(
            self.records,
            layout,
            warnings=(*self.warnings, *proteins.warnings),
            details={**proteins.details, **details},
            find_confidence=partial(self._confidence_of_bases, translation),
        )

    def _confidence_of_sites(self, proteins: Alignment) -> Floats:
        """A site that was not aligned is as sure as the one that it follows or, if first, leads."""
        residues: Indices = np.cumsum(self._is_aligned) - 1 + (self.kinds == _SPARE_START)
        return proteins.require_confidence().take(residues)

    def _confidence_of_bases(self, translation: Alignment) -> Floats:
        confidence = np.full(len(self.family.codes), np.nan, np.float32)
        confidence[self._translated] = translation.require_confidence()[self.slots // 3]
        return confidence


def translate(
    records: Records, code: int | str, runtime: Runtime, known: Family | None = None
) -> Translation:
    """Reads each gene against its relatives: the others, or else the `known` genes."""
    family, table = encode_all(records, NUCLEOTIDE), genetic_code(code)
    distinct, origins = select_distinct(family)
    readings = read_genes(distinct, code, runtime, known) if len(distinct) else []
    cuts = [_cut(distinct[k], reading, table) for k, reading in enumerate(readings)]
    readings.append(Reading(0, 0))  # of an empty record
    cuts.append(_cut(family.codes[:0], readings[-1], table))
    kinds, letters, slots, untranslated = zip(*(cuts[k] for k in origins), strict=True)
    starts = starts_of([len(each) for each in kinds])
    return Translation(
        records,
        family,
        [readings[k] for k in origins],
        np.concatenate(kinds),
        np.concatenate(letters),
        starts,
        np.concatenate([own + 3 * start for own, start in zip(slots, starts, strict=False)]),
        np.array(untranslated),
    )
