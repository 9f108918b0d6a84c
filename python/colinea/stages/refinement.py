"""Iterative refinement: split an alignment in two, and align the halves again."""

import random
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from colinea.data.arrays import Indices, Mask
from colinea.data.layout import ColumnMerge, Layout
from colinea.data.runtime import Runtime
from colinea.stages.progressive import Profile

# Makes the profile of these sequences, aligned as in the layout.
ProfileOf: TypeAlias = Callable[[Indices, Layout], Profile]


def random_splits(count: int, rounds: int, seed: int) -> list[Mask]:
    """Up to `rounds` different ways to divide `count` sequences, with neither side empty."""
    generator = random.Random(seed)
    sides = (generator.randrange(1, 1 << (count - 1)) for _ in range(rounds))
    return [
        np.array([side >> k & 1 for k in range(count)], np.bool_) for side in dict.fromkeys(sides)
    ]


def realign(
    layout: Layout,
    side: Mask,
    profile_of: ProfileOf[Profile],
    align: Callable[[Profile, Profile], ColumnMerge],
) -> Layout:
    """Aligns the rows on this side with the others, keeping each half as it is."""
    members = np.flatnonzero(side), np.flatnonzero(~side)
    first, second = (layout.take(rows).without_empty_columns() for rows in members)
    merge = align(profile_of(members[0], first), profile_of(members[1], second))
    on_side = np.repeat(side, np.diff(layout.starts))
    columns = np.empty_like(layout.columns)
    columns[on_side], columns[~on_side] = merge.first[first.columns], merge.second[second.columns]
    return Layout(columns, layout.starts, merge.width)


def refine(
    layout: Layout,
    splits: Sequence[Mask],
    profile_of: ProfileOf[Profile],
    align: Callable[[Profile, Profile], ColumnMerge],
    runtime: Runtime,
) -> Layout:
    """Realigns at each split in turn. The old alignment is a candidate, so none can score worse."""
    for done, side in enumerate(splits, 1):
        layout = realign(layout, side, profile_of, align)
        runtime.report("refining", done, len(splits))
    return layout
