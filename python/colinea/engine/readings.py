"""How each gene of a family is read: where it starts and ends, and where its frame shifts.

A gene is first read alone, by its stops. Its nearest relatives then have a vote, which finds what
stops cannot show: shifts that cancel, shifts near an end, and the frame of a short piece.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.arrays import Codes, Indices, Mask, evenly_spaced
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.engine.codon_paths import WHOLE, CodonPath, align_to_codons
from colinea.engine.neighbours import quick_distances
from colinea.engine.pieces import align_pairs
from colinea.engine.quick_merges import letter_scoring
from colinea.evidence.frame_parameters import Frames
from colinea.evidence.frames import centred_codons, codon_odds, gene_finder
from colinea.evidence.genetic_codes import ANY_BASE, codon_letters, codon_numbers, codons_in_frame

_ATG = 17  # the start codon's number


class Shift(NamedTuple):
    """A codon of which one or two bases are left, perhaps beside three loose ones."""

    first: int  # base of the part
    places: int  # bit k is set if the codon has its base k
    loose: int  # -1 if the loose bases come before the part, 1 if after, and else 0
    codon: bytes  # the codes of the relative's bases

    @property
    def span(self) -> tuple[int, int]:
        """The first of its bases, and the one past the last."""
        end = self.first + self.places.bit_count()
        return self.first - 3 * (self.loose < 0), end + 3 * (self.loose > 0)


class Reading(NamedTuple):
    """Whole codons run from the start to the end, but for the shifts."""

    start: int
    end: int
    shifts: tuple[Shift, ...] = ()

    @property
    def changes(self) -> list[tuple[int, int]]:
        """Where each frameshift starts, and the bases that it inserts or, if negative, deletes."""
        changes: list[tuple[int, int]] = []
        reached = None
        for start, end in (shift.span for shift in self.shifts):
            # One deletion may leave parts of two codons.
            first, change = changes.pop() if start == reached else (start, 0)
            changes.append((first, change + end - start - 3))
            reached = end
        return changes

    def mended(self, bases: Codes) -> Codes:
        """The gene with its relative's codon in place of each shift."""
        parts, at = [], self.start
        for shift in self.shifts:
            parts += [bases[at : shift.span[0]], np.frombuffer(shift.codon, np.uint8)]
            at = shift.span[1]
        return np.concatenate([*parts, bases[at : self.end]])


