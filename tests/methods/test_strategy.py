from functools import partial

import numpy as np
import pytest

import colinea
from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.data.tree import Tree
from colinea.methods.registry import STRATEGIES
from colinea.methods.strategy import Strategy
from colinea.models.series import pair_scoring
from colinea.stages.guide_tree import ladder
from colinea.stages.posteriors import all_pairs
from colinea.stages.refinement import random_splits, realign, refine, tree_splits
from colinea.stages.tallies import weighted_pair_scores
from simulate import family, true_alignment

SEQUENCES = family(7, 70, change=0.55, indel=0.08)


def test_there_are_eighty_and_a_name_spells_its_stages():
    assert len({make() for make in STRATEGIES.values()}) == 80
    expected = Strategy(similarity="KMERS", clustering="UPGMA", consistency=True, refinement=True)
    assert STRATEGIES["K.UPGMA.CI"]() == expected


def test_consistency_helps_distant_sequences():
    truths = [true_alignment(6, 80, seed, change=0.55, indel=0.06) for seed in range(6)]
    plain, consistent = (
        np.mean([colinea.score(colinea.align(truth, name), truth).sp for truth in truths])
        for name in ("F.NJ.P", "F.NJ.C")
    )
    assert consistent > plain + 0.03


def test_edges_are_cut_from_the_deepest_up():
    splits = tree_splits(Tree([(1, 2), (4, 3), (0, 5)], [1] * 7))
    assert [np.flatnonzero(side).tolist() for side in splits] == [[1], [2], [3], [1, 2], [0]]


def test_refinement_raises_the_weighted_sum_of_pairs_until_no_edge_can():
    sequences, runtime = Family.of_text(PROTEIN, SEQUENCES), Runtime()
    results = [Strategy(refinement=True, passes=n).align(sequences, runtime) for n in (0, 1, 100)]
    tree, final = results[-1].tree, results[-1].layout
    aligner = Strategy().aligner(sequences, tree, None, runtime)
    score = partial(
        weighted_pair_scores, sequences, pair_scoring(PROTEIN), aligner.weights, runtime
    )
    before, once, after = (score(result.layout, all_pairs(7)).sum() for result in results)
    assert before < once <= after
    for side in tree_splits(tree):
        again = realign(final, side, aligner.profile_of, aligner.align)
        assert score(again, all_pairs(7)).sum() <= after + 1e-9


def test_a_similarity_a_clustering_and_a_refiner_plug_in():
    def by_length(family, runtime):
        return np.minimum.outer(family.lengths, family.lengths) / family.lengths.max()

    def clustering(distances):
        assert distances[0, 1] == 1 - min(map(len, SEQUENCES[:2])) / max(map(len, SEQUENCES))
        return ladder(range(len(distances)))

    def refiner(layout, tree, aligner):
        splits = random_splits(len(layout), 10, seed=0)
        return refine(layout, splits, aligner.profile_of, aligner.align, aligner.runtime)

    plain = colinea.align(SEQUENCES, "F.NJ.P", similarity=by_length, clustering=clustering)
    assert plain.tree == ladder(range(7))
    method = Strategy(similarity=by_length, clustering=clustering, refinement=refiner)
    assert colinea.align(SEQUENCES, method) != plain


@pytest.mark.parametrize(
    "setting", [{"series": "blosum"}, {"gap_open": 2}, {"gap_extend": 5}, {"constraint_weight": 0}]
)
def test_settings_take_effect(setting):
    base = {"constraint_weight": 2}
    changed = colinea.align(SEQUENCES, "F.NJ.C", **base | setting)
    assert changed != colinea.align(SEQUENCES, "F.NJ.C", **base)


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ({"similarity": "SLOW"}, "one of FULL, QUICK"),
        ({"series": "pam"}, "one of gonnet, blosum"),
        ({"refinement": "no"}, "true or false"),
        ({"consistency": "no"}, "true or false"),
        ({"passes": 2.5}, "a whole number"),
        ({"gap_open": "10"}, "a number"),
        ({"gap_open": -1}, "from 0 to"),
        ({"gap_extend": float("nan")}, "a number"),
        ({"similarity": lambda family, runtime: np.tri(7)}, "symmetric 7 x 7"),
        ({"clustering": lambda distances: ladder([0, 1])}, "Tree of 7 leaves"),
        ({"refinement": lambda layout, *_: layout.take(np.arange(3))}, "Layout of the same"),
    ],
)
def test_bad_settings_are_named(setting, message):
    with pytest.raises(colinea.OptionError, match=message):
        colinea.align(SEQUENCES, "F.NJ.P", **setting)
