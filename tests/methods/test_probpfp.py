import json

import pytest

import colinea
from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.methods.probpfp import ProbPfp
from colinea.models.published import PairHmm
from simulate import family

SEQUENCES = family(5, 60, change=0.6, indel=0.08)


def details(**settings):
    return colinea.align(SEQUENCES, "probpfp", **settings).details


def test_the_swarm_beats_the_published_parameters_and_shows_its_work():
    found = json.loads(json.dumps(details()))
    assert len(found["fitness"]) == 31
    assert found["fitness"] == sorted(found["fitness"])
    assert found["fitness"][-1] > found["published_fitness"]
    assert list(found["parameters"]) == ["open", "extend", "start"]
    assert found["fitness_pairs"] == 10


def test_the_seed_decides_the_flight():
    assert details(iterations=2, seed=1) == details(iterations=2, seed=1) != details(iterations=2)


def test_a_sample_of_pairs_can_stand_for_all():
    assert details(iterations=0, fitness_pairs=3)["fitness_pairs"] == 3


def test_without_the_swarm_the_parameters_are_the_published_ones():
    assert PairHmm(**details(swarm=False)["parameters"]) == PairHmm()


@pytest.mark.parametrize(("length", "asked", "pairs"), [(50, 0, 15), (3000, 0, 4), (3000, 6, 6)])
def test_long_sequences_are_fitted_on_fewer_pairs(length, asked, pairs):
    sequences = Family.of_codes(PROTEIN, [bytes(length)] * 8)
    assert len(ProbPfp(fitness_pairs=asked)._sample(sequences)[1]) == pairs
