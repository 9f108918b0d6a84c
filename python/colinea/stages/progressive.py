"""Progressive alignment: merging profiles up a guide tree, whatever a profile is made of."""

from collections.abc import Callable, Iterator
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


def align_progressively(
    tree: Tree, aligner: ProfileAligner[Profile], runtime: Runtime, at_once: int = 1
) -> Layout:
    """The tree needs at least two leaves. With `at_once`, that many threads call the aligner."""
    profiles: dict[int, Profile] = {}
    merges: dict[int, ColumnMerge] = {}

    def make(node: int) -> int:
        if node < tree.leaf_count:
            profiles[node] = aligner.leaf(node)
            return node
        first, second = (profiles.pop(child) for child in tree.children(node))
        merges[node] = aligner.align(first, second)
        if node != tree.root:
            profiles[node] = aligner.join(first, second, merges[node])
        return node

    for node in map(make, tree.bottom_up()) if at_once == 1 else _in_threads(make, tree, at_once):
        if node >= tree.leaf_count:
            runtime.report("merging", len(merges), len(tree.joins))
    if tree.root not in merges:
        return align_progressively(tree, aligner, runtime)
    return _lay_out(tree, merges)


def _in_threads(make: Callable[[int], int], tree: Tree, threads: int) -> Iterator[int]:
    """Makes each node once its children are made. Leaves fill the time that merges leave idle.

    It stops short if the process may start no more threads.
    """
    from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

    parents = {child: node for node, *children in tree.top_down() for child in children}
    ready = [node for node in reversed(tree.bottom_up()) if node < tree.leaf_count]
    made: set[int] = set()
    running: set[Future[int]] = set()
    with ThreadPoolExecutor(threads) as pool:
        while ready or running:
            while ready and len(running) <= threads:
                try:
                    running.add(pool.submit(make, ready.pop()))
                except RuntimeError:
                    return
            finished, running = wait(running, return_when=FIRST_COMPLETED)
            for node in map(Future.result, finished):
                made.add(node)
                if node in parents and made.issuperset(tree.children(parents[node])):
                    ready.append(parents[node])
                yield node


def _lay_out(tree: Tree, merges: dict[int, ColumnMerge]) -> Layout:
    """Hands final column numbers down the tree, so that no residue is renumbered twice."""
    width = merges[tree.root].width
    columns = {tree.root: np.arange(width, dtype=np.int32)}
    for node, left, right in tree.top_down():
        final, merge = columns.pop(node), merges.pop(node)
        columns[left], columns[right] = final[merge.first], final[merge.second]
    return Layout.of_rows([columns[leaf] for leaf in range(tree.leaf_count)], width)
