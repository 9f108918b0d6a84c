"""Guards on the default's accuracy, each with the loss that shows what it guards.

A test passes the part as shipped, and then takes it away and requires the result to fall.
"""

import io

import numpy as np
import pytest

import colinea
from colinea import _core
from colinea.data.alphabets import NUCLEOTIDE, PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.engine import model_choice, parameters
from colinea.stages.consistency import ConsistencyAligner
from evolve import folded_family, tree_family
from simulate import BASES, family, mutate, random_sequence

pytestmark = pytest.mark.filterwarnings("ignore:.*no detectable homology")


def mean_sp(families, method="auto", **settings):
    scores = [colinea.score(colinea.align(rows, method, **settings), rows).sp for rows in families]
    return 100 * np.mean(scores)


def test_consistency_is_guarded(monkeypatch):
    families = [tree_family(16, 150, seed, change=0.2) for seed in range(12)]
    least = 69.1
    assert mean_sp(families) > least

    def direct_support(self, first, second):
        # Only the second profile's own residues may stand between the two.
        weights = self._residue_weights * np.isin(owners[self], members[id(second.links)])
        return _core.column_support(self.runtime.native, first.links, second.links, weights)

    owners, members = {}, {}
    leaf, join, start = (
        ConsistencyAligner.leaf,
        ConsistencyAligner.join,
        ConsistencyAligner.__init__,
    )

    def note(profile, sequences):
        members[id(profile.links)] = sequences
        return profile

    def noted_start(self, sequences, *rest):
        owners[self] = np.arange(len(sequences)).repeat(sequences.lengths)
        start(self, sequences, *rest)

    def noted_join(self, first, second, merge):
        both = members[id(first.links)] + members[id(second.links)]
        return note(join(self, first, second, merge), both)

    monkeypatch.setattr(ConsistencyAligner, "__init__", noted_start)
    monkeypatch.setattr(ConsistencyAligner, "leaf", lambda self, k: note(leaf(self, k), [k]))
    monkeypatch.setattr(ConsistencyAligner, "join", noted_join)
    monkeypatch.setattr(ConsistencyAligner, "support", direct_support)
    assert mean_sp(families, threads=1) < least


def test_the_trained_context_is_guarded(monkeypatch):
    families = [folded_family(4, seed) for seed in range(30)]
    least = 88
    assert mean_sp(families) > least
    monkeypatch.setattr(model_choice, "context_log_odds", lambda *_: -np.inf)
    assert mean_sp(families) < least


def test_the_merges_between_clusters_are_guarded():
    families = [tree_family(200, 100, seed, change=0.11) for seed in range(4)]
    least = 42
    assert mean_sp(families, effort=0.1) > least > mean_sp(families, easy=1, effort=0)


def test_near_copies_of_one_member_cost_nothing():
    plain = [folded_family(6, seed) for seed in range(20)]
    scores = []
    for rows in plain:
        copies = [mutate(rows[0].replace("-", ""), k, 0.03, 0) for k in range(24)]
        scores.append(colinea.score(colinea.align([*rows, *copies]), rows).sp)
    assert 100 * np.mean(scores) > mean_sp(plain) - 1.5


@pytest.mark.parametrize(
    ("sequences", "alphabet", "has_context"),
    [
        ([row.replace("-", "") for row in folded_family(4, 0)], PROTEIN, True),
        (family(4, 300), PROTEIN, False),
        (family(4, 600, letters="AAALLLGGVVEESSIKRDTPNQFY"), PROTEIN, False),
        (["".join("G" + random_sequence(2, k, BASES) for k in range(400))] * 2, NUCLEOTIDE, True),
        (family(4, 1200, letters=BASES), NUCLEOTIDE, False),
    ],
)
def test_context_counts_only_where_it_says_something(sequences, alphabet, has_context):
    names = model_choice.choose_models(Family.of_text(alphabet, sequences), Runtime()).names
    assert (names[-1].split(" + ")[0] in ("protein", "nucleotide")) == has_context


def test_local_scores_find_neighbours_where_quick_distances_are_at_chance(monkeypatch):
    rows = tree_family(64, 900, 0, change=0.16, indel=0.015, letters=BASES)
    found = mean_sp([rows], "fast")
    monkeypatch.setattr(parameters.Homology, "sure_sketched", 9)
    assert found > mean_sp([rows], "fast") + 5


def test_long_sequences_keep_their_posteriors():
    short, long = ([tree_family(8, n, 1, 0.12, 0.015, BASES)] for n in (1000, 8000))
    assert mean_sp(long) > max(mean_sp(short) - 2, mean_sp(long, "fast") + 2)


@pytest.mark.parametrize(
    ("method", "settings"), [("auto", {}), ("auto", {"effort": 0.002}), ("fast", {})]
)
def test_a_written_tree_gives_the_same_alignment_back(method, settings):
    for seed in range(6):
        rows = tree_family(24, 120, seed, change=0.05 + 0.05 * seed)
        sequences = [*rows, rows[0], rows[1].replace("-", "")[20:70]]
        first, newick = colinea.align(sequences, method, **settings), io.StringIO()
        colinea.write_tree(first, newick)
        assert colinea.align(sequences, method, tree=newick.getvalue(), **settings) == first
