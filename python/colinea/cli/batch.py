"""colinea batch"""

import argparse
from collections import Counter
from contextlib import closing
from pathlib import Path

from colinea.batch.plan import SUMMARY
from colinea.batch.recipe import TRIM_REPORT, TRIM_REPORT_SUFFIX, Recipe
from colinea.batch.run import Batch
from colinea.cli.options import (
    EXTRA_OUTPUTS,
    add_alignment_options,
    add_format_option,
    add_method_options,
    add_run_options,
    add_scheduler_option,
    chosen_method,
    chosen_options,
)
from colinea.cli.terminal import Terminal
from colinea.cli.trim import add_trimming_options, chosen_criteria
from colinea.data.errors import InputError, OptionError
from colinea.data.runtime import Runtime
from colinea.io.formats import FORMATS, choose_format

_OUTPUTS = EXTRA_OUTPUTS | {TRIM_REPORT: ("--report", TRIM_REPORT_SUFFIX, "list what was trimmed")}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    add = parser.add_argument
    add("inputs", nargs="+", type=Path, metavar="IN", help="files, or folders of them")
    about = f"gets one FAMILY.fa per input, and {SUMMARY}; a run into the same folder resumes"
    add("-o", "--output", required=True, type=Path, metavar="DIR", help=about)
    add_format_option(parser)
    for product, (flag, suffix, summary) in _OUTPUTS.items():
        about = f"{summary}, in FAMILY{suffix} unless another suffix is given"
        add(flag, dest=product, nargs="?", const=suffix, metavar="SUFFIX", help=about)
    add_method_options(parser)
    add_run_options(parser)
    add_alignment_options(parser)
    add("--tree-in", type=Path, metavar="DIR", help="guide trees to follow, as DIR/FAMILY.nwk")
    add_scheduler_option(parser)
    add_trimming_options(parser)


def _suffixes(arguments: argparse.Namespace) -> dict[str, str]:
    format = choose_format(arguments.format)
    suffixes = {format: FORMATS[format].suffixes[0]}
    for product, (flag, *_) in _OUTPUTS.items():
        if suffix := getattr(arguments, product):
            if "/" in suffix:
                raise OptionError(f"in a batch, {flag} takes no value or a suffix, not {suffix!r}")
            suffixes[product] = "." + suffix.lstrip(".")
    return suffixes


def run(arguments: argparse.Namespace) -> int:
    """Aligns every family, and reports each failure as it is known."""
    method, options = chosen_method(arguments), chosen_options(arguments)
    recipe = Recipe(method, arguments.type, options, _suffixes(arguments))
    recipe = recipe.with_trimming(chosen_criteria(arguments))
    counts = Counter[str]()
    with Terminal(arguments.quiet) as terminal:
        runtime = Runtime.using(arguments.threads, terminal.progress)
        batch = Batch(recipe, arguments.output, runtime, arguments.scheduler, arguments.tree_in)
        with closing(batch.run(arguments.inputs)) as outcomes:
            for outcome in outcomes:
                counts[outcome.status] += 1
                if outcome.report:
                    terminal.warn(outcome.report.warnings)
                else:
                    terminal.say("error", outcome.error)
    terminal.warn(batch.warnings)
    pointer = "" if batch.warnings else f"; see {arguments.output / SUMMARY}"
    if counts["failed"]:
        raise InputError(f"{counts['failed']} of {counts.total()} families failed{pointer}")
    if terminal.progress:
        terminal.say("done", f"{counts['aligned']} aligned, {counts['reused']} reused{pointer}")
    return 0
