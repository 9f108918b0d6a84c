"""Refusing work that cannot fit in memory, and naming a method that would."""

from dataclasses import replace

from colinea.data.family import Family
from colinea.data.limits import fits_in_memory, require_memory
from colinea.data.runtime import Runtime
from colinea.methods.base import Method
from colinea.methods.registry import resolve_method

# Offered in this order.
_LEANER_METHODS = ("auto", "fast")


def runtime_that_fits(method: Method, family: Family, runtime: Runtime, source: str) -> Runtime:
    """Lowers the threads until the method fits. Only what one thread cannot do is refused."""
    threads = runtime.threads
    while not fits_in_memory(needed := method.memory_needed(family, threads)):
        if threads == 1:
            size = f"{len(family):,} sequences of up to {family.lengths.max():,} residues"
            require_memory(needed, f"{source}: aligning {size}", _what_would_fit(family))
        threads = max(1, threads * 3 // 4)
    return runtime if threads == runtime.threads else replace(runtime, threads=threads)


def _what_would_fit(family: Family) -> str:
    for name in _LEANER_METHODS:
        if fits_in_memory(resolve_method(name, {}).memory_needed(family, 1)):
            return f"--method {name} would fit"
    return "no method would fit, so align a sample and use `colinea add --keep-length` for the rest"
