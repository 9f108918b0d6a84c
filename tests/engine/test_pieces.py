"""Pieces of a sequence stand at their source, with no option."""

import numpy as np
import pytest

import colinea
import everyday
from everyday import is_exact, make, only
from simulate import BASES, mutate, random_sequence

both_methods = pytest.mark.parametrize("method", ["auto", "fast"])
GENOME = random_sequence(3000, letters=BASES)


@both_methods
@pytest.mark.parametrize(
    "kind",
    [everyday.reads, everyday.amplicons, everyday.primers, everyday.peptides, everyday.tiles],
)
def test_every_exact_piece_is_placed(kind, method):
    for seed, count in enumerate([2, 3, 5, 10, 30, 100] * 3 + [2000]):
        rows = make(kind, seed, count)
        assert is_exact(colinea.align(rows, method), rows), seed


@both_methods
def test_reads_with_errors_follow_their_own_genome(method):
    other = mutate(GENOME, change=0.3, indel=0, letters=BASES)
    starts = range(0, 2700, 150)
    reads = [mutate(other[at : at + 300], at, 0.02, 0.002, BASES) for at in starts]
    layout = colinea.align([GENOME, other, *reads], method).layout
    for row, at in enumerate(starts, 2):
        assert np.isin(layout[row], layout[1][at : at + 300]).mean() > 0.97


@both_methods
def test_contigs_that_do_not_meet_are_not_stacked(method):
    rows = [only(GENOME, at, at + 400) for at in (0, 250, 500, 1800, 2050, 2300)]
    found = colinea.align(rows, method)
    assert found.width == 1800
    assert is_exact(found, rows)


def test_a_terminal_repeat_does_not_chain_two_genomes():
    repeat = random_sequence(300, 1, BASES)
    genomes = [repeat + mutate(GENOME, k, 0.15, 0, BASES) + repeat for k in range(3)]
    assert colinea.align(genomes).width < 3650


def test_the_plan_counts_the_pieces_and_the_tree_has_them():
    found = colinea.align([GENOME, GENOME[100:400], GENOME[2000:2200]])
    assert found.details["plan"]["pieces"] == 2
    assert found.tree.leaf_count == 3
