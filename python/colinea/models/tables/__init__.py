"""Published tables of numbers. Amino acids are in the order of the protein alphabet."""

from functools import cache
from pathlib import Path

import numpy as np

from colinea.data.arrays import Doubles


def read_table(name: str) -> list[list[float]]:
    """Reads a shipped table's rows of numbers, without their labels."""
    lines = (Path(__file__).parent / name).read_text().splitlines()
    return [[float(word) for word in line.split()[1:]] for line in lines if line[0] != "#"]


@cache
def read_triangle(name: str) -> Doubles:
    """Reads a shipped lower triangle as a symmetric matrix."""
    rows = read_table(name)
    return np.array(
        [[rows[max(i, j)][min(i, j)] for j in range(len(rows))] for i in range(len(rows))]
    )
