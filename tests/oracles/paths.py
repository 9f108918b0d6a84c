"""Every alignment of two tiny sequences."""

from itertools import combinations

BOTH, ONLY_X, ONLY_Y = range(3)


def all_paths(rows, columns):
    if rows == columns == 0:
        yield ()
    for step, (i, j) in enumerate([(1, 1), (1, 0), (0, 1)]):
        if rows >= i and columns >= j:
            for path in all_paths(rows - i, columns - j):
                yield (*path, step)


def all_chains(rows, columns):
    """Every non-empty list of cells that rises in both row and column."""
    for size in range(1, min(rows, columns) + 1):
        for xs in combinations(range(rows), size):
            for ys in combinations(range(columns), size):
                yield list(zip(xs, ys, strict=True))
