"""The sequences that a method aligns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from colinea.data.alphabets import Alphabet
from colinea.data.arrays import Codes, Indices, starts_of
from colinea.data.caching import cached_property
from colinea.data.stretches import take_stretches
from colinea.data.tracks import Tracks


def positions_between(firsts: Indices, lasts: Indices) -> Indices:
    """The numbers from each first up to but not with its last, one range after another."""
    starts = starts_of(lasts - firsts)
    return np.arange(starts[-1]) + np.repeat(firsts - starts[:-1], lasts - firsts)


@dataclass(frozen=True, eq=False)
class Family:
    """Encoded sequences end to end: sequence k is codes[starts[k]:starts[k + 1]]."""

    alphabet: Alphabet
    codes: Codes
    starts: Indices
    tracks: Tracks = field(default_factory=dict)

    @classmethod
    def of_codes(cls, alphabet: Alphabet, sequences: Sequence[bytes]) -> Self:
        """The family of sequences that are already encoded."""
        codes = np.frombuffer(b"".join(sequences), np.uint8)
        return cls(alphabet, codes, starts_of([len(sequence) for sequence in sequences]))

    @classmethod
    def of_text(cls, alphabet: Alphabet, sequences: Sequence[str]) -> Self:
        """The family of sequences that are given as letters."""
        return cls.of_codes(alphabet, [alphabet.encode(text.encode()) for text in sequences])

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> Codes:
        return self.codes[self.starts[index] : self.starts[index + 1]]

    def take(self, chosen: Indices) -> "Family":
        """These sequences, in this order."""
        codes = take_stretches(self.codes, self.starts, chosen)
        tracks = {name: take_stretches(t, self.starts, chosen) for name, t in self.tracks.items()}
        return Family(self.alphabet, codes, starts_of(self.lengths[chosen]), tracks)

    def pieces(self, residues: Indices, starts: Indices) -> "Family":
        """The residues at these places in `codes`, as sequences with these starts."""
        tracks = {name: track[residues] for name, track in self.tracks.items()}
        return Family(self.alphabet, self.codes[residues], starts, tracks)

    def stretches(self, chosen: Indices, firsts: Indices, lasts: Indices) -> "Family":
        """Of each chosen sequence, the residues from its first up to but not with its last."""
        bounds = (self.starts[chosen] + np.stack([firsts, lasts])).T.ravel()
        wanted = np.arange(0, len(bounds), 2)
        codes = take_stretches(self.codes, bounds, wanted)
        tracks = {name: take_stretches(t, bounds, wanted) for name, t in self.tracks.items()}
        return Family(self.alphabet, codes, starts_of(lasts - firsts), tracks)

    def middles(self, longest: int) -> "Family":
        """Each sequence, or its middle if it has more residues than this."""
        if self.lengths.max() <= longest:
            return self
        firsts = (self.lengths - longest).clip(0) // 2
        return self.stretches(np.arange(len(self)), firsts, firsts + self.lengths.clip(0, longest))

    def followed_by(self, other: "Family") -> "Family":
        """The sequences of both, which must have the same tracks."""
        starts = starts_of(np.concatenate([self.lengths, other.lengths]))
        tracks = {name: np.concatenate([t, other.tracks[name]]) for name, t in self.tracks.items()}
        return Family(self.alphabet, np.concatenate([self.codes, other.codes]), starts, tracks)

    @cached_property
    def lengths(self) -> Indices:
        """The number of residues in each sequence."""
        return self.starts[1:] - self.starts[:-1]
