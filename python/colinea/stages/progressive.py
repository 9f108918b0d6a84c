"""Progressive alignment: merging profiles up a guide tree, whatever a profile is made of."""

from functools import partial
from typing import Protocol, TypeVar

import numpy as np

from colinea.data.arrays import Indices
from colinea.data.layout import ColumnMerge, Layout
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.runtime.threads import for_each_in_runs

Profile = TypeVar("Profile")


class ProfileAligner(Protocol[Profile]):
    def leaf(self, sequence: int) -> Profile:
        """The profile of one sequence."""

    def profile_of(self, sequences: Indices, layout: Layout) -> Profile:
        """The profile of these sequences, aligned as in the layout. Only refinement needs it."""

    def align(self, first: Profile, second: Profile) -> ColumnMerge:
        """The best alignment of two profiles."""

    def join(self, first: Profile, second: Profile, merge: ColumnMerge) -> Profile:
        """The profile of both, once aligned."""


def align_progressively(
    tree: Tree,
    aligner: ProfileAligner[Profile],
    runtime: Runtime,
    single_threaded: ProfileAligner[Profile] | None = None,
) -> Layout:
    """Merges profiles up the guide tree, and returns each residue's final column. Needs two leaves.

    Given the same aligner on one thread, small subtrees take a thread each.
    """
    profiles: dict[int, Profile] = {}
    merges: dict[int, ColumnMerge] = {}

    def make(aligner: ProfileAligner[Profile], node: int) -> None:
        if node < tree.leaf_count:
            profiles[node] = aligner.leaf(node)
            return
        first, second = (profiles.pop(child) for child in tree.children(node))
        merges[node] = aligner.align(first, second)
        if node != tree.root:
            profiles[node] = aligner.join(first, second, merges[node])

    def report() -> None:
        runtime.report("merging", len(merges), len(tree.joins))

    made: set[int] = set()
    if single_threaded:
        runs = [tree.bottom_up(top) for top in _subtrees(tree, runtime.threads)]
        for_each_in_runs(partial(make, single_threaded), runs, runtime.threads, report)
        made.update(*runs)
    for node in tree.bottom_up():
        if node not in made:
            make(aligner, node)
            report()
    return _lay_out(tree, merges)


def _subtrees(tree: Tree, threads: int) -> list[int]:
    """The tops of the subtrees that are small enough to share evenly, the largest first."""
    most, sizes = max(tree.leaf_count // (2 * threads), 1), tree.sizes
    tops = [
        child
        for node, *children in tree.top_down()
        for child in children
        if sizes[child] <= most < sizes[node]
    ]
    return sorted(tops, key=sizes.__getitem__, reverse=True)


def _lay_out(tree: Tree, merges: dict[int, ColumnMerge]) -> Layout:
    """Hands final column numbers down the tree, so that no residue is renumbered twice."""
    width = merges[tree.root].width
    columns = {tree.root: np.arange(width, dtype=np.int32)}
    for node, left, right in tree.top_down():
        final, merge = columns.pop(node), merges.pop(node)
        columns[left], columns[right] = final[merge.first], final[merge.second]
    return Layout.of_rows([columns[leaf] for leaf in range(tree.leaf_count)], width)
