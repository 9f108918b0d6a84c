"""colinea view"""

import argparse

from colinea.cli.options import require_one_stdin
from colinea.cli.score import add_comparison_options
from colinea.display.colours import SCHEMES
from colinea.evaluation.viewer import view


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    add = parser.add_argument
    add("alignment", metavar="ALIGNMENT", help="- for stdin")
    about = "a page (.html, or - for stdout) or a figure (.svg, .pdf, .png)"
    add("-o", "--output", required=True, metavar="OUT", help=about)
    add("--columns", metavar="A-B", help="show only these, counted from 1")
    add("--logo", action="store_true", help="add a sequence logo")
    about = "default: residue, or agreement with --ref"
    add("--colour", "--color", choices=SCHEMES, type=str.lower, help=about)
    add_comparison_options(parser)
    add("--no-confidence", action="store_true", help="skip the estimate, which takes the longest")


def run(arguments: argparse.Namespace) -> int:
    """Writes the page or the figure, and returns the exit status."""
    require_one_stdin(arguments.alignment, arguments.ref)
    view(
        arguments.alignment,
        arguments.output,
        arguments.ref,
        columns=arguments.columns,
        logo=arguments.logo,
        colour=arguments.colour,
        structures=arguments.structures,
        confidence=not arguments.no_confidence,
        type=arguments.type,
        threads=arguments.threads,
    )
    return 0
