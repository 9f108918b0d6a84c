"""Finding nucleotide sequences that were given as the opposite strand.

A sample of each sequence's k-mers votes, by being among those of sequences already oriented. Where
that is unclear, local alignments of both strands decide.
"""

import math

import numpy as np

from colinea import _core
from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.arrays import Codes, Indices, Mask
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.engine.homology import cross_significance
from colinea.engine.parameters import Homology, Strands

_COMPLEMENTS = np.frombuffer(NUCLEOTIDE.encode(b"TGCAYRSWMKVHDBN"), np.uint8)


class _Oriented:
    """Sequences of known orientation, and their k-mers."""

    def __init__(self, bases: int, runtime: Runtime, thorough: bool) -> None:
        wanted = math.ceil(math.log(4 * max(1, bases) / Strands.fullest, 4))
        size = min(max(wanted, Strands.shortest_kmer), Strands.longest_kmer)
        self._kmers = _core.KnownKmers(size, int(Strands.fullest * 4**size))
        self._sequences: list[bytes] = []
        self._runtime, self._thorough = runtime.without_progress(), thorough

    def add(self, codes: Codes, is_reversed: bool = False) -> None:
        forward = _COMPLEMENTS[codes[::-1]] if is_reversed else codes
        self._sequences.append(forward.tobytes())
        self._kmers.learn(forward)

    def vote(self, family: Family, chosen: Indices, samples: int) -> tuple[Mask, Mask, Indices]:
        """Which of the chosen are clearly reversed, which are clear either way, and their votes."""
        votes = self._kmers.vote(self._runtime.native, family.codes, family.starts, chosen, samples)
        is_forward, is_reversed = votes > Strands.lead_factor * votes[::-1] + Strands.lead_votes
        if not self._thorough:
            is_reversed &= votes[1] > Strands.sure_share * np.minimum(
                family.lengths[chosen], samples
            )
        return is_reversed, is_forward | is_reversed, votes[0] + votes[1]

    def align_reversed(self, family: Family) -> Mask:
        """Which sequences align better as their reverse complement; clearly so, unless thorough."""
        queries = family.middles(Strands.longest_query)
        codes, starts = queries.codes, queries.starts
        opposite = Family(NUCLEOTIDE, _COMPLEMENTS[codes[::-1]], starts[-1] - starts[::-1])
        lengths = np.cumsum([len(each) for each in self._sequences])
        count = min(int(lengths.searchsorted(Strands.searched_bases)) + 1, Strands.most_references)
        known = Family.of_codes(NUCLEOTIDE, self._sequences[:count])
        against = cross_significance(known, opposite, self._runtime)[:, ::-1]
        if not self._thorough and against.max() <= Homology.beyond_doubt:
            return np.zeros(len(family), np.bool_)
        along = cross_significance(known, queries, self._runtime)
        if self._thorough:
            # The best score shows a close relative, and the mean shows a distant family.
            lead = (
                against.max(axis=0) + against.mean(axis=0) - along.max(axis=0) - along.mean(axis=0)
            )
            return np.asarray(lead > Strands.lead_bits)
        # A folded RNA is somewhat like its own reverse complement.
        least = Homology.beyond_doubt + Strands.lead_factor * along.max(axis=0).clip(0)
        return np.asarray(against.max(axis=0) > least)


def reversed_strands(
    family: Family, runtime: Runtime, thorough: bool, reference: Family | None = None
) -> Mask:
    """Finds the sequences that run against the reference or, without one, against the first.

    Against a reference, each is judged on its own. Otherwise those decided help to decide the rest.
    Unless `thorough`, only significant similarity reversed and little forward counts as reversed.
    """
    oriented = _Oriented(int((reference or family).lengths.max()), runtime, thorough)
    is_reversed = np.zeros(len(family), np.bool_)
    pending = np.flatnonzero(family.lengths)
    if reference:
        filled = np.flatnonzero(reference.lengths)
        for index in filled[:: math.ceil(len(filled) / Strands.references_per_round)]:
            oriented.add(reference[index])
        budgets: tuple[float, ...] = 0, math.inf
        decided = pending[:0]
    else:
        budgets, decided, pending = Strands.samples_by_round, pending[:1], pending[1:]
    for number, budget in enumerate(budgets):
        if not len(pending):
            break
        for index in decided.tolist():
            oriented.add(family[index], is_reversed[index])
        samples = int(min(max(Strands.fewest_samples, budget / len(pending)), Strands.most_samples))
        is_reversed[pending], is_clear, votes = oriented.vote(family, pending, samples)
        clear, pending = pending[is_clear], pending[~is_clear]
        if reference:
            continue
        # Those with the fewest votes are the least like the known, so add the most new k-mers.
        decided = clear[votes[is_clear].argsort(kind="stable")[: Strands.references_per_round]]
        if len(pending) and not len(decided) and (number or samples == Strands.most_samples):
            # None has a relative among the known, so one founds a group of its own.
            decided, pending = pending[:1], pending[1:]
            is_reversed[decided] = oriented.align_reversed(family.take(decided))
    if len(pending):
        is_reversed[pending] = oriented.align_reversed(family.take(pending))
    return is_reversed
