"""Named sequences, as the user gave them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from colinea.data.arrays import Indices, starts_of
from colinea.data.errors import InputError

_LONGEST_QUOTED_NAME = 60
_MOST_LISTED = 5


def describe_record(index: int, name: str) -> str:
    """A record as messages name it. Names may repeat, so its number is given too."""
    if len(name) > _LONGEST_QUOTED_NAME:
        name = name[:_LONGEST_QUOTED_NAME] + "..."
    return f"record {index + 1} ({name!r})"


@dataclass(frozen=True)
class Records:
    """Whole headers and ungapped residues in their own case. `source` names them in messages."""

    names: Sequence[str]
    residues: Sequence[bytes]
    source: str = "input"

    def __post_init__(self) -> None:
        if not self.names:
            raise InputError(f"{self.source}: no sequences")

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def starts(self) -> Indices:
        return starts_of([len(residues) for residues in self.residues])

    def describe(self, *indices: int) -> str:
        """The source and the first few of these records, to open a message with."""
        listed = ", ".join(describe_record(i, self.names[i]) for i in indices[:_MOST_LISTED])
        rest = len(indices) - _MOST_LISTED
        return f"{self.source}: {listed}" + (f" and {rest} more" if rest > 0 else "")
