from itertools import combinations

import numpy as np

from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.stages.similarity import lcs_similarity
from oracles.sparse import best_chain_sum
from simulate import random_sequence


def lcs_length(x, y):
    return best_chain_sum(np.equal.outer(list(x), list(y)))


def test_oracle_agrees_with_enumeration():
    def subsequences(text):
        return {part for size in range(len(text) + 1) for part in combinations(text, size)}

    for seed in range(10):
        x, y = random_sequence(7, seed, "ACD"), random_sequence(6, -seed, "ACD")
        assert lcs_length(x, y) == max(map(len, subsequences(x) & subsequences(y)))


def test_lengths_around_the_word_size(runtime):
    lengths = [1, 2, 63, 64, 65, 127, 128, 129, 200, 321]
    sequences = [random_sequence(n, n, "ACD") for n in lengths] + ["A" * 192, "C" * 130 + "A"]
    expected = [[lcs_length(x, y) / min(len(x), len(y)) for y in sequences] for x in sequences]
    np.testing.assert_allclose(
        lcs_similarity(Family.of_text(PROTEIN, sequences), runtime), expected
    )
