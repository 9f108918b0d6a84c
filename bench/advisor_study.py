"""PAcAlCI's evaluation. It rewrites the study's tables and plot in docs/.

    python bench/advisor_study.py DATA_DIR -o advisor.sqlite

The set is balibase3, whose xml/ folder gives the annotations.
"""

import time
from dataclasses import replace
from functools import partial
from timeit import repeat

import numpy as np

import colinea
from colinea.data.runtime import Runtime
from colinea.evaluation.advisor.criteria import mean_relative_error
from colinea.evaluation.advisor.examples import Examples, load_examples
from colinea.evaluation.advisor.features import ANNOTATION_FEATURES, sequence_features
from colinea.evaluation.advisor.lssvm import System
from colinea.evaluation.advisor.training import (
    METHOD,
    assess,
    draw_folds,
    ranked_features,
    standardised,
    tune,
)
from colinea.evaluation.benchmark.table import Table
from colinea.evaluation.plots import BLUE, GREEN, ORANGE, Panel, Series, plot
from colinea.evaluation.sheet import Sheet, fixed
from colinea.io.sources import load_records
from papers import command_seconds
from studies import DOCS, publish, study_parser

METHODS = ["fast", "accurate", "amps", "palign", "F.NJ.P", "K.UPGMA.I", "F.NJ.C"]
METHODS += ["clustalo", "kalign", "mafft"]
PROTOCOLS = {"runs": False, "families": True}
FILTER = 0.5


def with_subset(examples: Examples) -> Examples:
    numbers = np.unique(examples.subsets, return_inverse=True)[1]
    features = np.column_stack([examples.features, numbers])
    return replace(examples, feature_names=[*examples.feature_names, "subset"], features=features)


def errors(everything: Examples) -> Sheet:
    plain = sequence_features(load_records(["MKV"]), "protein")
    papers = [*plain, *sorted(ANNOTATION_FEATURES), "subset"]
    feature_sets = {
        "Colinea's features": [
            n for n in everything.feature_names if n in plain or n not in papers
        ],
        "The paper's features": papers,
    }
    filtered = np.where(everything.accuracy >= FILTER, everything.accuracy, np.nan)
    rows = []
    for name, features in feature_sets.items():
        examples = everything.with_features(features)
        for label, by_family in PROTOCOLS.items():
            both = [
                assess(each, by_family, Runtime())
                for each in (examples, replace(examples, accuracy=filtered))
            ]
            cells = [(fixed(each.error, 3), f"{each.picks_suitable:.1%}") for each in both]
            picks = fixed(both[0].picks_per_family, 1)
            rows.append([f"{name}, folds of {label}", *cells[0], picks, *cells[1]])
    whole, kept = (fixed(each.error_of_means, 3) for each in both)
    rows.append(["Each method's mean", whole, "", "", kept, ""])
    header = ["MRE", "Picks right", "Picks per family", "MRE, filtered", "Picks right, filtered"]
    return Sheet("The study", ["Prediction", *header], rows)


def error_curves(examples: Examples) -> Panel:
    """As in the paper, one ranking serves all folds. The settings are tuned once per protocol."""
    accuracy, curves = examples.accuracy, {}
    ranking = [name for name in ranked_features(examples, accuracy) if name != METHOD]
    features = standardised(examples, ranking)[0]
    for label, by_family in PROTOCOLS.items():
        settings = tune(examples, accuracy, by_family, Runtime()).regression.settings
        folds = draw_folds(examples, by_family)
        for count in range(1, len(ranking) + 1):
            system = System(features[:, :count], accuracy, settings)
            predictions = {f"folds of {label}": system.predict_held_out(folds)}
            if not by_family:
                predictions["training"] = system.fitted()
            for name, predicted in predictions.items():
                error = mean_relative_error(predicted, accuracy)
                curves.setdefault(name, []).append((count + 1, error))
    series = list(map(Series, curves, curves.values(), [BLUE, GREEN, ORANGE]))
    return Panel("", "Features, with the method", "Mean relative error", series)


def cost_of_advice(table: Table) -> Sheet:
    """On the families with about 50 sequences: the best of three runs, on one thread."""

    def in_process(function, *arguments: str) -> float:
        work = partial(function, *arguments, threads=1)
        return min(repeat(work, timer=time.process_time, repeat=3, number=1))

    def as_command(*words: str) -> float:
        return min(command_seconds(*words) for _ in range(3))

    sources = table.families["source"][np.abs(table.families["sequences"] - 50) <= 2].tolist()
    seconds = {
        "In Python": [
            (in_process(colinea.advise, path), in_process(colinea.align, path, "accurate"))
            for path in sources
        ],
        "As commands": [
            (as_command("advise", path), as_command("align", path, "-m", "accurate"))
            for path in sources
        ],
    }
    rows = []
    for label, pairs in seconds.items():
        shares = [advice / aligning for advice, aligning in pairs]
        means = (fixed(mean, 3) for mean in np.mean(pairs, axis=0))
        rows.append([label, *means, f"{min(shares):.0%} to {max(shares):.0%}"])
    return Sheet("The cost", ["Mean CPU seconds", "Advice", "`accurate`", "Share, by family"], rows)


def main() -> None:
    arguments = study_parser(__doc__).parse_args()
    folder = arguments.data / "balibase3"
    table = colinea.benchmark(folder, METHODS, arguments.results, threads=arguments.threads)
    examples = with_subset(load_examples(table, Runtime(), "sp", folder / "xml"))
    publish(errors(examples), "studies.md")
    publish(cost_of_advice(table), "studies.md")
    (DOCS / "advisor.svg").write_text(plot([error_curves(examples)]))


if __name__ == "__main__":
    main()
