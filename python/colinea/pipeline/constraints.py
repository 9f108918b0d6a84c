"""The user's constraints: finding their rows in the records, and numbering what they tie."""

import heapq
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from colinea.data.alignment import Alignment
from colinea.data.alphabets import NUCLEOTIDE, Alphabet
from colinea.data.arrays import Columns, Doubles, Indices, Mask
from colinea.data.cells import cells_of
from colinea.data.errors import InputError
from colinea.data.forest import Forest
from colinea.data.layout import Layout
from colinea.data.records import Records, split_header
from colinea.data.residues import reverse_complement
from colinea.data.tracks import TIES
from colinea.pipeline.options import Constraint
from colinea.pipeline.strands import Oriented

_WITH_RANGE = re.compile(r"(.+)/(\d{1,9})-(\d{1,9})")  # as Stockholm and Jalview name a stretch


class _Place(NamedTuple):
    """Where a row of a constraint lies."""

    record: int
    start: int  # of the stretch, in the record as it was given
    is_reverse: bool  # whether the row is that stretch's reverse complement


class Constraints:
    """Some alignments, with each of their rows found in the records."""

    def __init__(self, given: Sequence[Constraint], records: Records, alphabet: Alphabet) -> None:
        self._given, self.records, self._alphabet = given, records, alphabet
        self.source = " and ".join(dict.fromkeys(each.alignment.records.source for each in given))
        self._named: defaultdict[str, list[int]] = defaultdict(list)
        for index, name in enumerate(records.names):
            for key in {name, split_header(name)[0]}:
                self._named[key].append(index)
        self._places = [
            [_Place(record, 0, False) for record in each.records]
            if each.records is not None
            else self._locate(each.alignment.records)
            for each in given
        ]

    def _locate(self, rows: Records) -> list[_Place]:
        places: list[_Place] = []
        taken: set[_Place] = set()
        for row, name in enumerate(rows.names):
            word, start = split_header(name)[0], None
            candidates = self._named.get(name) or self._named.get(word)
            if not candidates and (parts := _WITH_RANGE.fullmatch(word)):
                candidates, start = self._named.get(parts[1]), min(map(int, parts.groups()[1:])) - 1
            if not candidates:
                raise InputError(f"{rows.describe(row)}: is not in {self.records.source}")
            found = [p for k in candidates for p in self._search(k, rows.residues[row], start)]
            if not found:
                raise InputError(
                    f"{rows.describe(row)}: its residues are no stretch of the record of that name "
                    f"in {self.records.source}"
                )
            # Of several records with one name, each row takes the next that it is the whole of.
            length = len(rows.residues[row])
            if whole := [p for p in found if len(self.records.residues[p.record]) == length]:
                found = [next((p for p in whole if p not in taken), whole[0])]
            if len(found) > 1 and length:
                raise InputError(
                    f"{rows.describe(row)}: fits at several places in {self.records.source}; "
                    f"say which by a name such as {word}/{found[0].start + 1}-"
                    f"{found[0].start + length}"
                )
            places.append(found[0])
            taken.add(found[0])
        return places

    def _search(self, record: int, stretch: bytes, start: int | None) -> list[_Place]:
        """The stretch at `start` if it is there, or else its first two places, on either strand."""
        encode = self._alphabet.encode
        whole, strands = encode(self.records.residues[record]), [encode(stretch)]
        if self._alphabet is NUCLEOTIDE:
            strands.append(encode(reverse_complement(stretch, False)))
        for is_reverse, codes in enumerate(strands):
            if start is not None and start >= 0 and whole.startswith(codes, start):
                return [_Place(record, start, bool(is_reverse))]
        for is_reverse, codes in enumerate(strands):
            if (first := whole.find(codes)) >= 0:
                found = first, whole.find(codes, first + 1)
                return [_Place(record, at, bool(is_reverse)) for at in found if at >= 0]
        return []

    def agreeing_strands(self, flipped: Sequence[int], may_flip: bool) -> list[int]:
        """Amends a list of records to flip, so that each constraint's rows all run one way."""
        flips, settled = set(flipped), set() if may_flip else set(range(len(self.records)))
        for (alignment, _), places in zip(self._given, self._places, strict=True):
            places = [p for p, n in zip(places, alignment.records.lengths, strict=True) if n]
            voters = [p for p in places if p.record in settled] or places
            is_backward = 2 * sum(p.is_reverse != (p.record in flips) for p in voters) > len(voters)
            for record, _, is_reverse in places:
                if (is_reverse != (record in flips)) != is_backward:
                    if record in settled:
                        raise InputError(
                            f"{self.records.describe(record)}: the constraints in {self.source} "
                            "have it on the other strand, and it cannot be flipped"
                        )
                    flips ^= {record}
                settled.add(record)
        return sorted(flips)

    def tied_residues(self, oriented: Oriented) -> tuple[Indices, Indices]:
        """The upper-case residues, where orienting left them, and a label for their columns."""
        new_places = np.argsort(oriented.old_places(), kind="stable")
        residues, labels, first_label = [], [], 0
        for (alignment, indices), places in zip(self._given, self._places, strict=True):
            rows, columns = alignment.records, alignment.layout.columns.astype(np.int64)
            records, starts, is_reverse = np.array(places).repeat(rows.lengths, axis=0).T
            along = np.arange(len(columns)) - rows.starts[:-1].repeat(rows.lengths)
            along = np.where(is_reverse, rows.lengths.repeat(rows.lengths) - 1 - along, along)
            own = new_places[self.records.starts[records] + starts + along]
            if np.count_nonzero(np.diff(own) == -1) > np.count_nonzero(np.diff(own) == 1):
                columns = alignment.width - 1 - columns  # it is of the other strand
            is_tied = _is_upper(alignment)
            if indices is None and np.bincount(columns[is_tied], minlength=1).max() < 2:
                raise InputError(f"{rows.source}: no two upper-case residues share a column")
            residues.append(own[is_tied])
            labels.append(first_label + columns[is_tied])
            first_label += alignment.width
        return np.concatenate(residues), np.concatenate(labels)

    def ties(self, records: Records, residues: Indices, labels: Indices) -> dict[str, Columns]:
        """The track of ties for these records, or for their translations."""
        return {TIES: _number_ties(records, residues, labels, self.source)}

    def require_kept_by_codons(self, layout: Layout, bases: Indices, labels: Indices) -> None:
        """Refuses an alignment of codons in which tied bases stand apart."""
        column_of = np.empty(labels.max(initial=0) + 1, np.int32)
        column_of[labels] = layout.columns[bases]
        if len(broken := labels[column_of[labels] != layout.columns[bases]]):
            rows = np.searchsorted(layout.starts, bases[labels == broken[0]], "right") - 1
            raise InputError(
                f"{self.records.describe(*rows.tolist())}: --codon cannot keep their constraints "
                f"in {self.source}, which split codons or lie outside them"
            )


