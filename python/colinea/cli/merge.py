"""colinea merge"""

import argparse

from colinea.cli.options import (
    add_output_options,
    add_run_options,
    chosen_targets,
    require_one_stdin,
)
from colinea.cli.terminal import Terminal
from colinea.data.runtime import Runtime
from colinea.io.sources import load_alignment
from colinea.io.targets import check_targets
from colinea.pipeline.adding import Extender
from colinea.pipeline.outputs import save_products


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    parser.add_argument(
        "inputs", nargs=2, metavar="ALIGNMENT", help="the columns of each stay intact"
    )
    add_output_options(parser)
    add_run_options(parser, seed=False)


def run(arguments: argparse.Namespace) -> int:
    """Aligns the two alignments with each other, and writes the result."""
    targets = chosen_targets(arguments)
    require_one_stdin(*arguments.inputs)
    check_targets(*targets.values(), inputs=arguments.inputs)
    with Terminal(arguments.quiet) as terminal:
        runtime = Runtime.using(arguments.threads, terminal.progress)
        first, second = map(load_alignment, arguments.inputs)
        alignment = Extender(first, arguments.type, runtime).merge(second)
    terminal.warn(alignment.warnings)
    terminal.warn(save_products(alignment, targets))
    return 0
