"""Affine-gap alignment with costs that may depend on the position."""

from itertools import groupby
from math import inf

from oracles.paths import BOTH, ONLY_X, ONLY_Y


def best_score(rows, columns, match, opening, extension):
    """A gap of kind `step` that starts at junctions (i, j) costs opening(step, i, j), and then
    extension(step, i, j) for each step that it takes."""
    table = {(0, 0): [0, -inf, -inf]}
    for i in range(rows + 1):
        for j in range(i == 0, columns + 1):
            scores = table[i, j] = [-inf] * 3
            if i and j:
                scores[BOTH] = max(table[i - 1, j - 1]) + match(i - 1, j - 1)
            for step, start in ((ONLY_X, (i - 1, j)), (ONLY_Y, (i, j - 1))):
                if start in table:
                    opened = max(table[start]) - opening(step, *start)
                    scores[step] = max(table[start][step], opened) - extension(step, *start)
    return max(table[rows, columns])


def path_score(path, match, opening, extension):
    score = i = j = 0
    for step, run in groupby(path):
        if step != BOTH:
            score -= opening(step, i, j)
        for _ in run:
            score += match(i, j) if step == BOTH else -extension(step, i, j)
            i, j = i + (step != ONLY_Y), j + (step != ONLY_X)
    return score


def sequence_costs(x, y, matrix, gap_open, gap_extend, free_ends=False):
    def is_charged(step, i, j):
        return not (free_ends and (j in (0, len(y)) if step == ONLY_X else i in (0, len(x))))

    return (
        lambda i, j: matrix[x[i]][y[j]],
        lambda *at: (gap_open - gap_extend) * is_charged(*at),
        lambda *at: gap_extend * is_charged(*at),
    )
