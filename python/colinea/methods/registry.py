"""The names of the methods."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any, Literal, get_args

from colinea.data.errors import OptionError
from colinea.methods.base import Method


def _on_demand(module: str, name: str, **settings: object) -> Callable[[], Method]:
    """Start-up pays only for the method that runs."""

    def make() -> Method:
        method: Method = getattr(import_module(f"colinea.methods.{module}"), name)(**settings)
        return method

    return make


SimilarityName = Literal["FULL", "QUICK", "LCS", "KMERS", "PROBA"]
ClusteringName = Literal["NJ", "UPGMA", "SLMIN", "SLMAX"]

# Such as F.NJ.P and K.UPGMA.CI: a similarity's initial, a tree and a class.
STRATEGIES: Mapping[str, Callable[[], Method]] = {
    f"{similarity[0]}.{clustering}.{kind}": _on_demand(
        "strategy",
        "Strategy",
        similarity=similarity,
        clustering=clustering,
        consistency="C" in kind,
        refinement="I" in kind,
    )
    for similarity in get_args(SimilarityName)
    for clustering in get_args(ClusteringName)
    for kind in ("P", "C", "I", "CI")
}

METHODS: Mapping[str, Callable[[], Method]] = {
    "auto": _on_demand("auto", "Auto"),
    "fast": _on_demand("fast", "Fast"),
    "accurate": _on_demand("accurate", "Accurate"),
    "deep": _on_demand("deep", "Deep"),
    "rna": _on_demand("rna", "Rna"),
    "probpfp": _on_demand("probpfp", "ProbPfp"),
    "palign": _on_demand("palign", "Palign"),
    "amps": _on_demand("amps", "Amps"),
    **STRATEGIES,
}


def resolve_method(method: str | Method, settings: Mapping[str, Any]) -> Method:
    """The named or given method, with these settings changed."""
    if not isinstance(method, Method):
        if method not in METHODS:
            from difflib import get_close_matches

            by_lower_case = {name.lower(): name for name in METHODS}
            close = get_close_matches(str(method).lower(), by_lower_case, n=1) or ["auto"]
            raise OptionError(f"unknown method {method!r}; try {by_lower_case[close[0]]!r}")
        method = METHODS[method]()
    return method.changed(settings)
