"""Dense forms of the sparse computations."""

import numpy as np

from colinea import _core


def dense(cells, shape):
    matrix = np.zeros(shape)
    np.add.at(matrix, (cells["row"], cells["column"]), cells["value"])
    return matrix


def sparse(matrix):
    rows, columns = np.nonzero(matrix)
    cells = np.empty(len(rows), _core.CELL)
    cells["row"], cells["column"], cells["value"] = rows, columns, matrix[rows, columns]
    return cells


def best_chain_sum(matrix):
    best = np.zeros(matrix.shape[1] + 1)
    for row in matrix:
        best[1:] = np.maximum.accumulate(np.maximum(best[1:], best[:-1] + row))
    return best[-1]


def family_matrix(family, posteriors):
    """The posterior of every two residues of the family, with 1 on the diagonal."""
    matrix, starts = np.eye(len(family.codes)), family.starts
    for k, (x, y) in enumerate(posteriors.pairs):
        block = dense(posteriors.cells(k), family.lengths[[x, y]])
        xs, ys = slice(*starts[x : x + 2]), slice(*starts[y : y + 2])
        matrix[xs, ys], matrix[ys, xs] = block, block.T
    return matrix
