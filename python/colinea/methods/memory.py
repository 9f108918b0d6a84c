"""Refusing a method that cannot fit in memory, and naming one that would."""

from colinea.data.family import Family
from colinea.data.machine import fits_in_memory, require_memory
from colinea.methods.base import Method
from colinea.methods.registry import resolve_method

# Offered in this order.
_LEANER_METHODS = ("auto", "fast")


def threads_that_fit(method: Method, family: Family, threads: int, source: str) -> int:
    """At most `threads`. Fewer give the same result, so only what one cannot do is refused."""
    while not fits_in_memory(needed := method.memory_needed(family, threads)):
        if threads == 1:
            size = f"{len(family):,} sequences of up to {family.lengths.max():,} residues"
            require_memory(needed, f"{source}: aligning {size}", _what_would_fit(family))
        threads = max(1, threads * 3 // 4)
    return threads


def _what_would_fit(family: Family) -> str:
    for name in _LEANER_METHODS:
        if fits_in_memory(resolve_method(name, {}).memory_needed(family, 1)):
            return f"--method {name} would fit"
    return "no method would fit, so align a sample and use `colinea add --keep-length` for the rest"
