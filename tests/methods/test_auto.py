"""The routes of `auto` and `fast` that only large or long input takes."""

import numpy as np
import pytest

import colinea
from colinea import _core
from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import SIMD_TARGETS, Runtime
from colinea.engine.neighbours import spanning_tree
from colinea.methods.auto import Auto
from simulate import BASES, family, mutate, random_sequence, true_alignment

both_methods = pytest.mark.parametrize("method", ["auto", "fast"])


def assert_whole(alignment, sequences):
    assert [row.replace("-", "") for row in alignment.rows] == [
        s.replace("-", "") for s in sequences
    ]
    assert len(np.unique(alignment.layout.columns)) == alignment.width


@both_methods
@pytest.mark.filterwarnings("ignore:.*no detectable homology")
def test_thousands_of_sequences_with_fragments_and_strangers(method, monkeypatch):
    truth = true_alignment(1600, 60, change=0.25, indel=0.002)
    extras = [s[20:45] for s in family(20, 60)] + [random_sequence(90, k) for k in range(20)]
    settings = {"effort": 0.02} if method == "auto" else {}
    found = colinea.align(truth + extras, method, threads=1, **settings)
    assert_whole(found, truth + extras)
    assert colinea.score(found, truth).sp > 0.97
    assert found.width < 60 + 20 * 90 / 4
    monkeypatch.setenv("COLINEA_SIMD", SIMD_TARGETS[0])
    assert colinea.align(truth + extras, method, threads=3, **settings) == found


@both_methods
def test_genomes_with_unknown_runs_ragged_ends_and_large_indels(method):
    rows = true_alignment(5, 30_000, change=0.004, indel=0.0003, letters=BASES)

    def blank(row, start, end, letter):
        return row[:start] + "".join(c if c == "-" else letter for c in row[start:end]) + row[end:]

    rows[0] = blank(rows[0], 5000, 7000, "n")  # lower case: where its gaps fall cannot be known
    rows[1] = blank(rows[1], 0, 900, "-")
    rows[2] = blank(rows[2], 12_000, 18_000, "-")
    rows[3] = blank(rows[3], 29_000, 31_000, "-")
    found = colinea.align(rows, method)
    assert_whole(found, rows)
    assert colinea.score(found, rows).sp > 0.995
    assert found.width < 1.002 * len(rows[0])


def test_short_relatives_find_their_place_in_long_sequences():
    long = random_sequence(6000)
    sequences = [long, mutate(long, 1, 0.5), *(mutate(long[900:1100], k, 0.4) for k in range(4))]
    found = colinea.align(sequences)
    assert_whole(found, sequences)
    assert np.isin(found.layout[2], found.layout[0][890:1110]).mean() > 0.8


@pytest.mark.parametrize("length", [100, 3000])
def test_a_gene_finds_its_place_in_a_genome(length):
    genome = random_sequence(100_000, letters=BASES)
    gene = mutate(genome[60_000 : 60_000 + length], change=0.05, indel=0, letters=BASES)
    found = colinea.align([genome, mutate(genome, change=0.01, indel=0, letters=BASES), gene])
    assert (found.layout[2] == found.layout[0][60_000 : 60_000 + length]).mean() > 0.95


def test_a_given_tree_is_kept_when_the_family_is_clustered():
    truth = true_alignment(40, 50, change=0.3, indel=0.01)
    sequences = Family.of_text(PROTEIN, [row.replace("-", "") for row in truth])
    tree = spanning_tree(sequences, Runtime()).forest.tree()
    result = Auto(effort=0).align(sequences, Runtime(), tree)
    assert result.tree is tree
    found = colinea.Alignment(colinea.read_alignment(truth).records, result.layout)
    assert colinea.score(found, truth).sp > 0.9


def test_the_tree_of_a_clustered_family_has_every_sequence():
    tree = colinea.align(family(40, 50, change=0.5), effort=0).tree
    assert sorted(tree.leaves(tree.root)) == list(range(40))
    assert min(tree.branch_lengths) >= 0


