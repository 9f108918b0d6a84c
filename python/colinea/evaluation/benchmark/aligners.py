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
    alignments: Mapping[str, Alignment]  # by the name under which each is stored
    cost: Cost | None  # None where several share the work


@dataclass(frozen=True)
class Aligner(ABC):
    """It is sent to worker processes, so it must pickle."""

    name: str

    @property
    def names(self) -> Sequence[str]:
        """Of the alignments that one run makes."""
        return [self.name]

    @property
    @abstractmethod
    def definition(self) -> str:
        """Runs under one name may be pooled only if this is the same."""

    @abstractmethod
    def run(self, records: Records, threads: int) -> Aligned: ...

    def warm_up(self, records: Records) -> None:
        """Given a scrap of a family before the first run, so that no run pays for loading."""
        self.run(records, 1)


@dataclass(frozen=True)
class OwnMethod(Aligner):
    method: Method

    @property
    def definition(self) -> str:
        return f"colinea {__version__} {self.method!r}"

    def run(self, records: Records, threads: int) -> Aligned:
        def align() -> Alignment:
            alignment = align_records(records, self.method, None, Runtime(threads))
            deque(alignment.blocks(), maxlen=0)  # other aligners pay for their gapped text too
            return alignment

        alignment, cost = metered(align)
        return Aligned({self.name: alignment}, cost)


@dataclass(frozen=True)
class AllStrategies(Aligner):
    """The framework's 80. They share their work, so none has a cost of its own."""

    @property
    def names(self) -> Sequence[str]:
        return list(STRATEGIES)

    @property
    def definition(self) -> str:
        return f"colinea {__version__}, among all strategies"

    def run(self, records: Records, threads: int) -> Aligned:
        strategies = choose_strategies("*", {})
        return Aligned(
            explore_records(records, strategies, None, Runtime(threads)).alignments, None
        )

    def warm_up(self, records: Records) -> None:
        """Nothing is timed."""


def sweep(method: str, **values: Sequence[Any]) -> list[Aligner]:
    """The method with each combination of these settings, named like amps:gap=10.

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
