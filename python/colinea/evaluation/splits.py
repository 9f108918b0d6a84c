"""The Robinson-Foulds distance between two trees, taken as unrooted."""

from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from colinea.data.errors import InputError
from colinea.io.newick import Newick
from colinea.io.sources import load_tree


@dataclass(frozen=True)
class TreeDistance:
    """A Robinson-Foulds distance, as a count and as a share."""

    distance: int  # the splits of the leaves that only one of the trees has
    normalised: float  # over the splits of both, from 0 to 1
    leaves: int


def _load(tree: object, source: str) -> tuple[Newick, dict[str, int], str]:
    """The tree, each leaf's node by name, and the source's name."""
    parsed = load_tree(tree)
    # Newick takes an underscore for a space.
    names = [parsed.labels[node].replace(" ", "_") for node in parsed.leaves]
    name, count = Counter(names).most_common(1)[0]
    if count > 1:
        raise InputError(f"{source}: {count} leaves are named {name!r}")
    return parsed, dict(zip(names, parsed.leaves, strict=True)), source


def _sides(tree: Newick, leaves: list[int]) -> list[tuple[int, int, int]]:
    """For each split, the lowest and highest leaf number and the count, on the side without leaf 0.

    `leaves` has the node of each leaf number. Hanging the tree from leaf 0 makes each side a clade.
    """
    parents = list(tree.parents)
    path = [leaves[0]]
    while parents[path[-1]] >= 0:
        path.append(parents[path[-1]])
    for lower, upper in pairwise(path):
        parents[upper] = lower
    low, high, size = [len(leaves)] * len(parents), [0] * len(parents), [0] * len(parents)
    for number, node in enumerate(leaves):
        low[node], high[node], size[node] = number, number, 1
    on_path = set(path)
    children_first = [node for node in reversed(range(len(parents))) if node not in on_path]
    for node in children_first + path[:0:-1]:
        parent = parents[node]
        low[parent], high[parent] = min(low[parent], low[node]), max(high[parent], high[node])
        size[parent] += size[node]
    return [side for side in zip(low, high, size, strict=True) if 1 < side[2] < len(leaves) - 1]


def robinson_foulds(first: object, second: object) -> TreeDistance:
    """Counts the splits that only one of two trees has.

    Each is a Newick file or string, or a Biopython tree. They must have the same leaves.

    >>> robinson_foulds("((a,b),c,(d,e));", "((a,c),b,(d,e));")
    TreeDistance(distance=2, normalised=0.5, leaves=5)
    """
    trees = _load(first, "the first tree"), _load(second, "the second tree")
    for (_, own, source), (_, other, other_source) in (trees, trees[::-1]):
        if lacking := [name for name in own if name not in other]:
            raise InputError(f"{source}: leaf {lacking[0]!r} is not in {other_source}")
    # Day's algorithm: with the leaves numbered in the first tree's order, each of its sides is an
    # interval. A side of the second is fixed by its ends and count only if it is an interval too.
    names = list(trees[0][1])
    ours, theirs = (_sides(tree, [nodes[name] for name in names]) for tree, nodes, _ in trees)
    # Nodes with one child repeat a side; different sides of one tree never look alike.
    total, shared = len(set(ours)) + len(set(theirs)), len(set(ours) & set(theirs))
    return TreeDistance(total - 2 * shared, (total - 2 * shared) / max(1, total), len(names))
