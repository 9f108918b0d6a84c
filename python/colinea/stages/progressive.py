"""Progressive alignment: merging profiles up a guide tree, whatever a profile is made of."""

from typing import Protocol, TypeVar

import numpy as np

from colinea.data.layout import ColumnMerge, Layout
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree

Profile = TypeVar("Profile")


class ProfileAligner(Protocol[Profile]):
    def leaf(self, sequence: int) -> Profile:
        """The profile of one sequence."""

    def align(self, first: Profile, second: Profile) -> ColumnMerge:
        """The best alignment of two profiles."""

    def join(self, first: Profile, second: Profile, merge: ColumnMerge) -> Profile:
        """The profile of both, once aligned."""


def align_progressively(tree: Tree, aligner: ProfileAligner[Profile], runtime: Runtime) -> Layout:
    """The tree needs at least two leaves."""
    profiles: dict[int, Profile] = {}
    merges: dict[int, ColumnMerge] = {}
    for node in tree.bottom_up():
        if node < tree.leaf_count:
            profiles[node] = aligner.leaf(node)
            continue
        first, second = (profiles.pop(child) for child in tree.children(node))
        merges[node] = aligner.align(first, second)
        if node != tree.root:
            profiles[node] = aligner.join(first, second, merges[node])
        runtime.report("merging", len(merges), len(tree.joins))
    return _lay_out(tree, merges)


def _lay_out(tree: Tree, merges: dict[int, ColumnMerge]) -> Layout:
    """Hands final column numbers down the tree, so that no residue is renumbered twice."""
    width = merges[tree.root].width
    columns = {tree.root: np.arange(width, dtype=np.int32)}
    for node, left, right in tree.top_down():
        final, merge = columns.pop(node), merges.pop(node)
        columns[left], columns[right] = final[merge.first], final[merge.second]
    return Layout.of_rows([columns[leaf] for leaf in range(tree.leaf_count)], width)
