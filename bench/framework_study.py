"""The framework paper's Tables 2 to 9 and its counts of wins, over the 80 strategies.

    python bench/framework_study.py DATA_DIR -o framework.sqlite [--most-sequences N] [--in-full]

DATA_DIR holds the sets homstrad and balibase9. Every test is a one-sided Wilcoxon signed-rank test
of the Developer Score, paired by family.
"""

import argparse
from collections.abc import Iterator
from itertools import combinations, product

import numpy as np

from colinea.evaluation.benchmark.api import benchmark
from colinea.evaluation.benchmark.groups import by_identity, by_subset
from colinea.evaluation.benchmark.sets import load_set
from colinea.evaluation.benchmark.statistics import complete_rows, shapiro, wilcoxon, wins
from colinea.evaluation.sheet import Sheet, fixed, p_value
from colinea.io.sources import load_records
from studies import study_parser

SIMILARITIES, TREES, CLASSES = "FQLKP", ["NJ", "UPGMA", "SLMIN", "SLMAX"], ["P", "I", "C", "CI"]
CONTESTS = [("C", "P"), ("I", "P"), ("C", "I"), ("CI", "P"), ("CI", "I"), ("CI", "C")]
SIGNIFICANT = 0.05

# Each group's scores by family, similarity, tree and class.
Groups = dict[str, np.ndarray]


def load_groups(arguments: argparse.Namespace) -> Groups:
    names = [".".join(parts) for parts in product(SIMILARITIES, TREES, CLASSES)]
    groups = {}
    for name in ("homstrad", "balibase9"):
        folder, most = arguments.data / name, arguments.most_sequences
        only = [case.name for case in load_set(folder) if len(load_records(case.source)) <= most]
        table = benchmark(
            folder, ["strategies"], arguments.results, only=only, threads=arguments.threads
        ).of_methods(names)
        members = by_subset(table)
        if name == "homstrad":
            members = {f"G{k}": each for k, each in enumerate(by_identity(table).values(), 1)}
        for label, chosen in members.items():
            groups[label] = 100 * complete_rows(table["developer"][chosen]).reshape(-1, 5, 4, 4)
    return groups


def class_p_values(scores: np.ndarray) -> np.ndarray:
    """By variant, which is a similarity and a tree, and by contest."""
    by_class = dict(zip(CLASSES, scores.reshape(len(scores), -1, 4).T, strict=True))
    return np.array([list(map(wilcoxon, by_class[a], by_class[b])) for a, b in CONTESTS]).T


def class_sheets(groups: Groups, in_full: bool) -> Iterator[Sheet]:
    contests, counts, winners = [f"{a} > {b}" for a, b in CONTESTS], [], []
    for label, scores in groups.items():
        p_values = class_p_values(scores)
        if in_full:
            variants = map(".".join, product(SIMILARITIES, TREES))
            rows = [
                [name, *map(p_value, row)] for name, row in zip(variants, p_values, strict=True)
            ]
            yield Sheet(f"{label}: p-values", ["Variant", *contests], rows)
        means = (fixed(mean, 1) for mean in scores.mean(axis=(0, 1, 2)))
        significant = map(str, (p_values < SIGNIFICANT).sum(axis=0))
        counts.append([label, str(len(scores)), *means, *significant])
        unique, tied, ceiling = wins(scores.max(axis=(1, 2)))
        shares = (
            f"{u / len(scores):.0%} + {t / len(scores):.0%}"
            for u, t in zip(unique, tied, strict=True)
        )
        winners.append([label, *shares, fixed(scores.mean(axis=0).max(), 1), fixed(ceiling, 1)])
    title = "Mean by class, and how many of the 20 variants win significantly"
    yield Sheet(title, ["Group", "Families", *CLASSES, *contests], counts)
    header = ["Group", *CLASSES, "Best strategy", "Best of all"]
    yield Sheet("Families on which a class is best: alone + tied", header, winners)


def stage_sheet(groups: Groups, title: str, labels: list[str], axis: int) -> Sheet:
    """A family counts once, with its mean over the other stages' choices."""
    rows = []
    for label, scores in groups.items():
        means = scores.mean(axis=tuple({1, 2, 3} - {axis}))
        ranked = np.argsort(-means.mean(axis=0))
        beats = [
            f"{labels[a]} > {labels[b]}"
            for a, b in combinations(ranked, 2)
            if wilcoxon(means[:, a], means[:, b]) < SIGNIFICANT
        ]
        rows.append([label, *(fixed(m, 1) for m in means.mean(axis=0)), ", ".join(beats) or "none"])
    return Sheet(title, ["Group", *labels, "Significant"], rows)


def main() -> None:
    parser = study_parser(__doc__)
    parser.add_argument("--most-sequences", type=int, default=100, help="skip larger families")
    parser.add_argument("--in-full", action="store_true", help="every variant's p-values")
    arguments = parser.parse_args()
    groups = load_groups(arguments)
    samples = [each for scores in groups.values() for each in scores.reshape(len(scores), -1).T]
    skewed = sum(shapiro(sample) < SIGNIFICANT for sample in samples)
    print(
        f"Shapiro's test rejects normality for {skewed} of {len(samples)} samples.",
        *class_sheets(groups, arguments.in_full),
        stage_sheet(groups, "Mean by similarity", [*SIMILARITIES], axis=1),
        stage_sheet(groups, "Mean by tree", TREES, axis=2),
        sep="\n\n",
    )


if __name__ == "__main__":
    main()
