"""colinea convert"""

import argparse

from colinea.cli.options import add_target_options, add_type_option
from colinea.cli.terminal import Terminal
from colinea.editing.convert import convert_file


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    parser.add_argument("input", metavar="IN", help="an alignment in any format; - for stdin")
    add_target_options(parser)
    add_type_option(parser)


def run(arguments: argparse.Namespace) -> int:
    """Rewrites the alignment in the output's format."""
    warnings = convert_file(arguments.input, arguments.output, arguments.format, arguments.type)
    Terminal(quiet=True).warn(warnings)
    return 0
