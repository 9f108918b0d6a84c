"""ProbPFP's phylogeny test: how far is the tree inferred from each alignment from the true one?

    python bench/phylogeny_study.py [-m accurate fast ...]

Families are simulated, and FastTree (Debian's fasttree) infers the trees. It rewrites these
methods' rows in docs/studies.md.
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
from studies import publish

SEQUENCES, LENGTH, MEAN_BRANCHES, FAMILIES = 24, 150, (0.15, 0.3, 0.45), 10
OTHERS = ["accurate", "fast", "muscle", "clustalo", "mafft"]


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
    parser.add_argument("-m", "--method", nargs="+", choices=OTHERS, default=OTHERS)
    methods = ["probpfp", *parser.parse_args().method]
    names = ["The true one", *(f"`{method}`" for method in methods)]
    shape = len(names), len(MEAN_BRANCHES), FAMILIES
    errors, accuracy = np.zeros(shape), np.zeros(shape)
    for level, k in np.ndindex(shape[1:]):
        rows, tree = simulate(SEQUENCES, LENGTH, MEAN_BRANCHES[level], seed=100 * level + k)
        truth = colinea.read_alignment(rows)
        made = [aligner_named(m).run(truth.records, 1).alignments[m] for m in methods]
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
    publish(Sheet("Mean normalised Robinson-Foulds distance", header, rows), "studies.md")


if __name__ == "__main__":
    main()
