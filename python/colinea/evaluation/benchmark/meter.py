"""What a piece of work costs."""

import resource
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeVar

_Value = TypeVar("_Value")
_BYTES_PER_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Cost(NamedTuple):
    """The time and memory of one run."""

    cpu_seconds: float  # over all threads and child processes
    wall_seconds: float
    peak_bytes: int  # resident, in the largest process


def peak_bytes(usage: resource.struct_rusage) -> int:
    """The peak resident memory in a resource usage, in bytes on any system."""
    return usage.ru_maxrss * _BYTES_PER_RSS_UNIT


def forget_peak() -> None:
    """Resets the process's peak memory. Only Linux can; elsewhere it counts from the start."""
    with suppress(OSError):
        Path("/proc/self/clear_refs").write_text("5")


def metered(work: Callable[[], _Value]) -> tuple[_Value, Cost]:
    """Runs the work, and measures its cost. The process must do nothing else meanwhile."""
    cpu, wall = time.process_time(), time.perf_counter()
    value = work()
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    return value, Cost(cpu, wall, peak_bytes(resource.getrusage(resource.RUSAGE_SELF)))
