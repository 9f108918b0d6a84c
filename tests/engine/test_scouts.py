import numpy as np
import pytest

import colinea
from colinea.engine.parameters import Scouts
from colinea.engine.scouts import choose_scouts
from colinea.stages.posteriors import all_pairs
from evolve import tree_family


def test_a_remote_sequence_needs_two_pairs_and_the_others_their_nearest():
    # The pairs are 01, 02, 12, 03, 13 and 23.
    joinings = choose_scouts(4, all_pairs(4), np.array([0.5, 0.4, 0.9, 0.3, 0.2, 0.25]))
    assert joinings == [
        (2, [2], Scouts.sure),
        (0, [0], Scouts.sure),
        (3, [3, 5], Scouts.sure_in_two),
    ]


def test_a_sequence_joins_only_by_pairs_that_are_compared():
    pairs = np.array([[0, 1], [2, 3], [1, 4]])
    assert choose_scouts(5, pairs, np.array([0.9, 0.8, 0.1])) == [
        (1, [0], Scouts.sure),
        (3, [1], Scouts.sure),
    ]


@pytest.mark.parametrize("seed", range(4))
def test_scouts_hardly_change_the_alignment(seed, monkeypatch):
    sequences = [row.replace("-", "") for row in tree_family(12, 300, seed, change=0.15)]
    found = colinea.align(sequences, easy=0)
    monkeypatch.setattr(Scouts, "fewest", 100)
    assert colinea.score(found, colinea.align(sequences, easy=0)).sp > 0.99
