"""Finding nucleotide sequences that were given as the opposite strand.

A sample of each sequence's words votes, by being among the words of sequences already oriented.
Where that is unclear and strands are to be changed, local alignments of both strands decide.
"""

import math
from functools import cache
from typing import TYPE_CHECKING, TypeAlias

import numpy as np
from numpy.typing import NDArray

from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.arrays import Codes, Indices, Mask, starts_of
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.stretches import count_in_stretches, stretch_blocks

if TYPE_CHECKING:
    from colinea.models.scoring import Scoring

_Words: TypeAlias = NDArray[np.uint64]

_SHORTEST_WORD, _LONGEST_WORD = 8, 16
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

_TWO = np.uint64(2)
_COMPLEMENT_BITS, _AMBIGUITY_BITS = np.uint64(0x0F0F0F0F0F0F0F0F), np.uint64(0xFCFCFCFCFCFCFCFC)
_COMPLEMENTS = np.frombuffer(NUCLEOTIDE.encode(b"TGCAYRSWMKVHDBN"), np.uint8)


class _Known:
    """Sequences of known orientation, and their words."""

    def __init__(self, longest: int) -> None:
        wanted = math.ceil(math.log(4 * max(1, longest) / _FULLEST, 4))
        self.size = min(max(wanted, _SHORTEST_WORD), _LONGEST_WORD)
        self.teachers: list[Codes] = []
        self.words = np.array([2**64 - 1], np.uint64)  # sorted; the last is no word

    def _words_at(self, codes: Codes, places: Indices) -> tuple[_Words, _Words, Mask]:
        """The words as numbers, their reverse complements, and which have no ambiguous base.

        A word's first eight codes and its last eight are each loaded as one number. A base uses
        only two bits of its byte, so the two fit together.
        """
        eights = np.ndarray(max(0, len(codes) - 7), np.uint64, codes, strides=(1,))
        head, tail = eights[places], eights[places + (self.size - 8)]
        reverse = (tail | head << _TWO).byteswap() ^ _COMPLEMENT_BITS
        return head | tail << _TWO, reverse, (head | tail) & _AMBIGUITY_BITS == 0

    def learn(self, family: Family, chosen: Indices, is_reversed: Mask) -> None:
        new = [_COMPLEMENTS[family[k][::-1]] if is_reversed[k] else family[k] for k in chosen]
        self.teachers += new
        room = int(_FULLEST * 4**self.size) - len(self.words)
        codes = np.concatenate(new)[: max(0, room)]
        words, _, is_definite = self._words_at(codes, np.arange(len(codes) - self.size + 1))
        merged = np.sort(np.append(self.words, words[is_definite]))
        self.words = merged[np.append(True, merged[1:] != merged[:-1])]

    def vote(self, family: Family, chosen: Indices, samples: int) -> tuple[Indices, Indices]:
        """The votes for each chosen sequence's own strand, and for the other."""
        spans = np.maximum(family.lengths[chosen] - self.size + 1, 0)
        counts = np.minimum(spans, samples)
        starts = starts_of(counts)
        votes = np.zeros((2, len(chosen)), np.int64)
        for first, last in stretch_blocks(starts):
            owners = np.arange(first, last).repeat(counts[first:last])
            ranks = np.arange(starts[first], starts[last]) - starts[owners]
            places = family.starts[chosen[owners]] + ranks * spans[owners] // counts[owners]
            *strands, is_definite = self._words_at(family.codes, places)
            for tally, words in zip(votes, strands, strict=True):
                found = self.words.take(self.words.searchsorted(words), mode="clip")
                bounds = starts[first : last + 1] - starts[first]
                tally[first:last] = count_in_stretches((found == words) & is_definite, bounds)
        return votes[0], votes[1]

    def aligns_better_reversed(self, codes: Codes, runtime: Runtime) -> bool:
        from colinea.stages.pairwise import align_pair

        letters = np.frombuffer(NUCLEOTIDE.letters.encode(), np.uint8)
        query = codes[max(0, (len(codes) - _LONGEST_QUERY) // 2) :][:_LONGEST_QUERY]
        strands = letters[query].tobytes(), letters[_COMPLEMENTS[query[::-1]]].tobytes()
        scores, cells = [], 0
        for teacher in self.teachers[: 2 * _TEACHERS_PER_ROUND]:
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


def _leads(first: Indices, second: Indices) -> Mask:
    return first > _LEAD_FACTOR * second + _LEAD_WORDS


def reversed_strands(family: Family, runtime: Runtime | None = None) -> Mask:
    """Which sequences run against the first.

    Without a runtime to align with, one whose words are not clearly reversed counts as forward.
    """
    known = _Known(int(family.lengths.max()))
    is_reversed = np.zeros(len(family), np.bool_)
    teachers, pending = np.zeros(1, np.int64), np.arange(1, len(family))
    for number, budget in enumerate(_WORDS_PER_ROUND[: None if runtime else _ROUNDS_TO_WARN]):
        if not len(pending):
            break
        if len(teachers):
            known.learn(family, teachers, is_reversed)
        samples = min(max(_FEWEST_SAMPLES, budget // len(pending)), _MOST_SAMPLES)
        along, against = known.vote(family, pending, samples)
        is_reversed[pending] = _leads(against, along)
        is_decided = is_reversed[pending] | _leads(along, against)
        # Those decided by the fewest votes have the most to teach.
        order = np.argsort((along + against)[is_decided], kind="stable")
        teachers, pending = pending[is_decided][order[:_TEACHERS_PER_ROUND]], pending[~is_decided]
        if not len(teachers) and (number or samples == _MOST_SAMPLES):
            # None has a relative among the known, so one founds a group of its own.
            teachers, pending = pending[:1], pending[1:]
            if runtime:
                is_reversed[teachers] = known.aligns_better_reversed(family[teachers[0]], runtime)
    if runtime:
        for index in pending.tolist():
            is_reversed[index] = known.aligns_better_reversed(family[index], runtime)
    return is_reversed


class StrandReference:
    """Sequences taken as forward, against which others are judged, each on its own."""

    def __init__(self, family: Family) -> None:
        self._known = _Known(int(family.lengths.max()))
        filled = np.flatnonzero(family.lengths)
        spread = filled[:: math.ceil(len(filled) / _TEACHERS_PER_ROUND)]
        self._known.learn(family, spread, np.zeros(len(family), np.bool_))

    def reversed_strands(self, family: Family, runtime: Runtime | None = None) -> Mask:
        """As the function of this name does."""
        is_reversed = np.zeros(len(family), np.bool_)
        pending = np.flatnonzero(family.lengths)
        for samples in (_FEWEST_SAMPLES, _MOST_SAMPLES):
            along, against = self._known.vote(family, pending, samples)
            is_reversed[pending] = _leads(against, along)
            pending = pending[~is_reversed[pending] & ~_leads(along, against)]
        if runtime:
            for index in pending.tolist():
                is_reversed[index] = self._known.aligns_better_reversed(family[index], runtime)
        return is_reversed
