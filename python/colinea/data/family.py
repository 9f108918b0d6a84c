"""The sequences that a method aligns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from colinea.data.alphabets import Alphabet
from colinea.data.arrays import Codes, Indices, starts_of
from colinea.data.stretches import take_stretches


@dataclass(frozen=True, eq=False)
class Family:
    """Encoded sequences end to end: sequence k is codes[starts[k]:starts[k + 1]]."""

    alphabet: Alphabet
    codes: Codes
    starts: Indices

    @classmethod
    def of_codes(cls, alphabet: Alphabet, sequences: Sequence[bytes]) -> Self:
        codes = np.frombuffer(b"".join(sequences), np.uint8)
        return cls(alphabet, codes, starts_of([len(sequence) for sequence in sequences]))

    @classmethod
    def of_text(cls, alphabet: Alphabet, sequences: Sequence[str]) -> Self:
        return cls.of_codes(alphabet, [alphabet.encode(text.encode()) for text in sequences])

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, index: int) -> Codes:
        return self.codes[self.starts[index] : self.starts[index + 1]]

    def take(self, chosen: Indices) -> "Family":
        codes = take_stretches(self.codes, self.starts, chosen)
        return Family(self.alphabet, codes, starts_of(self.lengths[chosen]))

    @cached_property
    def lengths(self) -> Indices:
        return self.starts[1:] - self.starts[:-1]
