"""Predicted against observed accuracy of `auto`'s residues, over core columns, in tenths.

python bench/confidence.py SET_DIR [EVERY_NTH]
"""

import sys
import warnings
from pathlib import Path

import numpy as np

import colinea


def core_residues(source, reference):
    """For each: its confidence, its right partners, and all its partners in the alignment."""
    found = colinea.align(source, threads=1)
    rows = colinea.score(found, reference).rows
    columns = found.layout.take(rows).columns
    confidence = np.concatenate([found.residue_confidence[row, found.layout[row]] for row in rows])
    is_core = np.frombuffer(b"".join(reference.records.residues), np.uint8) < ord("a")
    both = reference.layout.columns.astype(np.int64) * found.width + columns
    _, group, sizes = np.unique(both[is_core], return_inverse=True, return_counts=True)
    return confidence[is_core], sizes[group] - 1, np.bincount(columns)[columns[is_core]] - 1


def main(folder, step=1):
    families = [
        core_residues(path, colinea.read_alignment(Path(folder, "ref", path.name)))
        for path in sorted(Path(folder, "in").iterdir())[:: int(step)]
    ]
    confidence, right, partners = np.hstack(families)
    confidence, shares = confidence[partners > 0], right[partners > 0] / partners[partners > 0]
    is_outlier = confidence == 0
    share = shares[is_outlier].mean() if is_outlier.any() else 0
    print(f"{is_outlier.mean():.1%} are in or beside outliers, with 0, and are {share:.2f} right")
    confidence, shares = confidence[~is_outlier], shares[~is_outlier]
    tenths = np.minimum(10 * confidence, 9).astype(int)
    for name, values in ("predicted", confidence), ("observed", shares):
        means = np.bincount(tenths, values) / np.maximum(np.bincount(tenths), 1)
        print(f"| {name} | {' | '.join(f'{mean:.2f}' for mean in means)} |")


if __name__ == "__main__":
    warnings.simplefilter("ignore", colinea.ColineaWarning)
    main(*sys.argv[1:])
