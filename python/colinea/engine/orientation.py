"""Finding nucleotide sequences that were given as the opposite strand.

A sample of each sequence's k-mers votes, by being among those of sequences already oriented. Where
that is unclear and strands are to be changed, local alignments of both strands decide.
"""

import math
from functools import cache

import numpy as np

from colinea import _core
from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.arrays import Codes, Indices, Mask
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.engine.parameters import Strands
from colinea.models.scoring import Scoring, SubstitutionMatrix
from colinea.stages.pairwise import align_pair

_COMPLEMENTS = np.frombuffer(NUCLEOTIDE.encode(b"TGCAYRSWMKVHDBN"), np.uint8)


class _Oriented:
    """Sequences of known orientation, and their k-mers."""

    def __init__(self, longest: int) -> None:
        wanted = math.ceil(math.log(4 * max(1, longest) / Strands.fullest, 4))
        size = min(max(wanted, Strands.shortest_kmer), Strands.longest_kmer)
        self._kmers = _core.KnownKmers(size, int(Strands.fullest * 4**size))
        self._sequences: list[Codes] = []

    def add(self, codes: Codes, is_reversed: bool = False) -> None:
        self._sequences.append(_COMPLEMENTS[codes[::-1]] if is_reversed else codes)
        self._kmers.learn(self._sequences[-1])

    def vote(
        self, family: Family, chosen: Indices, samples: int, runtime: Runtime
    ) -> tuple[Mask, Mask, Indices]:
        """Which of the chosen are clearly reversed, which are clear either way, and their votes."""
        votes = self._kmers.vote(runtime.native, family.codes, family.starts, chosen, samples)
        is_forward, is_reversed = votes > Strands.lead_factor * votes[::-1] + Strands.lead_votes
        return is_reversed, is_forward | is_reversed, votes[0] + votes[1]

    def aligns_better_reversed(self, codes: Codes, runtime: Runtime) -> bool:
        letters = np.frombuffer(NUCLEOTIDE.letters.encode(), np.uint8)
        query = codes[max(0, (len(codes) - Strands.longest_query) // 2) :][: Strands.longest_query]
        strands = letters[query].tobytes(), letters[_COMPLEMENTS[query[::-1]]].tobytes()
        scores, cells = [], 0
        for known in self._sequences[: 2 * Strands.references_per_round]:
            target = letters[known].tobytes()
            scores.append(
                [align_pair(x, target, _scoring(), "local", runtime).score for x in strands]
            )
            if (cells := cells + len(query) * len(known)) > Strands.most_cells:
                break
        # The best score shows a close relative, and the mean shows a distant family.
        along, against = np.max(scores, axis=0) + np.mean(scores, axis=0)
        return bool(against > along + Strands.lead_score)


@cache
def _scoring() -> Scoring:
    chance_of_match = NUCLEOTIDE.meanings @ NUCLEOTIDE.meanings.T
    scores = np.rint(9 * chance_of_match - 4)
    return Scoring(SubstitutionMatrix(NUCLEOTIDE.letters, scores), 16, 3)


def reversed_strands(
    family: Family, runtime: Runtime, thorough: bool, reference: Family | None = None
) -> Mask:
    """Finds the sequences that run against the reference or, without one, against the first.

    Against a reference, each is judged on its own. Otherwise those decided help to decide the rest.
    Unless `thorough`, nothing is aligned, and one whose k-mers are unclear counts as forward.
    """
    oriented = _Oriented(int((reference or family).lengths.max()))
    is_reversed = np.zeros(len(family), np.bool_)
    pending = np.flatnonzero(family.lengths)
    if reference:
        filled = np.flatnonzero(reference.lengths)
        for index in filled[:: math.ceil(len(filled) / Strands.references_per_round)]:
            oriented.add(reference[index])
        budgets: tuple[float, ...] = 0, math.inf
        decided = pending[:0]
    else:
        budgets = Strands.samples_by_round[: None if thorough else Strands.rounds_to_warn]
        decided, pending = pending[:1], pending[1:]
    for number, budget in enumerate(budgets):
        if not len(pending):
            break
        for index in decided.tolist():
            oriented.add(family[index], is_reversed[index])
        samples = int(min(max(Strands.fewest_samples, budget / len(pending)), Strands.most_samples))
        is_reversed[pending], is_clear, votes = oriented.vote(family, pending, samples, runtime)
        clear, pending = pending[is_clear], pending[~is_clear]
        if reference:
            continue
        # Those with the fewest votes are the least like the known, so add the most new k-mers.
        decided = clear[votes[is_clear].argsort(kind="stable")[: Strands.references_per_round]]
        if len(pending) and not len(decided) and (number or samples == Strands.most_samples):
            # None has a relative among the known, so one founds a group of its own.
            decided, pending = pending[:1], pending[1:]
            if thorough:
                is_reversed[decided] = oriented.aligns_better_reversed(family[decided[0]], runtime)
    for index in pending.tolist() if thorough else ():
        is_reversed[index] = oriented.aligns_better_reversed(family[index], runtime)
    return is_reversed
