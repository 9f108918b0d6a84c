"""OXBench's experiments with AMPS: matrices, ordering, added homologues, and pairs alone.

    python bench/oxbench_study.py DATA_DIR -o oxbench.sqlite

DATA_DIR holds the sets oxbench and oxbench-extended.
"""

from contextlib import suppress
from itertools import combinations
from pathlib import Path

import numpy as np

import colinea
from colinea.evaluation.benchmark.aligners import sweep
from colinea.evaluation.benchmark.api import benchmark
from colinea.evaluation.benchmark.groups import by_oxbench_identity
from colinea.evaluation.benchmark.sets import load_set
from colinea.evaluation.benchmark.statistics import mean, wilcoxon
from colinea.evaluation.benchmark.summary import sweeps
from colinea.evaluation.benchmark.table import Table
from colinea.evaluation.sampling import evenly_spaced
from colinea.evaluation.sheet import Sheet, fixed, p_value
from studies import study_parser

MATRICES = ["PAM120", "PAM250", "BLOSUM50", "BLOSUM62", "BLOSUM75"]
PENALTIES = [6, 8, 10, 14]
PAIRS_PER_FAMILY = 10


def change(title: str, table: Table, before: np.ndarray, after: np.ndarray) -> list[str]:
    bands = [members for members in by_oxbench_identity(table).values() if members.any()]
    gains = (f"{100 * mean((after - before)[members]):+.1f}" for members in bands)
    means = (fixed(100 * mean(each)) for each in (before, after))
    return [title, *means, p_value(wilcoxon(after, before, "two-sided")), *gains]


def pairs_alone_and_together(folder: Path, table: Table) -> np.ndarray:
    """For each family, the mean Acc_SCR of some of its pairs: aligned alone, and with the rest."""
    cases, means = {case.name: case for case in load_set(folder)}, []
    for name in table.families["name"]:
        reference = list(colinea.read_alignment(cases[name].reference))
        together = colinea.align(cases[name].source, "amps", ordering="nas", threads=1)
        pairs, scores = list(combinations(reference, 2)), []
        for pair in (pairs[k] for k in evenly_spaced(len(pairs), PAIRS_PER_FAMILY)):
            alone = colinea.align(pair, "amps", ordering="nas", type="protein", threads=1)
            with suppress(colinea.InputError):  # a pair may share no core column
                scores.append([colinea.score(each, pair).acc_scr for each in (alone, together)])
        means.append(np.mean(scores, axis=0))
    return np.array(means).T


def main() -> None:
    arguments = study_parser(__doc__).parse_args()

    def run(aligners: list, name: str = "oxbench") -> Table:
        return benchmark(
            arguments.data / name, aligners, arguments.results, threads=arguments.threads
        )

    def accuracy(name: str = "oxbench", **settings: object) -> np.ndarray:
        return run(sweep("amps", **{k: [v] for k, v in settings.items()}), name)["acc_scr"][:, 0]

    grid = run(sweep("amps", ordering=["nas"], matrix=MATRICES, gap_penalty=PENALTIES))
    means = 100 * grid["acc_scr"].mean(axis=0).reshape(len(MATRICES), -1)
    rows = [[matrix, *map(fixed, row)] for matrix, row in zip(MATRICES, means, strict=True)]
    print(Sheet("Acc_SCR by gap penalty", ["Matrix", *map(str, PENALTIES)], rows), end="\n\n")
    print(sweeps(grid, "acc_scr"), end="\n\n")

    best, nas, old = accuracy(), accuracy(ordering="nas"), {"matrix": "PAM250", "gap_penalty": 8}
    changes = {
        "The 1987 defaults, to BLOSUM75 and a tree": (accuracy(**old, merging="single"), best),
        "PAM250 to BLOSUM75, on a tree": (accuracy(**old), best),
        "Ordering by identity, to Z-score": (accuracy(ordering="identity"), best),
        "Ordering by NAS, to Z-score": (nas, best),
        "Homologues added": (nas, accuracy("oxbench-extended", ordering="nas")),
        "A pair alone, to within its family": pairs_alone_and_together(
            arguments.data / "oxbench", grid
        ),
    }
    bands = [f"{label} ({m.sum()})" for label, m in by_oxbench_identity(grid).items() if m.any()]
    rows = [change(title, grid, *sides) for title, sides in changes.items()]
    print(
        Sheet("Acc_SCR, and its gain by identity", ["Change", "Before", "After", "p", *bands], rows)
    )


if __name__ == "__main__":
    main()
