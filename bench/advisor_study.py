"""PAcAlCI's evaluation: cross-validated error and picks, and the error by number of features.

    python bench/advisor_study.py BALIBASE3_DIR -o advisor.sqlite [--plot advisor.svg]

The set's xml/ folder gives the annotations.
"""

import argparse
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

import colinea
from colinea.data.runtime import Runtime
from colinea.evaluation.advisor.criteria import mean_relative_error
from colinea.evaluation.advisor.examples import Examples, load_examples
from colinea.evaluation.advisor.features import ANNOTATION_FEATURES, sequence_features
from colinea.evaluation.advisor.lssvm import fit, predict_held_out
from colinea.evaluation.advisor.training import (
    METHOD,
    assess,
    draw_folds,
    ranked_features,
    standardised,
    tune,
)
from colinea.evaluation.plots import Series, plot
from colinea.evaluation.sheet import Sheet, fixed
from colinea.io.sources import load_records

METHODS = ["fast", "accurate", "amps", "palign", "F.NJ.P", "K.UPGMA.I", "F.NJ.C"]
METHODS += ["clustalo", "kalign", "mafft"]
PROTOCOLS = {"runs": False, "families": True}


def with_subset(examples: Examples) -> Examples:
    numbers = np.unique(examples.subsets, return_inverse=True)[1]
    features = np.column_stack([examples.features, numbers])
    return replace(examples, feature_names=[*examples.feature_names, "subset"], features=features)


def error_curves(examples: Examples) -> list[Series]:
    """As in the paper, one ranking serves all folds. The settings are tuned once per protocol."""
    accuracy, curves = examples.accuracy, {}
    ranking = [name for name in ranked_features(examples, accuracy) if name != METHOD]
    features = standardised(examples, ranking)[0]
    for label, by_family in PROTOCOLS.items():
        settings = tune(examples, accuracy, by_family, Runtime()).regression.settings
        folds = draw_folds(examples, by_family)
        for count in range(1, len(ranking) + 1):
            used = features[:, :count]
            predictions = {
                f"test, folds of {label}": predict_held_out(used, accuracy, settings, folds)
            }
            if not by_family:
                predictions["training"] = fit(used, accuracy, settings).complete()
            for name, predicted in predictions.items():
                error = mean_relative_error(predicted, accuracy)
                curves.setdefault(name, []).append((count + 1, error))
    return [Series(*curve) for curve in curves.items()]


def cost_of_advice(table) -> Sheet:
    """On the families with about 50 sequences: the best of three runs, on one thread."""

    def seconds(work, source: str) -> float:
        times = []
        for _ in range(3):
            start = time.process_time()
            work(source)
            times.append(time.process_time() - start)
        return min(times)

    rows = []
    for row in np.flatnonzero(np.abs(table.families["sequences"] - 50) <= 2):
        source = str(table.families["source"][row])
        advice = seconds(lambda path: colinea.advise(path, threads=1), source)
        aligning = seconds(lambda path: colinea.align(path, "accurate", threads=1), source)
        ratio = advice / aligning
        rows.append(
            [table.families["name"][row], *(fixed(x, 3) for x in (advice, aligning, ratio))]
        )
    return Sheet("CPU seconds", ["Family", "Advice", "accurate", "Ratio"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("set", type=Path)
    parser.add_argument("-o", "--results", required=True)
    parser.add_argument("-t", "--threads", type=int)
    parser.add_argument("--plot", type=Path)
    parser.add_argument("--least-accuracy", type=float, default=0, help="the paper's filter")
    arguments = parser.parse_args()
    table = colinea.benchmark(arguments.set, METHODS, arguments.results, threads=arguments.threads)
    annotations = arguments.set / "xml"
    everything = with_subset(
        load_examples(table, Runtime(), "sp", annotations, arguments.least_accuracy)
    )
    plain = sequence_features(load_records(["MKV"]), "protein")
    papers = [*plain, *sorted(ANNOTATION_FEATURES), "subset"]
    feature_sets = {
        "Sequences only": [n for n in everything.feature_names if n in plain or n not in papers],
        "The paper's 23": papers,
    }
    rows = []
    for name, features in feature_sets.items():
        examples = everything.with_features(features)
        print(f"{name}, ranked: {', '.join(ranked_features(examples, examples.accuracy))}\n")
        for label, by_family in PROTOCOLS.items():
            *errors, picks_suitable, picks = assess(examples, by_family, Runtime())
            cells = [
                *(fixed(error, 4) for error in errors),
                f"{picks_suitable:.1%}",
                fixed(picks, 1),
            ]
            rows.append([name, label, *cells])
    header = [
        "Features",
        "Folds of",
        "MRE",
        "In training",
        "Of the means",
        "Picks suitable",
        "Picks",
    ]
    print(Sheet(f"{(everything.accuracy == 0).sum()} runs scored 0", header, rows), end="\n\n")
    print(cost_of_advice(table))
    if arguments.plot:
        curves = error_curves(everything)
        arguments.plot.write_text(plot(curves, "Features, with the method", "Mean relative error"))


if __name__ == "__main__":
    main()
