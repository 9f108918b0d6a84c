"""The partition file of a supermatrix, in RAxML's layout or as a NEXUS sets block."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from colinea.data.sequence_type import SequenceType
from colinea.editing.suffixes import suffix_of
from colinea.io.formats import FORMATS
from colinea.io.names import distinct_names
from colinea.io.streams import PathLike


class Partition(NamedTuple):
    """Every `step`-th column from `first` to `last`. Columns count from 1, both ends included."""

    name: str
    type: SequenceType
    first: int
    last: int
    step: int = 1

    @property
    def span(self) -> str:
        """The columns, as both formats write them."""
        return f"{self.first}-{self.last}" + (f"\\{self.step}" if self.step > 1 else "")

    def codon_positions(self) -> list["Partition"]:
        """Splits a gene into its first, second and third positions."""
        return [
            Partition(f"{self.name}_pos{k + 1}", self.type, self.first + k, self.last, 3)
            for k in range(3)
        ]


def plain_names(names: Sequence[str]) -> list[str]:
    """Makes genes' names distinct words that no partition file takes for syntax or a number."""
    words = [re.sub(r"[^A-Za-z0-9_.]", "_", name) for name in names]
    return distinct_names(
        [word if re.search("[A-Za-z]", word) else f"gene{word}" for word in words]
    )


def format_partitions(partitions: Sequence[Partition], path: PathLike) -> bytes:
    """The text of a partition file: NEXUS if the path's suffix says so, or else RAxML's layout."""
    if suffix_of(path) in FORMATS["nexus"].suffixes:
        charsets = [f"  charset {each.name} = {each.span};" for each in partitions]
        lines = ["#nexus", "begin sets;", *charsets, "end;"]
    else:
        # The layout has no word for protein as such that both RAxML and IQ-TREE take.
        lines = [
            f"{'LG' if each.type == 'protein' else 'DNA'}, {each.name} = {each.span}"
            for each in partitions
        ]
    return "".join(line + "\n" for line in lines).encode()
