"""What every method is."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.data.settings import Settings
from colinea.data.tracks import Tracks
from colinea.data.tree import Tree

if TYPE_CHECKING:
    from colinea.engine.model_choice import PairModels


@dataclass(frozen=True, eq=False)
class Result:
    """What a method makes of a family."""

    layout: Layout
    tree: Tree | None = None  # the order in which it merged the sequences
    models: "PairModels | None" = None  # what it aligned by, which then judge its confidence
    alternatives: tuple[Layout, ...] = ()  # the runners-up, best first
    details: Mapping[str, Any] = field(default_factory=dict)  # what else it found, by name


@dataclass(frozen=True, kw_only=True)
class Method(Settings, ABC):
    """An aligner, whose fields are its settings. It is given at least two sequences, none empty."""

    # Whether it is given each distinct sequence once, sorted by content, or all in input order.
    ignores_order: ClassVar[bool] = False
    reads_structures: ClassVar[bool] = False  # whether it uses the track of backbones

    seed: int = 0

    def tracks_for(self, records: Records) -> Tracks:
        """Reads what else it knows of each residue. That comes back to it in `family.tracks`."""
        return {}

    def enrich(self, family: Family, runtime: Runtime) -> Family:
        """Adds tracks that it computes, once the strands are settled. Confidence sees them too."""
        return family

    @abstractmethod
    def align(self, family: Family, runtime: Runtime, tree: Tree | None = None) -> Result:
        """Aligns the family. A given tree replaces the method's own guide tree."""

    @abstractmethod
    def memory_needed(self, family: Family, threads: int) -> float:
        """Estimates the peak memory of `align`, in bytes."""