def test_a_flank_that_few_of_a_cluster_have_is_still_aligned():
    flank, core = random_sequence(50, 1), random_sequence(60, 2)
    cousin = mutate(flank[:20] + flank[26:] + core, change=0.4, indel=0)
    relatives = [mutate(core, k, change=0.03, indel=0) for k in range(20)]
    found = colinea.align([flank + core, cousin, *relatives], described=2, easy=0.3)
    assert (found.layout[0][2:15] == found.layout[1][2:15]).all()


def test_unalign_leaves_unrelated_flanks_apart():
    core = random_sequence(80)
    sequences = [random_sequence(50, k + 1) + mutate(core, k, indel=0) for k in range(3)]
    packed, apart = colinea.align(sequences), colinea.align(sequences, unalign=0.5)
    assert packed.width < 160 < 200 < apart.width
    assert all((apart.layout[k][-75:] == apart.layout[0][-75:]).all() for k in range(3))


def test_unalign_reaches_close_sequences_too():
    core = random_sequence(700)
    close = [random_sequence(50, k + 1) + core for k in range(4)]
    assert colinea.align(close).width < 800 < 850 < colinea.align(close, unalign=0.5).width


@pytest.mark.parametrize("setting", [{"unalign": 0.5}, {"rounds": 3}, {"refinements": 5}])
def test_a_setting_that_cannot_be_honoured_is_refused(setting):
    with pytest.raises(colinea.OptionError, match=f"{next(iter(setting))} would have no effect"):
        colinea.align(family(4, 700, change=0.02), easy=0.35, **setting)


def test_unalign_reaches_long_sequences_too():
    core = random_sequence(5700)
    long = [random_sequence(60, k + 1) + mutate(core, k, 0.05, indel=0) for k in range(3)]
    for sequences in long, [*long, mutate(core[900:1000], change=0.4)]:
        assert (
            colinea.align(sequences).width
            < 5790
            < 5850
            < colinea.align(sequences, unalign=0.5).width
        )


def test_the_details_show_the_plan():
    clades = [*family(5, 300, 1, change=0.05), *family(3, 300, 2, change=0.05)]
    plan = colinea.align(clades, refinements=1, easy=0.4).details["plan"]
    assert plan["cluster_sizes"] == [5, 3]
    assert plan["within_clusters"] == "quick merges"
    assert plan["between_clusters"]["refinements"] == 1


@pytest.mark.parametrize("easy", [0, 1], ids=["posteriors", "quick merges"])
def test_gap_scales_make_gaps_dearer_or_cheaper(easy):
    sequences = family(8, 300, change=0.5, indel=0.06)

    def gaps(**scales):
        rows = colinea.align(sequences, easy=easy, **scales).rows
        return sum(len(row.strip("-").replace("-", " ").split()) for row in rows)

    assert gaps(gap_open_scale=3) < gaps() < gaps(gap_open_scale=0.4, gap_extend_scale=0.5)


def test_fast_takes_a_matrix_and_gap_costs():
    sequences = ["WWACDEWW", "WWDEHKWW"]
    assert colinea.align(sequences, "fast", matrix="BLOSUM62", gap_open=100).width == 8
    assert (
        colinea.align(sequences, "fast", matrix="BLOSUM62", gap_open=1, gap_extend=0.1).width == 10
    )
    with pytest.raises(colinea.OptionError, match="a row for each"):
        colinea.align(sequences, "fast", matrix="NUC.4.4")
    with pytest.raises(colinea.OptionError, match="at most 10,000"):
        colinea.align(sequences, "fast", gap_open=1e99)


def test_insertions_fill_their_rows_gaps_before_new_columns():
    rows = [[-1, -1, 1, -1, 3], [0, 1, -1, -1, 2, 3, -1], [-1]]
    starts = np.array([0, 5, 12, 13])
    columns, moved, width = _core.pack_insertions(np.int32(np.concatenate(rows)), starts, 4)
    assert (moved.tolist(), width) == ([0, 2, 5, 6], 8)
    assert columns.tolist() == [0, 1, 2, 3, 6, 0, 2, 3, 4, 5, 6, 7, 7]
