"""Finding nucleotide sequences that were given as the opposite strand.

A sample of each sequence's words votes, by being among the words of sequences already oriented.
Where that is unclear and strands are to be changed, local alignments of both strands decide.
"""

import math
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from colinea import _core
from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.arrays import Codes, Indices, Mask
from colinea.data.family import Family
from colinea.data.runtime import Runtime

if TYPE_CHECKING:
    from colinea.models.scoring import Scoring

_SHORTEST_WORD, _LONGEST_WORD = 8, 14
# No more words are learnt once this share of all words is known, or chance would fill the votes.
_FULLEST = 0.02
# A strand must get this many times the other's votes, and some more: one chance match gives a run
# of overlapping words.
_LEAD_FACTOR, _LEAD_WORDS = 3, 12
# Words drawn from each undecided sequence, and from them all. Close relatives need only a few.
_FEWEST_SAMPLES, _MOST_SAMPLES = 32, 1024
_WORDS_PER_ROUND = (1 << 14, 1 << 22, 1 << 21, 1 << 21, 1 << 20, 1 << 20)
# Every nucleotide alignment pays for the check that only warns.
_ROUNDS_TO_WARN = 2
_TEACHERS_PER_ROUND = 8
# Local alignments use the middle of a sequence, up to this length, and this many cells in all.
_LONGEST_QUERY, _MOST_CELLS = 1500, 1 << 23
_LEAD_SCORE = 10

_COMPLEMENTS = np.frombuffer(NUCLEOTIDE.encode(b"TGCAYRSWMKVHDBN"), np.uint8)


class _Known:
    """Sequences of known orientation, and their words."""

    def __init__(self, longest: int) -> None:
        wanted = math.ceil(math.log(4 * max(1, longest) / _FULLEST, 4))
        size = min(max(wanted, _SHORTEST_WORD), _LONGEST_WORD)
        self._words = _core.KnownWords(size, int(_FULLEST * 4**size))
        self._teachers: list[Codes] = []

    def learn(self, codes: Codes, is_reversed: bool = False) -> None:
        self._teachers.append(_COMPLEMENTS[codes[::-1]] if is_reversed else codes)
        self._words.learn(self._teachers[-1])

    def vote(
        self, family: Family, chosen: Indices, samples: int, runtime: Runtime
    ) -> tuple[Mask, Mask, Indices]:
        """Which of the chosen are clearly reversed, which are clear either way, and their votes."""
        votes = self._words.vote(runtime.native, family.codes, family.starts, chosen, samples)
        is_forward, is_reversed = votes > _LEAD_FACTOR * votes[::-1] + _LEAD_WORDS
        return is_reversed, is_forward | is_reversed, votes[0] + votes[1]

    def aligns_better_reversed(self, codes: Codes, runtime: Runtime) -> bool:
        from colinea.stages.pairwise import align_pair

        letters = np.frombuffer(NUCLEOTIDE.letters.encode(), np.uint8)
        query = codes[max(0, (len(codes) - _LONGEST_QUERY) // 2) :][:_LONGEST_QUERY]
        strands = letters[query].tobytes(), letters[_COMPLEMENTS[query[::-1]]].tobytes()
        scores, cells = [], 0
        for teacher in self._teachers[: 2 * _TEACHERS_PER_ROUND]:
            target = letters[teacher].tobytes()
            scores.append(
                [align_pair(x, target, _scoring(), "local", runtime).score for x in strands]
            )
            if (cells := cells + len(query) * len(teacher)) > _MOST_CELLS:
                break
        # The best teacher shows a close relative, and the mean shows a distant family.
        along, against = np.max(scores, axis=0) + np.mean(scores, axis=0)
        return bool(against > along + _LEAD_SCORE)


@cache
def _scoring() -> "Scoring":
    from colinea.models.scoring import Scoring, SubstitutionMatrix

    chance_of_match = NUCLEOTIDE.meanings @ NUCLEOTIDE.meanings.T
    scores = np.rint(9 * chance_of_match - 4)
    return Scoring(SubstitutionMatrix(NUCLEOTIDE.letters, scores), 16, 3)


def reversed_strands(family: Family, runtime: Runtime, thorough: bool) -> Mask:
    """Which sequences run against the first.

    Unless `thorough`, nothing is aligned, and one whose words are unclear counts as forward.
    """
    known = _Known(int(family.lengths.max()))
    is_reversed = np.zeros(len(family), np.bool_)
    teachers, pending = np.zeros(1, np.int64), np.arange(1, len(family))
    for number, budget in enumerate(_WORDS_PER_ROUND[: None if thorough else _ROUNDS_TO_WARN]):
        if not len(pending):
            break
        for teacher in teachers.tolist():
            known.learn(family[teacher], is_reversed[teacher])
        samples = min(max(_FEWEST_SAMPLES, budget // len(pending)), _MOST_SAMPLES)
        is_reversed[pending], is_decided, votes = known.vote(family, pending, samples, runtime)
        # Those decided by the fewest votes have the most to teach.
        order = votes[is_decided].argsort(kind="stable")
        teachers, pending = pending[is_decided][order[:_TEACHERS_PER_ROUND]], pending[~is_decided]
        if len(pending) and not len(teachers) and (number or samples == _MOST_SAMPLES):
            # None has a relative among the known, so one founds a group of its own.
            teachers, pending = pending[:1], pending[1:]
            if thorough:
                is_reversed[teachers] = known.aligns_better_reversed(family[teachers[0]], runtime)
    for index in pending.tolist() if thorough else ():
        is_reversed[index] = known.aligns_better_reversed(family[index], runtime)
    return is_reversed


class StrandReference:
    """Sequences taken as forward, against which others are judged, each on its own."""

    def __init__(self, family: Family) -> None:
        self._known = _Known(int(family.lengths.max()))
        filled = np.flatnonzero(family.lengths)
        for index in filled[:: math.ceil(len(filled) / _TEACHERS_PER_ROUND)]:
            self._known.learn(family[index])

    def reversed_strands(self, family: Family, runtime: Runtime, thorough: bool) -> Mask:
        """As the function of this name does."""
        is_reversed = np.zeros(len(family), np.bool_)
        pending = np.flatnonzero(family.lengths)
        for samples in (_FEWEST_SAMPLES, _MOST_SAMPLES):
            is_reversed[pending], is_decided, _ = self._known.vote(
                family, pending, samples, runtime
            )
            pending = pending[~is_decided]
        for index in pending.tolist() if thorough else ():
            is_reversed[index] = self._known.aligns_better_reversed(family[index], runtime)
        return is_reversed
