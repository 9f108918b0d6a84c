"""Training pairs that look like users' input.

References are mostly trimmed and distant. A model fitted to them alone does badly on full-length
sequences, so pairs are brought closer, chained, cut short, and given unrelated stretches.
"""

from collections import Counter
from itertools import product
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from colinea.data.alphabets import Alphabet
from colinea.data.arrays import Codes, Columns, Mask
from colinea.training.recipes import Augmentation
from colinea.training.references import GAP, Reference

# Three rows, a column each: x's code, y's code, and one of the kinds below.
_Pair: TypeAlias = NDArray[np.int8]
_UNSURE, _CORE, _UNRELATED = range(3)
_LONGEST_PAIR = 1200  # columns; a longer reference gives a random stretch


class Example(NamedTuple):
    sequences: tuple[Codes, Codes]
    partners: Columns  # for each residue of x, its core partner in y, or -1
    is_unrelated: Mask  # for the residues of x and then y


class ExampleSource:
    def __init__(
        self, references: list[Reference], alphabet: Alphabet, chances: Augmentation, seed: int
    ) -> None:
        self._references, self._chances = references, chances
        self._unknown = len(alphabet.letters) - 1
        self._random = np.random.default_rng(seed)
        # A large group counts for more than a small one, but not in proportion.
        sizes = Counter(reference.group for reference in references)
        weights = np.array([sizes[r.group] ** -0.4 for r in references])
        self._cumulative = np.cumsum(weights) / weights.sum()
        rows = (reference.codes[0] for reference in references)
        self._filler = np.concatenate([row[row != GAP] for row in rows])
        self._substitutes = self._tabulate_substitutes()

    def draw(self) -> Example:
        """Draws a random pair, changed as the augmentation says."""
        while True:
            pair = self._changed_pair()
            in_x, in_y = pair[0] != GAP, pair[1] != GAP
            is_core = in_x & in_y & (pair[2] == _CORE)
            if is_core.any():
                break
        partners = np.where(is_core, np.cumsum(in_y) - 1, -1)[in_x].astype(np.int32)
        kinds = np.concatenate([pair[2, in_x], pair[2, in_y]])
        sequences = self._mutated(pair[0, in_x]), self._mutated(pair[1, in_y])
        return Example(sequences, partners, kinds == _UNRELATED)

    def _happens(self, chance: float) -> bool:
        return self._random.random() < chance

    def _length(self, least: int, most: int) -> int:
        return int(least * (most / least) ** self._random.random())

    def _reference_pair(self) -> _Pair:
        reference = self._references[np.searchsorted(self._cumulative, self._random.random())]
        rows = self._random.choice(len(reference.codes), 2, replace=False)
        pair = np.vstack([reference.codes[rows], reference.is_core[rows].all(axis=0)])
        pair = pair[:, (pair[:2] != GAP).any(axis=0)]
        start = self._random.integers(max(pair.shape[1] - _LONGEST_PAIR, 0) + 1)
        return pair[:, start : start + _LONGEST_PAIR].astype(np.int8)

    def _simulated_pair(self) -> _Pair:
        """Substitutions and indels that fall anywhere, as they do where no structure is kept."""
        pair = self._unrelated(0, self._length(60, 400))
        length, rate = pair.shape[1], self._random.uniform(0.05, 0.7)
        pair[1], pair[2] = self._substituted(pair[0].copy(), rate), _CORE
        for start in np.flatnonzero(
            self._random.random(length) < rate * self._random.uniform(0.01, 0.12)
        ):
            pair[self._random.integers(2), start : start + self._random.geometric(0.3)] = GAP
        return pair[:, (pair[:2] != GAP).any(axis=0)]

    def _changed_pair(self) -> _Pair:
        chances = self._chances
        share = self._random.uniform(0.05, 0.9) if self._happens(chances.closer) else 0
        is_simulated = self._happens(chances.simulated)
        pair = (
            self._simulated_pair() if is_simulated else self._closer(self._reference_pair(), share)
        )
        if self._happens(chances.second_domain):
            linkers = np.hstack([self._unrelated(side, self._length(1, 60)) for side in range(2)])
            linkers[2] = _UNSURE  # no path can leave both unmatched
            pair = np.hstack([pair, linkers, self._closer(self._reference_pair(), share)])
        if self._happens(chances.insertion):
            at = self._random.choice(np.flatnonzero(pair[2] != _CORE).tolist() or [0])
            inserted = self._unrelated(self._random.integers(2), self._length(10, 300))
            pair = np.hstack([pair[:, :at], inserted, pair[:, at:]])
        for at_start, side in product((True, False), range(2)):
            if self._happens(chances.fragment):
                lost = int(pair.shape[1] * self._random.uniform(0.1, 0.5))
                pair[side, slice(lost) if at_start else slice(pair.shape[1] - lost, None)] = GAP
            elif self._happens(chances.flank):
                flank = self._unrelated(side, self._length(3, 400))
                pair = np.hstack([flank, pair] if at_start else [pair, flank])
        return pair

    def _closer(self, pair: _Pair, share: float) -> _Pair:
        """Makes y a step on the way from x: `share` of its substitutions and indels are undone."""
        has_gap = (pair[:2] == GAP).any(axis=0)
        events = np.cumsum(~(has_gap & np.roll(has_gap, 1)))
        # Indels build up more slowly than substitutions do, which saturate.
        chance = np.where(has_gap, 1 - (1 - share) ** 1.5, share)
        is_undone = self._random.random(len(events) + 1)[events] < chance
        pair[1, is_undone] = pair[0, is_undone]
        pair[2, is_undone & has_gap] = _CORE
        return pair

    def _unrelated(self, side: int | np.int64, length: int) -> _Pair:
        pair = np.full((3, length), GAP, np.int8)
        start = self._random.integers(len(self._filler))
        pair[side], pair[2] = (
            self._filler.take(range(start, start + length), mode="wrap"),
            _UNRELATED,
        )
        return pair

    def _tabulate_substitutes(self) -> NDArray[np.int8]:
        """For each code, a sample of those that the references align it with."""
        pairs = np.hstack([self._reference_pair() for _ in range(1000)])
        xs, ys, _ = pairs[:, pairs[2] == _CORE]
        found = [ys[xs == code].tolist() or [code] for code in range(self._unknown + 1)]
        return np.array([self._random.choice(codes, 1000) for codes in found], np.int8)

    def _substituted(self, codes: NDArray[np.int8], rate: float) -> NDArray[np.int8]:
        places = np.flatnonzero(self._random.random(len(codes)) < rate)
        choices = self._random.integers(self._substitutes.shape[1], size=len(places))
        codes[places] = self._substitutes[codes[places], choices]
        return codes

    def _mutated(self, codes: NDArray[np.int8]) -> Codes:
        codes = self._substituted(codes, self._random.uniform(0, self._chances.mutation))
        if self._happens(self._chances.unknown_run):
            start = self._random.integers(len(codes))
            codes[start : start + self._length(1, 40)] = self._unknown
        return codes.astype(np.uint8)
