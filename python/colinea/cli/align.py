"""colinea align"""

import argparse

from colinea.cli.options import add_method_options, add_run_options, chosen_method
from colinea.cli.terminal import Terminal
from colinea.data.runtime import Runtime
from colinea.io.fasta import write_fasta
from colinea.io.sources import load_records
from colinea.io.streams import check_writable, open_output
from colinea.methods.pipeline import align_records


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("input", metavar="IN", help="FASTA, plain or compressed; - for stdin")
    parser.add_argument(
        "-o",
        "--output",
        default="-",
        metavar="OUT",
        help="default: stdout; .gz, .bz2, .xz compress",
    )
    add_method_options(parser)
    add_run_options(parser)


def run(arguments: argparse.Namespace) -> int:
    method = chosen_method(arguments)
    check_writable(arguments.output)
    with Terminal(arguments.quiet) as terminal:
        runtime = Runtime.using(arguments.threads, terminal.progress)
        alignment = align_records(load_records(arguments.input), method, arguments.type, runtime)
        for warning in alignment.warnings:
            terminal.say("warning", warning)
    with open_output(arguments.output) as stream:
        write_fasta(alignment, stream)
    return 0
