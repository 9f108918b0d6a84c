"""Ways to divide a set's families. Each gives a mask per label."""

import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from colinea.data.arrays import Doubles, Mask
from colinea.evaluation.benchmark.table import Table

Groups: TypeAlias = dict[str, Mask]

# OXBench names a subfamily after its family: 12s103 and 12t107 come from family 12.
_OXBENCH_FAMILY = re.compile(r"_*(\d+)[st]\d+")
_LARGEST_SMALL_FAMILY = 8


def _bands(identity: Doubles, edges: Sequence[int]) -> Groups:
    bands = np.where(np.isnan(identity), -1, np.digitize(100 * identity, edges[1:-1]))
    return {f"{edges[k]}-{edges[k + 1]}%": bands == k for k in range(len(edges) - 1)}


def by_subset(table: Table) -> Groups:
    """Groups families by the subset that their names show, such as RV11."""
    subsets = table.families["subset"]
    return {name or "other": subsets == name for name in sorted(set(subsets.tolist()))}


def by_identity(table: Table) -> Groups:
    """Groups families into the framework paper's three bands of identity."""
    return _bands(table.families["identity"], (0, 20, 40, 100))


def by_oxbench_identity(table: Table) -> Groups:
    """Groups families into OXBench's five bands of identity over the shorter sequence."""
    return _bands(table.families["identity_over_shorter"], (0, 10, 20, 30, 50, 100))


def by_size(table: Table) -> Groups:
    """Groups families into OXBench's subsets by their number of sequences. They overlap."""
    sequences = table.families["sequences"]
    return {
        "pairwise": sequences == 2,
        "multiple": sequences > 2,
        "small": sequences <= _LARGEST_SMALL_FAMILY,
    }


def parent_family(name: str) -> str:
    """Names the OXBench family that this one is a part of, or else this one.

    Families with one parent share sequences, so they must stay on one side of a split.
    """
    match = _OXBENCH_FAMILY.fullmatch(name)
    return match[1] if match else name


def by_half(table: Table) -> Groups:
    """Splits families as OXBench does: in order of identity, they go to each half in turn."""
    names = [parent_family(name) for name in table.families["name"].tolist()]
    _, parents, sizes = np.unique(names, return_inverse=True, return_counts=True)
    identity = np.bincount(parents, table.families["identity_over_shorter"]) / sizes
    ranks = np.argsort(np.argsort(identity, kind="stable"), kind="stable")
    is_training = ranks[parents] % 2 == 0
    return {"train": is_training, "test": ~is_training}


GROUPINGS: dict[str, Callable[[Table], Groups]] = {
    "subset": by_subset,
    "identity band": by_identity,
    "OXBench identity band": by_oxbench_identity,
    "OXBench subset": by_size,
    "OXBench half": by_half,
}
