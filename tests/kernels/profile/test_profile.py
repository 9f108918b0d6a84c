from collections import namedtuple

import numpy as np
import pytest

from colinea import _core
from oracles.gotoh import best_score, path_score
from oracles.paths import BOTH, ONLY_X, ONLY_Y, all_paths
from oracles.sparse import sparse

ScoredProfile = namedtuple("ScoredProfile", "features occupancy open extend")


def random_profile(length, generator):
    features = generator.normal(size=(length, 7)) * (generator.random((length, 7)) < 0.5)
    costs = generator.random((2, length + 1)) * [[2], [0.5]]
    return ScoredProfile(*map(np.float32, (features, generator.random(length), *costs)))


def costs_of(x, y, bonus):
    def opening(step, i, j):
        own, at, other, other_at = (y, j, x, i) if step == ONLY_X else (x, i, y, j)
        return own.open[at] + (other.open[other_at] if 0 < at < len(own.occupancy) else 0)

    def extension(step, i, j):
        return y.extend[j] * x.occupancy[i] if step == ONLY_X else x.extend[i] * y.occupancy[j]

    return lambda i, j: float(x.features[i] @ y.features[j]) + bonus[i, j], opening, extension


def test_oracle_agrees_with_enumeration():
    generator = np.random.default_rng(0)
    for shape in [(1, 1), (2, 4), (4, 4), (5, 3)]:
        costs = costs_of(*(random_profile(n, generator) for n in shape), np.zeros(shape))
        best = max(path_score(path, *costs) for path in all_paths(*shape))
        assert best_score(*shape, *costs) == pytest.approx(best, abs=1e-5)


def test_the_merge_is_optimal(runtime):
    generator = np.random.default_rng(1)
    for shape in [(1, 1), (1, 9), (9, 1), *((20, n) for n in [3, 4, 7, 8, 15, 16, 17, 32, 70])]:
        x, y = (random_profile(n, generator) for n in shape)
        bonus = 3.0 * (generator.random(shape) < 0.05)
        score, merge = _core.merge_profiles(runtime.native, x, y, sparse(bonus))
        path = path_of(merge)
        costs = costs_of(x, y, bonus)
        assert score == pytest.approx(best_score(*shape, *costs), abs=1e-3)
        assert score == pytest.approx(path_score(path, *costs), abs=1e-3)


def path_of(merge):
    first, second, width = merge
    path = np.full(width, BOTH)
    path[np.setdiff1d(first, second)], path[np.setdiff1d(second, first)] = ONLY_X, ONLY_Y
    return path


def weighted_score(path, x, y, jump):
    """A jump may stand for any run of steps between two matches."""
    cells = [(0, 0)]
    for step in path:
        cells.append((cells[-1][0] + (step != ONLY_Y), cells[-1][1] + (step != ONLY_X)))

    def gap_cost(step, start, end):
        (i, j), (last_i, last_j) = start, end
        own, at = (y, j) if step == ONLY_X else (x, i)
        faced = x.occupancy[i:last_i] if step == ONLY_X else y.occupancy[j:last_j]
        return own.open[at] * (faced[0] + faced[-1]) / 2 + own.extend[at] * faced.sum()

    best = [0]  # of each start of the path
    for end, step in enumerate(path, 1):
        i, j = cells[end]
        options = [best[-1] + x.features[i - 1] @ y.features[j - 1]] if step == BOTH else []
        for start in range(end - 1, -1, -1):
            if path[start] == BOTH:
                break
            options += [best[start] - jump] if jump else []
            is_whole_run = len(set(path[start:end])) == 1 and path[start - 1 : start] != (step,)
            if is_whole_run:
                options.append(best[start] - gap_cost(step, cells[start], cells[end]))
        best.append(max(options))
    return best[-1]


@pytest.mark.parametrize("jump", [0, 0.7, 2])
def test_weighted_openings_and_jumps_agree_with_enumeration(runtime, jump):
    generator = np.random.default_rng(3)
    for shape in [(1, 1), (4, 4), (5, 3), (2, 9), (1, 17)] * 3:
        x, y = (random_profile(n, generator) for n in shape)
        none = sparse(np.zeros(shape))
        score, merge = _core.merge_profiles(runtime.native, x, y, none, True, jump)
        best = max(weighted_score(path, x, y, jump) for path in all_paths(*shape))
        found = weighted_score(tuple(path_of(merge)), x, y, jump)
        assert (score, found) == pytest.approx((best, best), abs=1e-4)


@pytest.mark.parametrize("weighted", [False, True])
def test_refilling_from_saved_rows_changes_nothing(runtime, weighted):
    generator = np.random.default_rng(4)
    x, y = random_profile(1200, generator), random_profile(70, generator)
    bonus = sparse(3.0 * (generator.random((1200, 70)) < 0.02))
    whole, pieces = (
        _core.merge_profiles(runtime.native, x, y, bonus, weighted, 1.5, most)
        for most in (10**6, 200)
    )
    assert whole[0] == pieces[0]
    assert path_of(whole[1]).tolist() == path_of(pieces[1]).tolist()


def test_a_cost_that_is_not_a_number_is_refused(runtime):
    profile = random_profile(4, np.random.default_rng(2))
    profile.open[1] = np.nan
    with pytest.raises(ValueError, match="under a million"):
        _core.merge_profiles(runtime.native, profile, profile, sparse(np.zeros((4, 4))))
