import random

import numpy as np
import pytest

from colinea.data.errors import OptionError, TooLargeError
from colinea.data.runtime import Runtime
from colinea.models.scoring import load_scoring
from colinea.stages.k_best import StepProfile, k_best_pairs, k_best_paths
from colinea.stages.pairwise import align_pair
from oracles.gotoh import path_score, sequence_costs
from oracles.paths import BOTH, ONLY_X, ONLY_Y, all_paths
from simulate import family, random_sequence

SCORING = load_scoring("PAM250", 19.814, 1.396)


@pytest.mark.parametrize("mode", ["global", "semi-global"])
@pytest.mark.parametrize("seed", range(20))
def test_pairs_are_the_best_of_all_alignments(mode, seed):
    x, y = (random_sequence(n, n + seed, "AWC").encode() for n in divmod(seed, 5))
    encode = SCORING.matrix.encode
    costs = sequence_costs(
        encode(x), encode(y), SCORING.matrix.scores, 19.814, 1.396, mode == "semi-global"
    )
    expected = {bytes(path): path_score(path, *costs) for path in all_paths(len(x), len(y))}
    for k in (1, 7, 1000):
        found = k_best_pairs(x, y, k, SCORING, mode, Runtime())
        scores = [each.score for each in found]
        assert scores == pytest.approx(sorted(expected.values(), reverse=True)[:k])
        assert scores == pytest.approx([expected[each.path] for each in found])
        assert len({each.rows for each in found}) == len(found)


def step_score(path, profile, codes):
    score, i, j, previous = 0, 0, 0, BOTH
    for step in path:
        i, j = i + (step != ONLY_Y), j + (step != ONLY_X)
        scale, offset, deleting, inserting = profile.steps[i, :, previous]
        if step == BOTH:
            score += scale * profile.scores[i - 1, codes[j - 1]] + offset
        else:
            score += deleting if step == ONLY_X else inserting
        previous = step
    return score


@pytest.mark.parametrize("seed", range(6))
def test_profiles_are_the_best_of_all_alignments(seed):
    generator = np.random.default_rng(seed)
    codes = generator.integers(0, 3, random.Random(seed).randint(1, 5), np.uint8)
    profiles = [
        StepProfile(generator.normal(size=(n, 3)), generator.normal(size=(n + 1, 4, 3)))
        for n in (2, 4)
    ]
    found = k_best_paths(profiles, codes, 12, False, Runtime(2))
    for index, profile in enumerate(profiles):
        paths = all_paths(len(profile.scores), len(codes))
        expected = sorted((step_score(path, profile, codes) for path in paths), reverse=True)[:12]
        own = [path for path in found if path.profile == index]
        assert [path.score for path in own] == pytest.approx(expected)
        assert [step_score(path.steps, profile, codes) for path in own] == pytest.approx(expected)


def test_the_first_of_a_long_pair_is_the_optimum():
    x, y = (text.encode() for text in family(2, 300, change=0.5))
    found = k_best_pairs(x, y, 50, SCORING, "global", Runtime())
    assert found[0].score == align_pair(x, y, SCORING, "global", Runtime()).score
    assert len({each.path for each in found}) == 50


def test_refusals():
    with pytest.raises(OptionError, match="k must be at least 1"):
        k_best_pairs(b"A", b"A", 0, SCORING, "global", Runtime())
    with pytest.raises(OptionError, match="global or semi-global"):
        k_best_pairs(b"A", b"A", 1, SCORING, "local", Runtime())
    with pytest.raises(TooLargeError):
        k_best_pairs(b"A" * 10**6, b"A" * 10**6, 1, SCORING, "global", Runtime())
