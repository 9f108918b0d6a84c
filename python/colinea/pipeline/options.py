"""What a user may ask for around any method."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias, get_args

from colinea.data.alignment import Alignment
from colinea.data.errors import OptionError
from colinea.data.settings import Settings, Share
from colinea.data.tree import Tree
from colinea.io.sources import load_alignment

if TYPE_CHECKING:
    from colinea.io.newick import Newick
    from colinea.pipeline.backbones import Structures

Order: TypeAlias = Literal["input", "tree"]
ORDERS: tuple[Order, ...] = get_args(Order)


class Constraint(NamedTuple):
    """An alignment whose upper-case residues that share a column must stay together."""

    alignment: Alignment
    records: Sequence[int] | None = None  # the one that each row is, if its name does not tell


@dataclass(frozen=True, kw_only=True)
class Options(Settings):
    """The options of `align` that are no setting of its method."""

    tree: "Newick | Tree | None" = None  # to follow; leaf k of a Tree is record k
    order: Order = "input"
    adjust_direction: bool = False  # flips on weaker evidence
    keep_direction: bool = False  # flips nothing
    rotate: bool = False  # turns circles to the first record's start
    genetic_code: str | int | None = None  # with one, coding DNA is aligned by its translation
    mask_below: Share = 0  # columns of lower confidence are removed
    constraints: Sequence[Constraint] = ()
    structures: "Structures | None" = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.adjust_direction and self.keep_direction:
            raise OptionError("--adjust-direction and --keep-direction contradict each other")
        if self.genetic_code is not None:
            from colinea.evidence.genetic_codes import genetic_code

            genetic_code(self.genetic_code)


def load_constraints(source: Any) -> tuple[Constraint, ...]:
    """Reads an alignment from any source, or each of a list of paths, mappings or alignments."""
    if source is None:
        return ()

    def is_whole(item: object) -> bool:
        if isinstance(item, str):  # a row may have dots too, but is no file
            return os.path.lexists(item) or item == "-"
        return isinstance(item, os.PathLike | Mapping | Alignment)

    is_several = isinstance(source, list | tuple) and all(map(is_whole, source))
    return tuple(Constraint(load_alignment(each)) for each in (source if is_several else [source]))


def code_in_use(genetic_code: str | int | None, is_coding: bool) -> str | int | None:
    """The genetic code that was named, or the standard one for coding DNA, or None."""
    return 1 if genetic_code is None and is_coding else genetic_code
