"""Rebuilds the advisor's shipped models.

    python bench/train_advisor.py DATA_DIR -o advisor.sqlite

Runs that the results file holds are reused. After a change to a method, name it with --redo.
"""

import argparse
from pathlib import Path

import colinea
from colinea.evaluation.advisor.model import SHIPPED

METHODS = ["fast", "accurate", "amps", "palign", "F.NJ.P", "K.UPGMA.I", "F.NJ.C"]
SETS = {"protein": ["balibase3", "oxbench"], "nucleotide": ["rfam", "balibase2-dna"]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("-o", "--results", required=True)
    parser.add_argument("-t", "--threads", type=int)
    parser.add_argument("--redo", nargs="+", default=[], metavar="METHOD")
    arguments = parser.parse_args()

    def run(names: list[str], methods: list[str], redo: bool = False):
        folders = [arguments.data / name for name in names]
        return colinea.benchmark(
            folders, methods, arguments.results, threads=arguments.threads, redo=redo
        )

    if arguments.redo:
        run([name for names in SETS.values() for name in names], arguments.redo, redo=True)
    for kind, names in SETS.items():
        advisor = colinea.train_advisor(run(names, METHODS))
        advisor.save(SHIPPED / f"{kind}.json")
        families, features = len(advisor.regression.support), ", ".join(advisor.feature_names)
        print(f"{kind}: {families} families, MRE {advisor.error:.3f}, from {features}")


if __name__ == "__main__":
    main()
