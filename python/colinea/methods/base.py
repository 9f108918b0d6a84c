"""What every method is."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

from colinea.data.arrays import Floats
from colinea.data.errors import OptionError
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree

# The profile kernel works in single precision, and multiplies a cost by up to a few hundred.
_LARGEST_COST = 1000


@dataclass(frozen=True, eq=False)
class Result:
    """What a method makes of a family."""

    layout: Layout
    tree: Tree | None = None  # the order in which it merged the sequences
    confidence: Floats | None = None  # per residue: the probability that it is aligned rightly
    alternatives: tuple[Layout, ...] = ()  # the runners-up, best first
    details: Mapping[str, Any] = field(default_factory=dict)  # what else it found, by name


@dataclass(frozen=True, kw_only=True)
class Method(ABC):
    """A method's fields are its settings. It is given at least two sequences, none empty."""

    # Whether it is given each distinct sequence once, sorted by content, or all in input order.
    ignores_order: ClassVar[bool] = False

    seed: int = 0

    def prepared_for(self, records: Records) -> Self:
        """Called first, for a method with inputs of its own that must match the records."""
        return self

    @abstractmethod
    def align(self, family: Family, runtime: Runtime, tree: Tree | None = None) -> Result:
        """A given tree replaces the method's own guide tree."""

    @abstractmethod
    def memory_needed(self, family: Family, threads: int) -> float:
        """An estimate of its peak, in bytes."""

    def require_at_least(self, least: float, *settings: str) -> None:
        for name in settings:
            if not getattr(self, name) >= least:
                raise OptionError(f"{name} must be at least {least}, not {getattr(self, name)}")

    def require_choice(self, setting: str, choices: Collection[str]) -> None:
        if (value := getattr(self, setting)) not in tuple(choices):
            raise OptionError(f"{setting} must be one of {', '.join(choices)}, not {value!r}")

    def require_costs(self, *settings: str) -> None:
        for name in settings:
            if not 0 <= (value := getattr(self, name)) <= _LARGEST_COST:
                raise OptionError(f"{name} must be from 0 to {_LARGEST_COST}, not {value}")
