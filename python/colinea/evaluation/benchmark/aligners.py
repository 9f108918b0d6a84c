"""What a benchmark can run."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any, NamedTuple

from colinea import __version__
from colinea.batch.explore import choose_strategies, explore_records
from colinea.data.alignment import Alignment
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.evaluation.benchmark.meter import Cost, metered
from colinea.methods.base import Method
from colinea.methods.registry import STRATEGIES, resolve_method
from colinea.pipeline.align import align_records


class Aligned(NamedTuple):
    """The outcome of one run."""

    alignments: Mapping[str, Alignment]  # by the name under which each is stored
    cost: Cost | None  # None where several share the work


@dataclass(frozen=True)
class Aligner(ABC):
    """Something that a benchmark runs on each family.

    It is sent to worker processes, so it must pickle.
    """

    name: str

    @property
    def names(self) -> Sequence[str]:
        """The names of the alignments that one run makes."""
        return [self.name]

    @property
    @abstractmethod
    def definition(self) -> str:
        """Describes exactly what runs.

        Runs under one name may be pooled only if this is the same.
        """

    @abstractmethod
    def run(self, records: Records, threads: int) -> Aligned:
        """Aligns one family, and measures the cost."""

    def warm_up(self, records: Records) -> None:
        """Aligns a scrap of a family before the first run, so that no run pays for loading."""
        self.run(records, 1)


@dataclass(frozen=True)
class OwnMethod(Aligner):
    """One of Colinea's methods, run in the worker's process."""

    method: Method

    @property
    def definition(self) -> str:
        """Colinea's version, and the method with its settings."""
        return f"colinea {__version__} {self.method!r}"

    def run(self, records: Records, threads: int) -> Aligned:
        """Aligns one family. The cost includes making the gapped text."""

        def align() -> Alignment:
            alignment = align_records(records, self.method, None, Runtime(threads))
            deque(alignment.blocks(), maxlen=0)  # other aligners pay for their gapped text too
            return alignment

        alignment, cost = metered(align)
        return Aligned({self.name: alignment}, cost)


@dataclass(frozen=True)
class AllStrategies(Aligner):
    """The framework's 80 strategies. They share their work, so none has a cost of its own."""

    @property
    def names(self) -> Sequence[str]:
        """The name of each strategy."""
        return list(STRATEGIES)

    @property
    def definition(self) -> str:
        """Colinea's version, and that the strategies ran together."""
        return f"colinea {__version__}, among all strategies"

    def run(self, records: Records, threads: int) -> Aligned:
        """Aligns one family by every strategy."""
        strategies = choose_strategies("*", {})
        return Aligned(
            explore_records(records, strategies, None, Runtime(threads)).alignments, None
        )

    def warm_up(self, records: Records) -> None:
        """Does nothing, since nothing is timed."""


def sweep(method: str, **values: Sequence[Any]) -> list[Aligner]:
    """Makes an aligner for each combination of these settings, named like amps:gap=10.

    >>> [aligner.name for aligner in sweep("accurate", seed=[1, 2])]
    ['accurate:seed=1', 'accurate:seed=2']
    """
    combinations = [dict(zip(values, each, strict=True)) for each in product(*values.values())]
    return [
        OwnMethod(
            method + "".join(f":{name}={value}" for name, value in settings.items()),
            resolve_method(method, settings),
        )
        for settings in combinations
    ]
