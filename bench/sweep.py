"""Looks for cliffs: accuracy and time of the default as length and count grow.

    python bench/sweep.py [length|count]

Every point of a line is cut from the same simulated families: their first columns, or some of
their rows. It is scored on the part that it shares with the point before, as that point is too. So
a step is a change of the method's, and not of the data.
"""

import argparse
import sys
import time
import warnings
from pathlib import Path

import numpy as np

import colinea

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from evolve import tree_family
from simulate import AMINO_ACIDS, BASES

IDENTITIES = 0.5, 0.7, 0.95
LENGTHS = 1000, 1500, 2200, 3300, 4900, 5100, 7500, 11_000, 17_000, 25_000, 35_000, 50_000
COUNTS = 10, 20, 40, 80, 160, 320, 640, 1250, 2500, 5000


def simulate(count, length, identity, letters, seed):
    """A family whose most distant rows have about this identity."""
    chance = 1 / len(letters)
    change = 1 - ((identity - chance) / (1 - chance)) ** (1 / (2 * np.log2(count)))
    return tree_family(count, length, seed, change, change / 12, letters)


def by_length(identity):
    families = [simulate(8, LENGTHS[-1], identity, BASES, 0)]
    scale = len(families[0][0]) / LENGTHS[-1]
    for length in LENGTHS:
        yield length, [[row[: int(scale * length)] for row in rows] for rows in families]


def by_count(identity):
    order = np.random.default_rng(0).permutation(COUNTS[-1])
    families = [simulate(COUNTS[-1], 150, identity, AMINO_ACIDS, seed) for seed in range(2)]
    for count in COUNTS:
        yield count, [[rows[k] for k in order[:count]] for rows in families]


def shared_sp(found, truths):
    """SP on the rows and columns of the truths, which are the first of those found."""
    scores = []
    for alignment, rows in zip(found, truths, strict=True):
        lengths = [len(row) - row.count("-") for row in rows]
        true = colinea.read_alignment(rows).layout
        right = total = 0
        for k in range(1, len(rows)):
            _, x, y = np.intersect1d(true[k - 1], true[k], return_indices=True)
            own = [alignment.layout[j][: lengths[j]] for j in (k - 1, k)]
            right, total = right + np.sum(own[0][x] == own[1][y]), total + len(x)
        scores.append(100 * right / total)
    return np.mean(scores)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("sweep", choices=["length", "count"])
    points = by_length if parser.parse_args().sweep == "length" else by_count
    warnings.simplefilter("ignore", colinea.ColineaWarning)
    print("identity\tsize\tSP\tstep\tmicroseconds per residue")
    for identity in IDENTITIES:
        before = None
        for size, truths in points(identity):
            sequences = [[row.replace("-", "") for row in rows] for rows in truths]
            started = time.process_time()
            found = [colinea.align(each, threads=1) for each in sequences]
            seconds = time.process_time() - started
            residues = sum(len(alignment.layout.columns) for alignment in found)
            sp = shared_sp(found, truths)
            step = shared_sp(found, before[0]) - before[1] if before else 0
            print(
                f"{identity}\t{size}\t{sp:.1f}\t{step:+.1f}\t{1e6 * seconds / residues:.1f}",
                flush=True,
            )
            before = truths, sp


if __name__ == "__main__":
    main()
