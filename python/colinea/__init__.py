"""Fast and accurate multiple alignment of protein, DNA and RNA sequences."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

__all__ = [
    "Alignment",
    "ColineaError",
    "ColineaWarning",
    "InputError",
    "OptionError",
    "PairwiseAlignment",
    "TooLargeError",
    "align",
    "pairwise",
    "pairwise_scores",
    "read_alignment",
    "score",
    "write_alignment",
]

if TYPE_CHECKING:
    from colinea.api import (
        Alignment,
        ColineaError,
        ColineaWarning,
        InputError,
        OptionError,
        PairwiseAlignment,
        TooLargeError,
        align,
        pairwise,
        pairwise_scores,
        read_alignment,
        score,
        write_alignment,
    )
else:
    # Loaded on first use, so that the command can configure NumPy before importing it.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'colinea' has no attribute {name!r}")
        globals()[name] = getattr(import_module("colinea.api"), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