@dataclass(frozen=True, eq=False)
class _Gene:
    bases: Codes
    codons: Codes  # the number of the one that starts at each base
    is_stop: Mask

    @classmethod
    def of(cls, bases: Codes, code: int | str) -> "_Gene":
        codons = codon_numbers(bases[:-2], bases[1:-1], bases[2:])
        return cls(bases, codons, np.frombuffer(codon_letters(code), np.uint8)[codons] == ord("*"))

    def find(self, is_wanted: Mask, first: int, last: int | None = None) -> Indices:
        """The wanted codons that start from `first` on, and before `last`, in its frame."""
        return first + 3 * np.flatnonzero(is_wanted[first:last:3])

    def whole_frame(self, frame: int) -> Reading:
        return Reading(frame, frame + (len(self.bases) - frame) // 3 * 3)

    def open_frame(self) -> Reading | None:
        """The first frame with no stop inside; or with one, between a start and a final stop."""
        for reading in map(self.whole_frame, range(3)):
            if not self.is_stop[reading.start : reading.end : 3][:-1].any():
                return reading
        is_complete = self.codons[0] == _ATG and self.is_stop[-1]
        return self.whole_frame(0) if is_complete and self.is_read_through else None

    @property
    def is_read_through(self) -> bool:
        """Whether it is whole codons with one stop inside."""
        return not len(self.bases) % 3 and self.is_stop[:-1:3].sum() == 1

    def longest_frame(self) -> Reading:
        """The longest stretch without a stop, from its first ATG if that comes early."""
        runs = []
        for frame in range(3):
            bounds = np.r_[frame, self.find(self.is_stop, frame) + 3, self.whole_frame(frame).end]
            longest = np.diff(bounds).argmax()
            runs.append(Reading(*bounds[longest : longest + 2].tolist()))
        start, end, _ = max(runs, key=lambda run: run.end - run.start)
        starts = self.find(self.codons == _ATG, start, (start + end) // 2)
        return Reading(int(starts[0]) if len(starts) else start, end)

    def along(self, path: CodonPath, relative: Codes) -> Reading:
        """Reads the gene as it is aligned, and on to a start and a stop."""
        first, last = path.firsts[path.places == WHOLE][[0, -1]].tolist()
        is_shift = (path.places != WHOLE) & (first < path.firsts) & (path.firsts < last)
        shifts = tuple(
            Shift(at, places, loose, relative[3 * codon : 3 * codon + 3].tobytes())
            for codon, at, places, loose in np.column_stack(path[1:])[is_shift].tolist()
        )
        stops = self.find(self.is_stop, last)
        end = int(stops[0]) + 3 if len(stops) else self.whole_frame(last % 3).end
        stops = self.find(self.is_stop, first % 3, first)
        start = int(stops[-1]) + 3 if len(stops) else first % 3
        # With no stop before it, only a relative's start shows that a gene's end is untranslated.
        if len(stops) or (self.codons[start] != _ATG and codons_in_frame(relative[:3])[0] == _ATG):
            latest = min(first + Frames.start_slack, shifts[0].span[0] - 2 if shifts else last)
            starts = self.find(self.codons == _ATG, start, latest)
            if len(starts):
                start = int(starts[np.abs(starts - first).argmin()])
        return Reading(start, end, shifts)


def _family_of(sequences: Sequence[Codes]) -> Family:
    return Family.of_codes(NUCLEOTIDE, [each.tobytes() for each in sequences])


def _nearest(family: Family, pool: Family, runtime: Runtime) -> list[list[int]]:
    """For each sequence, its nearest in the pool; one more than may vote, as it may be there."""
    both, each = pool.followed_by(family), min(Frames.voters + 1, len(pool))
    pivots, members = np.split(np.arange(len(both)), [len(pool)])
    edges = quick_distances(both, runtime).nearest_pivots(runtime.native, members, pivots, each)
    nearest: list[list[int]] = edges["column"].reshape(len(family), -1).tolist()
    return nearest


def _off_phase(own: Family, relatives: Family, runtime: Runtime) -> Mask:
    """Which genes match their relative out of phase, in a quick alignment. All are whole codons."""
    partners = align_pairs(own, relatives, letter_scoring(NUCLEOTIDE), runtime)
    is_off = (partners >= 0) & ((np.arange(len(partners)) - partners) % 3 != 0)
    is_same = (own.codes == relatives.codes[partners]) & (own.codes < ANY_BASE)
    sums = np.cumsum(np.where(is_off & is_same, 1, -Frames.off_phase_mismatch))
    sums -= 2 * Frames.least_off_phase * np.arange(len(own)).repeat(own.lengths)
    runs = np.maximum.reduceat(sums - np.minimum.accumulate(sums), own.starts[:-1])
    return runs >= Frames.least_off_phase


def _vote(
    gene: _Gene, relatives: Sequence[Codes], code: int | str, cost: int, runtime: Runtime
) -> list[Reading]:
    """The gene's reading along each relative that it is like, the likest first."""
    copies, hosts = _family_of([gene.bases] * len(relatives)), _family_of(relatives)
    partners = align_pairs(copies, hosts, letter_scoring(NUCLEOTIDE), runtime)
    guides = partners.reshape(len(relatives), -1) - hosts.starts[:-1, None]
    found = []
    for relative, guide in zip(relatives, guides, strict=True):
        path = align_to_codons(gene.bases, codons_in_frame(relative), code, cost, runtime, guide)
        if path.score >= Frames.least_score:
            found.append((-path.score, gene.along(path, relative)))
    return [reading for _, reading in sorted(found)]


def _median(readings: Sequence[Reading], alone: Reading) -> Reading:
    """By the number of changes, so that one shifted relative is outvoted."""
    changes = [len(each.changes) + ((each.start - alone.start) % 3 > 0) for each in readings]
    middle = sorted(changes)[(len(changes) - 1) // 2]
    return readings[changes.index(middle)]


def _spread(chosen: Indices) -> Indices:
    return chosen[evenly_spaced(len(chosen), Frames.most_candidates)]


def _long_enough(lengths: Indices) -> Mask:
    return lengths >= max(Frames.least_length * np.sort(lengths)[3 * len(lengths) // 4], 3)


def _find_voters(
    family: Family, is_open: Mask, pools: Sequence[Indices], genes: list[Codes], runtime: Runtime
) -> list[list[int]]:
    """Each gene's nearest `genes`: from the first pool if it has an open frame, or the second."""
    voters: list[list[int]] = [[] for _ in range(len(family))]
    for is_chosen, pool in zip([is_open, ~is_open], map(_spread, pools), strict=True):
        if len(pool) and len(chosen := np.flatnonzero(is_chosen)):
            nearest = _nearest(family.take(chosen), _family_of([genes[k] for k in pool]), runtime)
            for k, near in zip(chosen.tolist(), nearest, strict=True):
                voters[k] = [other for other in pool[near].tolist() if other != k][: Frames.voters]
    return voters


def _code_of_stops(family: Family, code: int | str, runtime: Runtime) -> int | str:
    """The given code, unless the family is plainly in another, whose genes its stops would cut."""
    finder = gene_finder(family, runtime)
    return finder.code if finder and finder.code != 1 and str(code) == "1" else code


def read_genes(
    family: Family, code: int | str, runtime: Runtime, known: Family | None = None
) -> list[Reading]:
    """Reads each sequence, of which none is empty.

    Its relatives are the others or, if given, the `known` genes, which are whole codons.
    """
    runtime, count = runtime.without_progress(), len(family)
    code = _code_of_stops(family, code, runtime) if known is None else code
    genes = [_Gene.of(family[k], code) for k in range(count)]
    frames = [gene.open_frame() for gene in genes]
    readings = [frame or gene.longest_frame() for frame, gene in zip(frames, genes, strict=True)]
    lengths = np.array([reading.end - reading.start for reading in readings])
    is_open, is_long = np.array([frame is not None for frame in frames]), _long_enough(lengths)
    mended = [reading.mended(family[k]) for k, reading in enumerate(readings)]

    # A gene that has an open frame is not doubted for one that has none.
    pools = [np.flatnonzero(is_long & is_open), np.flatnonzero(is_long)]
    if known is not None:
        mended += [known[k] for k in range(len(known))]
        pools = [count + np.flatnonzero(_long_enough(known.lengths))] * 2
    voters = _find_voters(family, is_open, pools, mended, runtime)

    # Two voters must see a shift, so the second nearest can clear a gene with a quick alignment.
    doubted = np.flatnonzero(~is_open).tolist()
    if screened := [k for k in range(count) if is_open[k] and lengths[k] and voters[k]]:
        seconds = _family_of([mended[voters[k][:2][-1]] for k in screened])
        is_off = _off_phase(_family_of([mended[k] for k in screened]), seconds, runtime)
        doubted += np.array(screened)[is_off].tolist()

    def turn(k: int) -> tuple[bool, bool, float]:
        """The less likely of two genes is mended first, and then agrees with the other."""
        if not is_open[k]:
            return True, False, lengths[k]
        odds = codon_odds(centred_codons(_family_of([mended[k]])), code)[1::3, 0]
        return (
            False,
            lengths[k] == family.lengths[k],
            round(float(np.log(odds, dtype=float).mean()), 4),
        )

    for k in sorted(doubted, key=turn):
        gene, alone, relatives = genes[k], readings[k], [mended[other] for other in voters[k]]
        is_whole = is_open[k] and lengths[k] == family.lengths[k]
        cost = Frames.shift_cost_if_whole if is_whole else Frames.shift_cost
        if relatives and (votes := _vote(gene, relatives, code, cost, runtime)):
            reading = _median(votes, alone) if is_open[k] or is_long[k] else votes[0]
            if not is_open[k] or reading.shifts or (reading.start - alone.start) % 3:
                readings[k], mended[k] = reading, reading.mended(gene.bases)
        elif not is_open[k] and gene.is_read_through:
            readings[k] = gene.whole_frame(0)
    return readings
