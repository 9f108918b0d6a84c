"""Refusing work that cannot fit in memory."""

from colinea.data.errors import TooLargeError
from colinea.runtime import machine

_ALWAYS_FITS = 30e6  # bytes; less than Python and NumPy themselves


def _describe_bytes(count: float) -> str:
    return f"{count / 1e9:,.1f} GB" if count >= 1e9 else f"{count / 1e6:,.0f} MB"


def fits_in_memory(needed: float) -> bool:
    """Whether this process may use so many bytes."""
    return needed <= _ALWAYS_FITS or needed <= machine.usable_memory()


def require_memory(needed: float, work: str, remedy: str = "") -> None:
    """Refuses work that cannot fit. `work` opens the message, and `remedy` ends it."""
    if not fits_in_memory(needed):
        raise TooLargeError(
            f"{work} needs about {_describe_bytes(needed)} of memory, but only "
            f"{_describe_bytes(machine.usable_memory())} can be used{remedy and '; '}{remedy}"
        )
