"""Named sequences, as the user gave them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from colinea.data.arrays import Indices, starts_of
from colinea.data.caching import cached_property
from colinea.data.errors import InputError, TooLargeError
from colinea.data.tracks import Tracks

SequenceType: TypeAlias = Literal["protein", "dna", "rna"]

MOST_SEQUENCES = 10_000_000
MOST_RESIDUES_EACH = 10_000_000
MOST_RESIDUES = 4_000_000_000

_LONGEST_QUOTED_NAME = 60
_MOST_LISTED = 5


def describe_record(index: int, name: str) -> str:
    """Names a record as messages do. Names may repeat, so its number is given too."""
    if len(name) > _LONGEST_QUOTED_NAME:
        name = name[:_LONGEST_QUOTED_NAME] + "..."
    return f"record {index + 1} ({name!r})"


def split_header(name: str) -> tuple[str, str]:
    """Splits a header into its first word and the description after that."""
    words = name.split(None, 1)
    return (words[0], words[1]) if len(words) == 2 else (name.strip(), "")


def join_header(name: str, description: str) -> str:
    """Makes a header of a name and a description, which may already start with the name."""
    if not description:
        return name
    return description if description.split(None, 1)[:1] == [name] else f"{name} {description}"


def check_totals(sequences: int, residues: int, source: str) -> None:
    """Refuses an input past the limits. Readers pass their totals so far, and so stop early."""
    if sequences > MOST_SEQUENCES:
        raise TooLargeError(f"{source}: has more than {MOST_SEQUENCES:,} sequences, the limit")
    if residues > MOST_RESIDUES:
        raise TooLargeError(f"{source}: has more than {MOST_RESIDUES:,} residues, the limit")


def check_length(residues: int, record: str) -> None:
    """Refuses a sequence that is past the limit for one."""
    if residues > MOST_RESIDUES_EACH:
        raise TooLargeError(
            f"{record}: has more than {MOST_RESIDUES_EACH:,} residues, the limit for one sequence"
        )


@dataclass(frozen=True)
class Records:
    """Whole headers and ungapped residues in their own case. `source` names them in messages."""

    names: Sequence[str]
    residues: Sequence[bytes]
    source: str = "input"
    preceding: int = 0  # the records of the source that came before these
    declared_type: SequenceType | None = None  # where the source's objects say what they hold
    # What else the source said of each residue: its place in space, or its partner.
    tracks: Tracks = field(default_factory=dict, compare=False)

    def __post_init__(self) -> None:
        if not self.names:
            raise InputError(f"{self.source}: no sequences")
        total = int(self.starts[-1])
        check_totals(len(self), total, self.source)
        if total > MOST_RESIDUES_EACH:
            longest = int(self.lengths.argmax())
            check_length(int(self.lengths[longest]), self.describe(longest))

    def __len__(self) -> int:
        return len(self.names)

    @cached_property
    def starts(self) -> Indices:
        """Where each sequence starts when all are laid end to end, and then their total."""
        return starts_of(list(map(len, self.residues)))

    @property
    def lengths(self) -> Indices:
        """The number of residues in each sequence."""
        return self.starts[1:] - self.starts[:-1]

    def take(self, indices: Sequence[int]) -> "Records":
        """Selects these records, in this order."""
        names, residues = self.names, self.residues
        return Records([names[i] for i in indices], [residues[i] for i in indices], self.source)

    def followed_by(self, other: "Records") -> "Records":
        """Joins the records of both, under the names of both sources."""
        source = f"{self.source} and {other.source}"
        return Records([*self.names, *other.names], [*self.residues, *other.residues], source)

    def describe(self, *indices: int) -> str:
        """Names the source and the first few of these records, to open a message with."""
        listed = ", ".join(
            describe_record(self.preceding + i, self.names[i]) for i in indices[:_MOST_LISTED]
        )
        rest = len(indices) - _MOST_LISTED
        return f"{self.source}: {listed}" + (f" and {rest} more" if rest > 0 else "")


def check_single_lines(records: Records) -> None:
    """Refuses a name with a line end in it, which would forge a record in any file."""
    joined = "".join(records.names)
    if "\n" in joined or "\r" in joined:
        index = next(k for k, name in enumerate(records.names) if "\n" in name or "\r" in name)
        raise InputError(f"{records.describe(index)}: names cannot span lines")
