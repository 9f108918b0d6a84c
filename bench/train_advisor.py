"""Rebuilds the advisor's shipped models, and their table in docs/advisor.md.

    python bench/train_advisor.py DATA_DIR -o advisor.sqlite

It makes the runs that the results file lacks, but for those of `deep`: it learns from whichever of
these the file has. Simulated families are written to a folder beside that file.
"""

from pathlib import Path

import numpy as np

import colinea
from colinea.data.alphabets import NUCLEOTIDE
from colinea.data.runtime import Runtime
from colinea.evaluation.advisor.criteria import mean_relative_error
from colinea.evaluation.advisor.examples import load_examples
from colinea.evaluation.advisor.model import SHIPPED, Advisor
from colinea.evaluation.benchmark.table import Table
from colinea.evaluation.sheet import Sheet, fixed
from evolution import simulate
from studies import publish, study_parser

METHODS = ["fast", "auto", "accurate", "amps", "palign", "F.NJ.P", "K.UPGMA.I", "F.NJ.C"]
PROTEIN_SETS, NUCLEOTIDE_SETS = ["balibase3", "homstrad", "sabmark"], ["rfam", "balibase2-dna"]
LARGE_SETS, LARGE_SAMPLE, LARGE_METHODS = ["balifam1000", "homfam"], 12, ["fast", "auto"]
UNSEEN = "oxbench"


def close_nucleotides(folder: Path, families: int, counts: tuple, lengths: tuple) -> Path:
    """The public sets have only diverged families. Sizes and divergence are log-uniform."""
    generator = np.random.default_rng(families)
    for seed in range(families):
        low, high = np.log([counts, lengths, (0.0003, 30 / lengths[1])]).T
        count, length, branch = np.exp(generator.uniform(low, high))
        rows = simulate(int(count), int(length), branch, seed, NUCLEOTIDE).rows
        text = "".join(f">{name}\n{row}\n" for name, row in rows.items())
        for part, content in (("in", text.replace("-", "")), ("ref", text)):
            (folder / part).mkdir(parents=True, exist_ok=True)
            (folder / part / f"{folder.name}-{seed}.fa").write_text(content)
    return folder


def row(label: str, advisor: Advisor, table: Table, families: int, error: float) -> list[str]:
    sizes = np.column_stack([table.families["sequences"], table.families["mean_length"]])
    columns = [advisor.methods.index(name) for name in table.methods]
    ratios = np.array(list(map(advisor.seconds, sizes)))[:, columns] / table["cpu_seconds"]
    factors = np.nanquantile(np.maximum(ratios, 1 / ratios), [0.5, 0.9])
    return [label, f"{families:,}", fixed(error, 3), *(fixed(factor, 1) for factor in factors)]


def error_on(advisor: Advisor, table: Table) -> float:
    examples = load_examples(table, Runtime())
    predicted = np.array(
        [
            advisor.accuracies(dict(zip(examples.feature_names, values, strict=True)))
            for values in examples.features
        ]
    )
    columns = [advisor.methods.index(name) for name in examples.methods]
    return mean_relative_error(predicted[:, columns], examples.accuracy)


def main() -> None:
    arguments = study_parser(__doc__).parse_args()

    def run(names: list, methods: list[str], sample: int | None = None) -> Table:
        folders = [arguments.data / name for name in names]
        return colinea.benchmark(
            folders, methods, arguments.results, sample=sample, threads=arguments.threads
        )

    def train(kind: str, names: list[str]) -> tuple[Advisor, Table, int, float]:
        table = colinea.read_results(arguments.results)
        table = table.of_methods([name for name in [*METHODS, "deep"] if name in table.methods])
        table = table.where(np.isin(table.families["set_name"], names))
        table = table.keeping(table.succeeded)
        advisor = colinea.train_advisor(table)
        advisor.save(SHIPPED / f"{kind}.json")
        print(kind, dict(zip(table.methods, table.succeeded.sum(axis=0).tolist(), strict=True)))
        return advisor, table, len(advisor.regression.support), advisor.error

    simulated = Path(arguments.results).resolve().with_suffix(".simulated")
    genes = close_nucleotides(simulated / "genes", 50, (4, 30), (150, 1500))
    genomes = close_nucleotides(simulated / "genomes", 12, (10, 500), (5000, 30000))
    run([*PROTEIN_SETS, *NUCLEOTIDE_SETS, genes], METHODS)
    run([genomes], LARGE_METHODS)
    run(LARGE_SETS, LARGE_METHODS, LARGE_SAMPLE)
    protein, unseen = train("protein", [*PROTEIN_SETS, *LARGE_SETS]), run([UNSEEN], METHODS)
    rows = [
        row("Protein, cross-validated", *protein),
        row("Protein, on OXBench", protein[0], unseen, len(unseen), error_on(protein[0], unseen)),
        row(
            "DNA and RNA, cross-validated",
            *train("nucleotide", [*NUCLEOTIDE_SETS, genes.name, genomes.name]),
        ),
    ]
    header = ["Model", "Families", "MRE", "Time, median factor", "90th percentile"]
    publish(Sheet("The shipped models", header, rows), "advisor.md")


if __name__ == "__main__":
    main()
