"""colinea view"""

import argparse

from colinea.cli.options import require_one_stdin
from colinea.cli.score import add_comparison_options
from colinea.evaluation.viewer import view


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("alignment", metavar="ALIGNMENT", help="- for stdin")
    add("-o", "--output", required=True, metavar="PAGE", help="the HTML file; - for stdout")
    add_comparison_options(parser)
    add("--no-confidence", action="store_true", help="skip the estimate, which takes the longest")


def run(arguments: argparse.Namespace) -> int:
    require_one_stdin(arguments.alignment, arguments.ref)
    view(
        arguments.alignment,
        arguments.output,
        arguments.ref,
        structures=arguments.structures,
        confidence=not arguments.no_confidence,
        type=arguments.type,
        threads=arguments.threads,
    )
    return 0
