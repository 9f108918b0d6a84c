"""colinea advise"""

import argparse
import json
import sys

from colinea.cli.options import add_run_options
from colinea.cli.terminal import Terminal
from colinea.data.errors import OptionError
from colinea.data.records import Records
from colinea.data.runtime import Runtime
from colinea.editing.suffixes import output_format
from colinea.evaluation.advisor.advice import TOLERANCE, Advice, advise_on
from colinea.evaluation.sheet import Sheet
from colinea.io.sources import load_records
from colinea.io.targets import check_targets


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    add = parser.add_argument
    add("input", metavar="IN", help="the sequences; - for stdin; with --train, a results file")
    add("--json", action="store_true", help="print JSON, with the features too")
    add("--run", dest="align", action="store_true", help="align with the recommended method")
    add("-o", "--output", metavar="OUT", help="the alignment of --run, or the model of --train")
    about = "how far a suitable method may fall short of the best; default: %(default)s"
    add("--tolerance", type=float, default=TOLERANCE, metavar="SHARE", help=about)
    add("--model", metavar="FILE", help="made by --train; default: the shipped one")
    add("--annotations", metavar="PATH", help="a UniProt flat file or BAliBASE XML")
    add_run_options(parser, seed=False)
    add = parser.add_argument_group("training").add_argument
    add("--train", action="store_true", help="fit a model to the results of `colinea benchmark`")
    add("-m", "--method", action="extend", nargs="+", default=[], metavar="M", help="default: all")
    add("--measure", default="sp", help="what to predict; default: sp")
    add("--least-accuracy", type=float, default=0, metavar="A", help="drop runs below it")


def _train(arguments: argparse.Namespace, terminal: Terminal) -> None:
    from colinea.evaluation.advisor.training import train_advisor

    advisor = train_advisor(
        arguments.input,
        arguments.method,
        measure=arguments.measure,
        annotations=arguments.annotations,
        least_accuracy=arguments.least_accuracy,
        progress=terminal.progress,
    )
    advisor.save(arguments.output)
    terminal.say("trained on", f"{len(advisor.regression.support):,} families")
    terminal.say("features", ", ".join(advisor.feature_names))
    terminal.say("mean relative error on held-out families", f"{advisor.error:.3f}")


def _described(advice: Advice) -> str:
    rows = [
        [method, f"{accuracy:.3f}", f"{seconds:,.3f}" if seconds else "-", "yes" if fits else "no"]
        for method, accuracy, seconds, fits in advice.predictions
    ]
    title = f"Predictions; a method within {advice.tolerance:.1%} of the best is suitable"
    sheet = Sheet(title, ["Method", advice.measure.upper(), "CPU s", "Suitable"], rows)
    caveat = "\nThe sequences look unrelated, so no prediction holds." if advice.unrelated else ""
    return f"{sheet}\n\nRecommended: {advice.recommended}{caveat}"


def _align(
    records: Records, method: str, format: str, arguments: argparse.Namespace, runtime: Runtime
) -> None:
    """A model holds names, never commands, so only Colinea's methods and known programs can run."""
    from colinea.evaluation.benchmark.api import aligner_named
    from colinea.evaluation.benchmark.commands import KNOWN_COMMANDS
    from colinea.methods.registry import METHODS
    from colinea.pipeline.align import align_records
    from colinea.pipeline.outputs import save_products

    if method in METHODS:
        alignment = align_records(records, METHODS[method](), arguments.type, runtime)
    elif method in KNOWN_COMMANDS:
        alignment = aligner_named(method).run(records, runtime.threads).alignments[method]
    else:
        raise OptionError(f"{method!r} is recommended, but the model does not say how to run it")
    notes = save_products(alignment, {format: arguments.output or "-"})
    Terminal(quiet=True).warn([*alignment.warnings, *notes])


def run(arguments: argparse.Namespace) -> int:
    """Prints the advice and perhaps follows it, or trains a model."""
    if arguments.train and (not arguments.output or arguments.align or arguments.model):
        raise OptionError("--train needs -o MODEL, and takes neither --run nor --model")
    if not arguments.train and (arguments.method or (arguments.output and not arguments.align)):
        raise OptionError("-o goes with --run or --train, and --method with --train")
    format = output_format(None, arguments.output or "-") if arguments.align else ""
    if arguments.output:
        inputs = arguments.input, arguments.model, arguments.annotations
        check_targets(arguments.output, inputs=inputs)
    with Terminal(arguments.quiet) as terminal:
        if arguments.train:
            _train(arguments, terminal)
            return 0
        records, runtime = load_records(arguments.input), Runtime.using(arguments.threads)
        advice = advise_on(
            records,
            arguments.model,
            arguments.annotations,
            arguments.tolerance,
            arguments.type,
            runtime,
        )
        terminal.warn(advice.warnings)
        # The alignment must have standard output to itself.
        is_taken = arguments.align and (arguments.output or "-") == "-"
        text = json.dumps(advice.as_dict()) if arguments.json else _described(advice)
        print(text, file=sys.stderr if is_taken else sys.stdout, flush=True)
        if arguments.align:
            runtime = Runtime(runtime.threads, terminal.progress)
            _align(records, advice.recommended, format, arguments, runtime)
    return 0
