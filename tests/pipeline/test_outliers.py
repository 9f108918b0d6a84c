import random

import numpy as np
import pytest

import colinea
from colinea.data.alphabets import NUCLEOTIDE, PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.tree_builder import TreeBuilder
from colinea.io.sources import load_records
from colinea.methods.auto import Auto
from colinea.pipeline.apart import confidence_apart, set_outliers_apart
from colinea.pipeline.confidence import estimate_confidence
from colinea.pipeline.duplicates import encode_all, select_distinct
from colinea.pipeline.outliers import (
    find_outliers,
    looks_unrelated,
)
from simulate import AMINO_ACIDS, BASES, family, mutate, random_sequence, true_alignment

pytestmark = pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")

RUNTIME = Runtime()
FOREIGN = random_sequence(160, "foreign")


def outliers_of(alignment):
    alignment = colinea.read_alignment(alignment)
    alphabet = PROTEIN if alignment.known_type() == "protein" else NUCLEOTIDE
    encoded = Family.of_text(alphabet, [each.decode() for each in alignment.records.residues])
    return find_outliers(encoded, alignment.layout, RUNTIME).tolist()


@pytest.mark.parametrize("letters", [AMINO_ACIDS, BASES])
def test_foreign_sequences_are_found_and_members_are_not(letters):
    found = []
    for seed in range(20):
        members = family(8, 200, seed, change=0.25, letters=letters)
        assert outliers_of(colinea.align(members)) == []
        foreign = random_sequence(150 + 10 * seed, seed, letters)
        found.append(outliers_of(colinea.align([*members, foreign])))
    assert found.count([8]) >= 18
    assert found.count([8]) + found.count([]) == 20


def test_copies_do_not_vouch_for_each_other():
    sequences = [FOREIGN, "", *family(7, 150), FOREIGN.lower(), random_sequence(200, "another")]
    assert outliers_of(colinea.align(sequences)) == [0, 9, 10]


def test_a_homologue_is_no_outlier_however_it_is_aligned():
    *rows, last = true_alignment(7, 150)
    assert outliers_of([*(row + "-" * len(last) for row in rows), "-" * len(last) + last]) == []


def test_a_remote_homologue_with_unrelated_flanks_is_no_outlier():
    root = random_sequence(150)
    remote = FOREIGN + mutate(root, change=0.62) + random_sequence(100, "tail")
    assert outliers_of(colinea.align([*family(7, root=root), remote])) == []


def test_a_shared_bias_of_composition_is_no_homology():
    biased = AMINO_ACIDS + "QQQSSSNNN"
    sequences = [*family(7, 300, letters=biased), random_sequence(300, "foreign", biased)]
    assert outliers_of(colinea.align(sequences)) == [7]


@pytest.mark.parametrize("row", [FOREIGN[:30], "X" * 150 + FOREIGN[:30]])
def test_a_row_that_could_show_nothing_is_not_judged(row):
    assert outliers_of(colinea.align([*family(7, 150), row])) == []


def test_long_rows_are_judged_too():
    rows = true_alignment(5, 6000, change=0.05, indel=0.001, letters=BASES)
    assert outliers_of(rows) == []
    fragment = rows[0][:400].ljust(len(rows[0]), "-")
    assert outliers_of([*rows, fragment, random_sequence(len(rows[0]), 1, BASES)]) == [6]


def test_the_order_of_a_small_family_changes_nothing():
    alignment = colinea.align([*family(7, 150), FOREIGN])
    order = random.Random(0).sample(range(8), 8)
    assert outliers_of(alignment[order]) == [order.index(7)]


def test_among_unrelated_sequences_none_stands_out():
    sequences = [random_sequence(120, seed) for seed in range(8)]
    assert outliers_of(colinea.align(sequences)) == []
    assert looks_unrelated(Family.of_text(PROTEIN, sequences), RUNTIME)
    assert not looks_unrelated(Family.of_text(PROTEIN, [*family(7, 120), FOREIGN]), RUNTIME)


@pytest.mark.parametrize("has_tree", [False, True])
def test_an_outlier_is_named_and_moves_no_other_row(has_tree):
    members = family(6, 150, change=0.3, indel=0.1)
    records = load_records([FOREIGN, *members, "", FOREIGN])
    selection = select_distinct(encode_all(records, PROTEIN))
    tree = colinea.align(records.residues, "fast").tree if has_tree else None
    first = Auto().align(selection.family, RUNTIME, tree and selection.reduce_tree(tree))
    result, (warning,) = set_outliers_apart(records, selection, first, Auto(), tree, RUNTIME)
    assert "record 1 ('seq1'), record 9 ('seq9'): no detectable homology" in warning
    layout = selection.restore(result.layout)
    assert (np.diff(layout[0]) > 0).all()
    assert layout.without_empty_columns().width == layout.width < first.layout.width + 40
    assert selection.origins[0] in result.tree.children(result.tree.root)
    builder = TreeBuilder(6)
    builder.graft(selection.restore_tree(result.tree), {k + 1: k for k in range(6)})
    alone = colinea.align(members, tree=builder.finish() if has_tree else None).layout
    assert (layout.take(np.arange(1, 7)).without_empty_columns().columns == alone.columns).all()


def test_an_outlier_has_no_confidence_and_lowers_none():
    whole = Family.of_text(PROTEIN, [*family(6, 150), FOREIGN])
    layout, members = Auto().align(whole, RUNTIME).layout, np.arange(6)

    def estimate(sequences, columns):
        return estimate_confidence(sequences, columns, RUNTIME)

    confidence = confidence_apart(whole, layout, estimate, RUNTIME)
    alone = estimate(whole.take(members), layout.take(members).without_empty_columns())
    assert np.nanmax(confidence[len(alone) :]) == 0
    assert (confidence[: len(alone)] == alone)[~np.isnan(alone)].all()
    assert (np.isnan(confidence) == (np.bincount(layout.columns)[layout.columns] == 1)).all()
