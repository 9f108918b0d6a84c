"""Comparing only some pairs."""

from dataclasses import replace

import numpy as np

import colinea
from colinea import _core
from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.tracks import TIES
from colinea.engine.pair_choice import choose_pairs, divergence_table, fill_in
from colinea.stages.consistency import relax
from colinea.stages.posteriors import all_pairs
from evolve import tree_family
from simulate import AMINO_ACIDS, family


def chosen(count, partners, tracks=lambda sequences: {}):
    sequences = Family.of_text(PROTEIN, family(count, 50))
    table = divergence_table(sequences, Runtime())
    pairs = choose_pairs(replace(sequences, tracks=tracks(sequences)), table, partners)
    is_chosen = np.zeros((count, count), bool)
    is_chosen[*pairs.T] = is_chosen[*pairs.T[::-1]] = True
    return is_chosen, table


def test_the_pairs_grow_about_as_the_sequences_do_and_include_the_nearest():
    (few, _), (many, table) = chosen(100, 16), chosen(400, 16)
    assert many.sum() < 6 * few.sum()
    assert many.sum(axis=1).min() >= 16
    nearest = np.argsort(table, axis=1, kind="stable")[:, 1:6]
    assert np.take_along_axis(many, nearest, axis=1).all()


def test_a_small_family_has_all_its_pairs():
    assert chosen(16, 16)[0].sum() == 16 * 15


def test_a_few_constrained_sequences_meet_every_other():
    def tracks(sequences):
        return {TIES: (np.arange(len(sequences.codes)) < sequences.starts[3]).astype(np.int32)}

    assert (chosen(100, 16, tracks)[0][:3].sum(axis=1) == 99).all()


def test_a_missing_similarity_is_that_of_the_nearest_relatives():
    similarities = np.array([[1, 0.9, 0], [0.9, 1, 0.3], [0, 0.3, 1]])
    filled = fill_in(similarities, np.array([[0, 1], [1, 2]]))
    np.testing.assert_allclose(filled, [[1, 0.9, 0.3], [0.9, 1, 0.3], [0.3, 0.3, 1]], atol=1e-6)


def test_consistency_is_over_the_intermediates_that_a_pair_has():
    sequences, pairs = Family.of_text(PROTEIN, "AAAA"), all_pairs(4)[:4]
    cells = np.array([(0, 0, 1)] * 4, _core.CELL)
    posteriors = _core.unpack_posteriors(sequences.starts, pairs, np.arange(5), cells)
    relaxed = relax(sequences, posteriors, np.full(4, 0.25), Runtime())
    np.testing.assert_allclose([relaxed.cells(k)["value"][0] for k in range(4)], 1, rtol=1e-6)


def test_few_pairs_align_as_well_as_all():
    rows = tree_family(60, 120, 0, 0.16, 0.012, AMINO_ACIDS)
    few, every = (
        colinea.align(rows, **settings) for settings in ({"easy": 0}, {"method": "accurate"})
    )
    assert few.details["plan"]["between_clusters"]["partners"] == 20
    assert colinea.score(few, rows).sp > colinea.score(every, rows).sp - 0.01
