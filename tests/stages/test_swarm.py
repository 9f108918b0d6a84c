import numpy as np
import pytest

from colinea.data.runtime import Runtime
from colinea.stages.swarm import fly_swarm

BOUNDS = np.array([(-5.0, 5), (0, 1), (10, 20)])


def fitness(position):
    assert ((BOUNDS[:, 0] <= position) & (position <= BOUNDS[:, 1])).all()
    return -float(((position - [1, 2, 12]) ** 2).sum())


def test_it_finds_the_best_point_within_the_bounds():
    position, history = fly_swarm(fitness, BOUNDS, 10, 60, 0, Runtime())
    assert position == pytest.approx([1, 1, 12], abs=0.02)
    assert (len(history), history[-1]) == (61, fitness(position))
    assert history == sorted(history)


def test_it_stops_at_the_target():
    history = fly_swarm(fitness, BOUNDS, 10, 60, 0, Runtime(), enough=-1.1).fitness
    assert history[-2] < -1.1 <= history[-1]
