"""What a user may ask for around any method."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

from colinea.data.errors import OptionError
from colinea.data.tree import Tree

if TYPE_CHECKING:
    from colinea.io.newick import Newick

Order: TypeAlias = Literal["input", "tree"]
ORDERS: tuple[Order, ...] = get_args(Order)


@dataclass(frozen=True, kw_only=True)
class Options:
    tree: "Newick | Tree | None" = None  # to follow; leaf k of a Tree is record k
    order: Order = "input"
    adjust_direction: bool = False
    genetic_code: int | str | None = None  # with one, coding DNA is aligned by its translation
    mask_below: float = 0  # columns of lower confidence are removed

    def __post_init__(self) -> None:
        if self.order not in ORDERS:
            raise OptionError(f"order must be input or tree, not {self.order!r}")
        if not 0 <= self.mask_below <= 1:
            raise OptionError(f"the masking threshold must be from 0 to 1, not {self.mask_below}")
        if self.genetic_code is not None:
            from colinea.stages.codons import genetic_code

            genetic_code(self.genetic_code)
