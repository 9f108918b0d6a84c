"""colinea score"""

import argparse
import json
from dataclasses import asdict
from typing import Any

from colinea.cli.options import (
    add_structures_option,
    add_threads_option,
    add_type_option,
    require_one_stdin,
)
from colinea.cli.terminal import Terminal
from colinea.data.errors import OptionError
from colinea.evaluation.reference import MEASURES, Scores
from colinea.io.sources import load_alignment

# What is printed without --json.
_LABELS = MEASURES | {
    "rmsd": "RMSD",
    "pfit": "Pfit",
    "sc": "Sc",
    "lddt": "LDDT",
    "regions": "Conserved regions",
    "weighted_sum_of_pairs": "Weighted sum of pairs",
    "identity": "Identity",
    "identity_over_shorter": "Identity over the shorter",
    "expected_accuracy": "Expected accuracy",
    "robinson_foulds": "Robinson-Foulds distance",
    "normalised": "Normalised",
}


def add_comparison_options(parser: argparse.ArgumentParser) -> None:
    """Declares what an alignment may be compared with."""
    add = parser.add_argument
    add("--ref", metavar="REF", help="a reference alignment; only its upper case is assessed")
    add_structures_option(parser)
    add_type_option(parser)
    add_threads_option(parser)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    parser.add_argument("test", metavar="TEST", help="the alignment to judge; - for stdin")
    add_comparison_options(parser)
    parser.add_argument("--trees", action="store_true", help="TEST and REF are Newick trees")
    about = "list each row's identity, coverage and confidence, and mark the outliers"
    parser.add_argument("--rows", action="store_true", help=about)
    parser.add_argument("--json", action="store_true", help="print JSON, with details too")


def _measures(arguments: argparse.Namespace) -> dict[str, Any]:
    """Each kind of scoring loads only what it needs."""
    if arguments.trees:
        from colinea.evaluation.splits import robinson_foulds

        if not arguments.ref or arguments.structures:
            raise OptionError("--trees needs --ref, and takes no --structures")
        distance = asdict(robinson_foulds(arguments.test, arguments.ref))
        return {"robinson_foulds": distance.pop("distance")} | distance
    test = load_alignment(arguments.test)
    reference = load_alignment(arguments.ref) if arguments.ref else None
    if arguments.structures:
        from colinea.evaluation.superposition import conserved_columns, score_structures

        fit = score_structures(test, arguments.structures)
        if left_out := len(fit.without_structure):
            message = f"{left_out} of {len(test)} rows have no structure, and were left out"
            Terminal(quiet=True).say("warning", message)
        if reference is None:
            return fit.as_dict()
        conserved = conserved_columns(reference, arguments.structures)
        return Scores(test, reference, conserved).as_dict() | fit.as_dict()
    if reference is not None:
        return Scores(test, reference).as_dict()
    from colinea.evaluation.intrinsic import score_alone

    return asdict(score_alone(test, type=arguments.type, threads=arguments.threads))


def _text(value: Any) -> str:
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return ",".join(f"{first}-{last}" for first, last in value) or "none"
    return f"{value:.4f}" if isinstance(value, float) else str(value)


def _print_rows(arguments: argparse.Namespace) -> None:
    from colinea.evaluation.intrinsic import RowScores, score_rows
    from colinea.io.tables import text_cell

    if arguments.ref or arguments.structures or arguments.trees:
        raise OptionError(
            "--rows judges an alignment alone, without --ref, --structures or --trees"
        )
    rows = score_rows(arguments.test, type=arguments.type, threads=arguments.threads)
    if arguments.json:
        print(json.dumps({"rows": [row._asdict() for row in rows]}))
        return
    print(*RowScores._fields, sep="\t")
    for name, *values in rows:
        print(text_cell(name), *map(_text, values), sep="\t")


def run(arguments: argparse.Namespace) -> int:
    """Prints the measures that the options ask for."""
    require_one_stdin(arguments.test, arguments.ref)
    if arguments.rows:
        _print_rows(arguments)
        return 0
    measures = _measures(arguments)
    lines = (
        f"{label}\t{_text(measures[key])}" for key, label in _LABELS.items() if key in measures
    )
    print(json.dumps(measures) if arguments.json else "\n".join(lines))
    return 0