def _is_upper(alignment: Alignment) -> Mask:
    """Some programs write everything in lower case, and then everything counts."""
    is_upper = np.frombuffer(b"".join(alignment.records.residues), np.uint8) < ord("a")
    return is_upper if is_upper.any() else ~is_upper


def _number_ties(records: Records, residues: Indices, labels: Indices, source: str) -> Columns:
    """The track of ties. Labels that share a residue are one tie, and a conflict is refused."""
    ties = np.zeros(records.starts[-1], np.int32)
    if not len(residues):
        return ties
    order = np.argsort(residues, kind="stable")
    residues, labels = residues[order], labels[order]
    repeats = np.flatnonzero(np.diff(residues) == 0)
    edges = cells_of(labels[repeats], labels[repeats + 1])
    joined = Forest.by_single_linkage(int(labels.max()) + 1, edges)[0].labels
    residues, labels = np.delete(residues, repeats), joined[np.delete(labels, repeats)]
    rows = np.searchsorted(records.starts, residues, "right") - 1
    if (np.diff(labels)[np.diff(rows) == 0] <= 0).any():
        # The alignments give no one order. A residue that is alone then need not have any.
        is_shared = np.bincount(labels)[labels] > 1
        residues, labels, rows = residues[is_shared], labels[is_shared], rows[is_shared]
        along = (residues - records.starts[rows]) / records.lengths[rows]
        ranks = _sort_topologically(labels, rows, along)[labels]
        if (ranks < 0).any():
            named = records.describe(*np.unique(rows[_on_cycles(labels, rows, along)]).tolist())
            raise InputError(f"{named}: no alignment can keep all their constraints in {source}")
        labels = ranks
    ties[residues] = labels + 1
    return ties


def _sort_topologically(labels: Indices, rows: Indices, along: Doubles) -> Indices:
    """Each label's rank in an order that every row keeps (Kahn); -1 on or after a cycle.

    Of those that may come next, it takes the one that is least far along its rows.
    """
    count = int(labels.max(initial=0)) + 1
    sizes = np.bincount(labels, minlength=count).clip(1)
    priorities = (np.bincount(labels, along, count) / sizes).tolist()
    steps = np.unique((labels[:-1] * count + labels[1:])[np.diff(rows) == 0])
    waiting = np.bincount(steps % count, minlength=count).tolist()
    following: list[list[int]] = [[] for _ in range(count)]
    for step in steps.tolist():
        following[step // count].append(step % count)
    ready = sorted((priorities[k], k) for k in range(count) if not waiting[k])
    ranks, done = np.full(count, -1), 0
    while ready:
        _, label = heapq.heappop(ready)
        ranks[label], done = done, done + 1
        for later in following[label]:
            waiting[later] -= 1
            if not waiting[later]:
                heapq.heappush(ready, (priorities[later], later))
    return ranks


def _on_cycles(labels: Indices, rows: Indices, along: Doubles) -> Mask:
    """Which residues' labels can be sorted from neither end."""
    forward = _sort_topologically(labels, rows, along)
    backward = _sort_topologically(labels[::-1], rows[::-1], along[::-1])
    return np.asarray(((forward < 0) & (backward < 0))[labels])
