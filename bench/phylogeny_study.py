"""ProbPFP's phylogeny test: how far is the tree inferred from each alignment from the true one?

    python bench/phylogeny_study.py [-m probpfp muscle ...]

Families are simulated, and FastTree (Debian's fasttree) infers the trees.
"""

import argparse
import subprocess

import numpy as np

import colinea
from colinea.evaluation.benchmark.api import aligner_named
from colinea.evaluation.benchmark.statistics import wilcoxon
from colinea.evaluation.sheet import Sheet, fixed, p_value
from colinea.evaluation.splits import robinson_foulds
from evolution import simulate

SEQUENCES, LENGTH, MEAN_BRANCHES = 24, 150, (0.15, 0.3, 0.45)


def tree_error(alignment: colinea.Alignment, true_tree: str) -> float:
    fasta = "".join(f">{name}\n{row}\n" for name, row in alignment)
    inferred = subprocess.run(
        ["fasttree", "-quiet", "-nosupport"],
        input=fasta,
        text=True,
        capture_output=True,
        check=True,
    )
    return robinson_foulds(inferred.stdout, true_tree).normalised


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    usual = ["probpfp", "accurate", "fast", "muscle", "clustalo", "mafft"]
    parser.add_argument("-m", "--method", nargs="+", default=usual)
    parser.add_argument("--families", type=int, default=10, help="for each branch length")
    arguments = parser.parse_args()
    names = ["true alignment", *arguments.method]
    shape = len(names), len(MEAN_BRANCHES), arguments.families
    errors, accuracy = np.zeros(shape), np.zeros(shape)
    for level, k in np.ndindex(shape[1:]):
        rows, tree = simulate(SEQUENCES, LENGTH, MEAN_BRANCHES[level], seed=100 * level + k)
        truth = colinea.read_alignment(rows)
        made = [aligner_named(m).run(truth.records, 1).alignments[m] for m in arguments.method]
        errors[:, level, k] = [tree_error(each, tree) for each in (truth, *made)]
        accuracy[:, level, k] = [colinea.score(each, truth).sp for each in (truth, *made)]
    rows = [
        [
            name,
            *(fixed(error, 3) for error in (*errors[k].mean(axis=1), errors[k].mean())),
            p_value(wilcoxon(errors[k].ravel(), errors[1].ravel(), "two-sided")) if k != 1 else "",
            fixed(100 * accuracy[k].mean(), 1),
        ]
        for k, name in enumerate(names)
    ]
    branches = [f"Branch {branch}" for branch in MEAN_BRANCHES]
    header = ["Alignment", *branches, "All", f"p against {names[1]}", "SP"]
    print(Sheet("Mean normalised Robinson-Foulds distance", header, rows))


if __name__ == "__main__":
    main()
