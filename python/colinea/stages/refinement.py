"""Iterative refinement: split an alignment in two, and align the halves again."""

import random
from collections.abc import Callable, Sequence
from typing import TypeAlias

import numpy as np

from colinea.data.arrays import Doubles, Indices, Mask, starts_of
from colinea.data.layout import ColumnMerge, Layout
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.stages.posteriors import all_pairs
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


def tree_splits(tree: Tree) -> list[Mask]:
    """The leaves below each edge, farthest from the root first. The root's two edges are one."""
    depths = [0] * (tree.root + 1)
    for node, left, right in tree.top_down():
        depths[left] = depths[right] = depths[node] + 1
    below = list(np.eye(tree.leaf_count, dtype=np.bool_))
    for left, right in tree.joins:
        below.append(below[left] | below[right])
    return [below[node] for node in sorted(range(tree.root), key=lambda node: -depths[node])[:-1]]


def realign(
    layout: Layout,
    side: Mask,
    profile_of: ProfileOf[Profile],
    align: Callable[[Profile, Profile], ColumnMerge],
) -> Layout:
    """Aligns the rows on this side with the others, keeping each half as it is."""
    lengths = layout.starts[1:] - layout.starts[:-1]
    on_side = side.repeat(lengths)
    # A table has a row for each half and an entry for each column. This is each residue's entry.
    entries = np.where(side, 0, layout.width).repeat(lengths) + layout.columns
    is_filled = np.zeros((2, layout.width), np.bool_)
    is_filled.ravel()[entries] = True
    numbers = is_filled.cumsum(axis=1, dtype=np.int32) - 1  # without the half's empty columns
    columns = numbers.take(entries)

    def half(rows: Mask, residues: Mask, width: int) -> Profile:
        members = rows.nonzero()[0]
        return profile_of(members, Layout(columns[residues], starts_of(lengths[members]), width))

    first_width, second_width = (numbers[:, -1] + 1).tolist()
    merge = align(half(side, on_side, first_width), half(~side, ~on_side, second_width))
    numbers[is_filled] = np.concatenate([merge.first, merge.second])
    return Layout(numbers.take(entries), layout.starts, merge.width)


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


def refine_while_better(
    layout: Layout,
    splits: Sequence[Mask],
    profile_of: ProfileOf[Profile],
    align: Callable[[Profile, Profile], ColumnMerge],
    score_pairs: Callable[[Layout, Indices], Doubles],
    passes: int,
    runtime: Runtime,
) -> Layout:
    """Keeps a realignment only if it raises the sum of `score_pairs` over all pairs of rows.

    It stops once every split has been tried on the same alignment, or after `passes` of them all.
    """
    pairs = all_pairs(len(layout))
    xs, ys = pairs.T.copy()
    scores, untried = score_pairs(layout, pairs), len(splits)
    for step in range(passes * len(splits)):
        side = splits[step % len(splits)]
        candidate = realign(layout, side, profile_of, align)
        untried -= 1
        if not np.array_equal(candidate.columns, layout.columns):
            # Only the pairs that cross the split can have changed.
            crossing = (side.take(xs) != side.take(ys)).nonzero()[0]
            new_scores = score_pairs(candidate, pairs.take(crossing, axis=0))
            if new_scores.sum() > scores[crossing].sum():
                # The same split would only give this alignment again.
                layout, scores[crossing], untried = candidate, new_scores, len(splits) - 1
        runtime.report("refining", step % len(splits) + 1, len(splits))
        if not untried:
            break
    return layout
