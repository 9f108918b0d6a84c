"""What every method is."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from colinea.data.errors import OptionError
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime


@dataclass(frozen=True, kw_only=True)
class Method(ABC):
    """A method's fields are its settings. It is given at least two sequences, none empty."""

    # Whether it is given each distinct sequence once, sorted by content, or all in input order.
    ignores_order: ClassVar[bool] = False

    seed: int = 0

    @abstractmethod
    def align(self, family: Family, runtime: Runtime) -> Layout: ...

    @abstractmethod
    def memory_needed(self, family: Family, threads: int) -> float:
        """An estimate of its peak, in bytes."""

    def require_at_least(self, least: float, *settings: str) -> None:
        for name in settings:
            if not getattr(self, name) >= least:
                raise OptionError(f"{name} must be at least {least}, not {getattr(self, name)}")
