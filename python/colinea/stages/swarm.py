"""Particle swarm optimisation (Kennedy and Eberhart 1995) within a box."""

import math
import random
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from colinea.data.arrays import Doubles
from colinea.data.runtime import Runtime

# Clerc and Kennedy's (2002) constriction: the swarm converges with no limit on its speed.
_INERTIA, _ATTRACTION = 0.7298, 1.49618


class Flight(NamedTuple):
    position: Doubles  # the best found
    fitness: list[float]  # the best so far: at the start, and after each iteration


def fly_swarm(
    fitness: Callable[[Doubles], float],
    bounds: Doubles,
    particles: int,
    iterations: int,
    seed: int,
    runtime: Runtime,
    enough: float = math.inf,
) -> Flight:
    """Maximises the fitness, or stops at `enough`. `bounds` has a row (low, high) per dimension."""
    generator = random.Random(seed)
    low, high = bounds.T

    def uniform() -> Doubles:
        return np.array([[generator.random() for _ in low] for _ in range(particles)])

    positions = low + (high - low) * uniform()
    velocities = (low + (high - low) * uniform() - positions) / 2
    own_best, own_fitness = positions.copy(), np.full(particles, -np.inf)
    history: list[float] = []
    while True:
        reached = np.array([fitness(position) for position in positions])
        improved = reached > own_fitness
        own_best[improved], own_fitness[improved] = positions[improved], reached[improved]
        best = own_best[own_fitness.argmax()]
        history.append(float(own_fitness.max()))
        runtime.report("swarm", len(history), iterations + 1)
        if len(history) > iterations or history[-1] >= enough:
            return Flight(best, history)
        pull = uniform() * (own_best - positions) + uniform() * (best - positions)
        velocities = _INERTIA * velocities + _ATTRACTION * pull
        moved = positions + velocities
        positions = np.clip(moved, low, high)
        velocities[moved != positions] = 0  # a wall stops a particle
