"""What a user may ask for around any method."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, TypeAlias, get_args

from colinea.data.errors import OptionError
from colinea.data.settings import Settings, Share
from colinea.data.tree import Tree

if TYPE_CHECKING:
    from colinea.io.newick import Newick

Order: TypeAlias = Literal["input", "tree"]
ORDERS: tuple[Order, ...] = get_args(Order)


@dataclass(frozen=True, kw_only=True)
class Options(Settings):
    tree: "Newick | Tree | None" = None  # to follow; leaf k of a Tree is record k
    order: Order = "input"
    adjust_direction: bool = False  # flips on weaker evidence
    keep_direction: bool = False  # flips nothing
    rotate: bool = False  # turns circles to the first record's start
    genetic_code: str | int | None = None  # with one, coding DNA is aligned by its translation
    mask_below: Share = 0  # columns of lower confidence are removed

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.adjust_direction and self.keep_direction:
            raise OptionError("--adjust-direction and --keep-direction contradict each other")
        if self.genetic_code is not None:
            from colinea.evidence.genetic_codes import genetic_code

            genetic_code(self.genetic_code)


def code_in_use(genetic_code: str | int | None, is_coding: bool) -> str | int | None:
    """The genetic code that was named, or the standard one for coding DNA, or None."""
    return 1 if genetic_code is None and is_coding else genetic_code
