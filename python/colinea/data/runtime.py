"""What the work may use. None of it changes a result."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeAlias

from colinea import _core
from colinea.data.caching import cached_property
from colinea.data.errors import OptionError
from colinea.runtime.machine import threads_with_room, usable_cores

# Called with the name of a stage, the steps done, and the steps that it has.
Progress: TypeAlias = Callable[[str, int, int], None]

SIMD_TARGETS = tuple(_core.supported_targets())
_MOST_THREADS = 4096


def default_simd() -> str:
    """The instruction set that COLINEA_SIMD names, or else the best that this CPU has."""
    return os.environ.get("COLINEA_SIMD") or SIMD_TARGETS[-1]


@dataclass(frozen=True)
class Runtime:
    """The threads, the callback for progress, and the instruction set."""

    threads: int = 1
    progress: Progress | None = None
    simd: str = field(default_factory=default_simd)

    def __post_init__(self) -> None:
        if not 1 <= self.threads <= _MOST_THREADS:
            raise OptionError(f"threads must be from 1 to {_MOST_THREADS}, not {self.threads}")
        if self.simd not in SIMD_TARGETS:
            raise OptionError(
                f"COLINEA_SIMD is {self.simd!r}, but this CPU has only {', '.join(SIMD_TARGETS)}"
            )

    @classmethod
    def using(cls, threads: int | None, progress: Progress | None = None) -> "Runtime":
        """The runtime for a user's thread count. None is all the cores that the process may use."""
        return cls(threads_with_room(usable_cores() if threads is None else threads), progress)

    @cached_property
    def native(self) -> _core.Runtime:
        """What the kernels take."""
        return _core.Runtime(self.threads, self.simd, None)

    @cached_property
    def on_one_thread(self) -> "Runtime":
        """The runtime for work that is already spread over the threads."""
        return self if self.threads == 1 else replace(self, threads=1)

    def native_for(self, stage: str) -> _core.Runtime:
        """What the kernels take for a long call, which then reports its own progress."""
        if self.progress is None:
            return self.native
        return _core.Runtime(self.threads, self.simd, partial(self.progress, stage))

    def without_progress(self) -> "Runtime":
        """The same runtime, for the small parts of a stage that reports for itself."""
        return replace(self, progress=None)

    def report(self, stage: str, done: int, total: int) -> None:
        """Tells the user's callback how far a stage has come."""
        if self.progress is not None:
            self.progress(stage, done, total)
