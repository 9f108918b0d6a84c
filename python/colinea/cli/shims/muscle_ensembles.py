"""MUSCLE 5's ensembles: replicate alignments, under perturbed gap costs and permuted trees."""

import copy
import random
from typing import NamedTuple

from colinea.cli.shims.call import (
    align_afresh,
    open_outputs,
    read_input,
    type_of,
    warn_of,
    write_rows,
)
from colinea.cli.shims.muscle import PERMUTATIONS, MuscleCall
from colinea.data.errors import OptionError
from colinea.data.tree import Tree
from colinea.data.tree_builder import TreeBuilder

_STRATIFIED_SEEDS, _DIVERSIFIED_REPLICATES = 4, 100
# A perturbed cost is within this factor of the default, before scoring.py compresses it.
_MOST_PERTURBATION = 3


class Replicate(NamedTuple):
    """One member of an ensemble."""

    permutation: str
    seed: int  # of the perturbation; 0 for none

    @property
    def label(self) -> str:
        """Its name in an ensemble file, such as abc.1."""
        return f"{self.permutation}.{self.seed}"


def _replicates(call: MuscleCall) -> list[Replicate]:
    if not (call.ensemble or call.replicates):
        permutations = PERMUTATIONS if call.permutation == "all" else [call.permutation]
        return [Replicate(permutation, call.perturbation) for permutation in permutations]
    if call.perturbation or call.permutation != "none":
        raise OptionError("-perturb and -perm cannot be given for an ensemble, which has its own")
    if call.ensemble == "stratified":
        seeds = range(call.replicates or _STRATIFIED_SEEDS)
        return [Replicate(permutation, seed) for seed in seeds for permutation in PERMUTATIONS]
    seeds = range(call.replicates or _DIVERSIFIED_REPLICATES)
    return [Replicate(PERMUTATIONS[seed % len(PERMUTATIONS)], seed) for seed in seeds]


def _clade_nearest(tree: Tree, leaves: set[int], size: float) -> set[int]:
    """Of these leaves, those below the node that has the nearest to `size` of them."""
    counts = [int(leaf in leaves) for leaf in range(tree.leaf_count)]
    for left, right in tree.joins:
        counts.append(counts[left] + counts[right])
    nodes = [node for node, count in enumerate(counts) if 0 < count < len(leaves)]
    return leaves.intersection(tree.leaves(min(nodes, key=lambda node: abs(counts[node] - size))))


def permuted(tree: Tree, permutation: str) -> Tree:
    """Cuts a tree into thirds a, b and c, and joins them in the order that is named."""
    everything = set(range(tree.leaf_count))
    a = _clade_nearest(tree, everything, len(everything) / 3)
    b = _clade_nearest(tree, everything - a, len(everything - a) / 2)
    thirds = {"a": a, "b": b, "c": everything - a - b}
    builder = TreeBuilder(tree.leaf_count)
    first, second, third = (
        builder.graft(tree, {leaf: leaf for leaf in thirds[letter]}) for letter in permutation
    )
    builder.join_all([builder.join_all([first, second]), third])
    return builder.finish()


def _perturbed(call: MuscleCall, seed: int) -> MuscleCall:
    """A copy of the call, with an opening cost drawn at random around its own."""
    changed = copy.copy(call)
    if seed:
        opening = call.gap_open or call.default_costs(call.type == "protein").open
        changed.gap_open = opening * _MOST_PERTURBATION ** random.Random(seed).uniform(-1, 1)
    return changed


def write_replicates(call: MuscleCall) -> None:
    """Aligns each replicate, and writes them as an ensemble file, or one file each for an "@"."""
    trees = call.tree_in, call.tree_out, call.first_tree
    if any(trees) or call.merge or call.formatted_outputs or call.format != "fasta":
        raise OptionError(
            "-stratified, -diversified, -replicates, -perturb and -perm take no tree, no profile "
            "and no format but FASTA"
        )
    replicates = _replicates(call)
    pattern = call.output
    paths = [pattern.replace("@", replicate.label, 1) for replicate in replicates]
    call.output = paths[0]
    with open_outputs(call, call.log, *set(paths) - {call.output}) as outputs:
        records = read_input(call)
        call.type = type_of(call, records)
        plain = align_afresh(call, records)
        warn_of(call, plain.warnings)
        assert plain.tree is not None
        for path in dict.fromkeys(paths):
            members = [each for each, own in zip(replicates, paths, strict=True) if own == path]
            with outputs.open(path, "") as stream:
                for member in members:
                    tree = None
                    if member.permutation != "none" and len(records) > 2:
                        tree = permuted(plain.tree, member.permutation)
                    if len(members) > 1:
                        stream.write(f"<{member.label}\n".encode())
                    alignment = align_afresh(_perturbed(call, member.seed), records, tree)
                    write_rows(call, alignment, stream, "fasta")
