import numpy as np
import pytest

from colinea import _core
from colinea.data.runtime import Runtime
from colinea.stages.consistency import best_merge
from oracles.paths import all_chains
from oracles.sparse import best_chain_sum, sparse


def random_matrix(shape, density, seed):
    """Few distinct values, so that ties are common."""
    generator = np.random.default_rng(seed)
    return generator.integers(1, 5, shape) / 4 * (generator.random(shape) < density)


def test_oracle_agrees_with_enumeration():
    for seed in range(10):
        matrix = random_matrix((4, 5), 0.6, seed)
        best = max(sum(matrix[cell] for cell in chain) for chain in all_chains(4, 5))
        assert best_chain_sum(matrix) == best


@pytest.mark.parametrize("density", [0, 0.02, 0.3, 1])
def test_the_merge_has_the_largest_sum(runtime, density):
    for columns in [1, 3, 4, 7, 8, 9, 15, 16, 17, 33, 100]:
        matrix = random_matrix((37, columns), density, columns)
        cells = sparse(matrix)
        # The order within a row must not matter.
        cells = cells[np.lexsort((np.random.default_rng(0).random(len(cells)), cells["row"]))]
        score, (first, second, width) = _core.merge_by_best_chain(
            runtime.native, cells, 37, columns
        )
        assert score == best_chain_sum(matrix) == matrix[np.equal.outer(first, second)].sum()
        assert (np.diff(first) > 0).all()
        assert (np.diff(second) > 0).all()
        assert {*first, *second} == set(range(width))


def test_unmatched_columns_are_packed_against_the_matches():
    matrix = np.zeros((7, 5))
    matrix[3, 1] = 1
    merge = best_merge(sparse(matrix), 7, 5, Runtime())
    assert (merge.first.tolist(), merge.second.tolist()) == ([0, 1, 2, 3, 4, 5, 6], [2, 3, 4, 5, 6])


def test_cells_outside_the_matrix_are_refused():
    with pytest.raises(ValueError, match="outside"):
        best_merge(sparse(np.ones((3, 3))), 3, 2, Runtime())
