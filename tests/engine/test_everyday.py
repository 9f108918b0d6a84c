"""Exact sequence always lines up, whatever has been left out of it."""

import random

import numpy as np
import pytest

import colinea
import everyday
from everyday import is_exact, make, with_substitutions, without
from simulate import BASES, family, mutate, random_sequence

SEEDS = range(20)
every_edit = pytest.mark.parametrize(
    "kind",
    [
        everyday.gene_and_cdna,
        everyday.long_deletion,
        everyday.isoforms,
        everyday.unknown_runs,
        everyday.near_copies,
    ],
)
every_method = pytest.mark.parametrize("method", ["auto", "accurate", "fast"])


@every_edit
@every_method
def test_exact_copies_have_no_mismatch_and_no_spare_gap(kind, method):
    families = {seed: make(kind, seed) for seed in SEEDS}
    assert not [
        s for s, rows in families.items() if not is_exact(colinea.align(rows, method), rows)
    ]


@every_edit
@every_method
def test_a_few_substitutions_change_little(kind, method):
    families = [with_substitutions(make(kind, seed), random.Random(seed), 0.02) for seed in SEEDS]
    assert (
        np.mean([colinea.score(colinea.align(rows, method), rows).sp for rows in families]) > 0.99
    )


@every_method
def test_a_cdna_finds_its_exons_in_the_gene_of_another_species(method):
    rows = with_substitutions(make(everyday.gene_and_cdna, 3), random.Random(0), 0.1)
    assert colinea.score(colinea.align(rows, method), rows).sp > 0.97


@every_method
def test_both_sequences_may_pass_over_a_linker_of_their_own(method):
    first, second = random_sequence(70, 1), random_sequence(70, 2)
    rows = [first + random_sequence(length, length) + second for length in (150, 400)]
    layout = colinea.align(rows, method).layout
    assert (layout[0][:70] == layout[1][:70]).all()
    assert (layout[0][-70:] == layout[1][-70:]).all()


def test_duplicated_exons_are_aligned_within_a_nearly_identical_pair():
    before, exon, after = (random_sequence(length, length) for length in (200, 50, 210))
    twin = mutate(exon, change=0.45, indel=0)
    truth = [
        before + "WWWWWWWW" + exon + "----" + after,
        before + "--------" + twin + "PPPP" + after,
    ]
    assert colinea.score(colinea.align(truth), truth).sp > 0.98


@every_method
def test_a_shared_run_of_n_does_not_merge_two_gaps(method):
    whole = random_sequence(3000, letters=BASES)
    masked = without(whole, (0, 120), filler="N")
    rows = [whole, whole[:-1] + "N", without(masked, (300, 306)), without(masked, (315, 321))]
    assert is_exact(colinea.align(rows, method), rows)


@every_method
def test_a_short_substring_is_found(method):
    assert colinea.align(["GGCATACC", "ATA"], method, type="dna").rows[1] == "---ATA--"


@pytest.mark.parametrize("seed", range(5))
def test_a_missing_repeat_unit_stands_at_one_place(seed):
    before, unit, after = (random_sequence(n, n + seed, BASES) for n in (700, 72, 701))
    lacking = [mutate(before, k, 0.02, 0, BASES) + unit + after for k in range(4)]
    old = [before + unit * 2 + after, mutate(before, 9, 0.02, 0, BASES) + unit * 2 + after]
    for found in colinea.align(old + lacking), colinea.add(old, lacking, keep_length=True):
        assert len({row.index("-" * 72) for row in found.rows[2:]}) == 1


@pytest.mark.filterwarnings("ignore:.*no detectable homology")
def test_unrelated_flanks_leave_few_stray_residues():
    cores = family(10, 80, change=0.5)
    flanks = [random_sequence(30 + 9 * k, k + 1) for k in range(20)]
    rows = colinea.align([flanks[k] + core + flanks[-k - 1] for k, core in enumerate(cores)]).rows
    assert sum(len(run) == 1 for row in rows for run in row.split("-")[1:-1]) <= 10
