"""Options that several commands share."""

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from colinea.data.errors import OptionError
from colinea.data.sequence_type import SEQUENCE_TYPES
from colinea.data.settings import Settings
from colinea.io.formats import FORMATS, choose_format
from colinea.methods.base import Method
from colinea.methods.registry import resolve_method
from colinea.pipeline.options import ORDERS, Options

if TYPE_CHECKING:
    from colinea.io.newick import Newick

# By product: its option, its suffix in a batch, and what it is.
EXTRA_OUTPUTS = {
    "tree": ("--tree-out", ".nwk", "write the guide tree, in Newick"),
    "confidence": (
        "--confidence",
        ".confidence.tsv",
        "write each residue's and column's confidence",
    ),
    "distances": ("--distances-out", ".dist", "write the rows' distances, as a PHYLIP matrix"),
    "details": ("--details", ".json", "write what else the method found, as JSON"),
}


def add_run_options(parser: argparse.ArgumentParser, seed: bool = True) -> None:
    add = parser.add_argument
    add("--type", choices=SEQUENCE_TYPES, type=str.lower, help="default: detected")
    add("-t", "--threads", type=int, metavar="N", help="default: the cores that may be used")
    if seed:
        add("--seed", type=int, default=0, metavar="N", help="for methods that draw at random")
    add("-q", "--quiet", action="store_true", help="no progress bar; warnings are still printed")


def add_method_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-m", "--method", default="auto", metavar="M", help="default: auto")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change a setting of the method; may be repeated",
    )


def parse_settings(assignments: Iterable[str], owner: Settings) -> dict[str, Any]:
    """Reads the values of --set. That of a matrix may name a file."""
    settings = owner.parse(assignments)
    for name, value in settings.items():
        if name.endswith("matrix") and Path(value).is_file():
            from colinea.io.matrices import read_matrix

            settings[name] = read_matrix(value)
    return settings


def chosen_method(arguments: argparse.Namespace) -> Method:
    method = resolve_method(arguments.method, {"seed": arguments.seed})
    return method.changed(parse_settings(arguments.set, method))


def add_scheduler_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def add_format_option(parser: argparse.ArgumentParser) -> None:
    about = f"{', '.join(FORMATS)}; default: as the output's suffix says, or fasta"
    parser.add_argument("-f", "--format", metavar="F", help=about)


def add_output_options(parser: argparse.ArgumentParser) -> None:
    about = "default: stdout; .gz, .bz2, .xz compress"
    parser.add_argument("-o", "--output", default="-", metavar="OUT", help=about)
    add_format_option(parser)
    for product, (flag, _, summary) in EXTRA_OUTPUTS.items():
        parser.add_argument(flag, dest=product, metavar="FILE", help=summary)


def chosen_targets(arguments: argparse.Namespace) -> dict[str, str]:
    """The path for each product, the alignment's first."""
    targets = {choose_format(arguments.format, arguments.output): arguments.output}
    return targets | {key: path for key in EXTRA_OUTPUTS if (path := getattr(arguments, key))}


def add_direction_option(parser: argparse.ArgumentParser) -> None:
    about = "reverse-complement DNA or RNA that runs against the first record"
    parser.add_argument("--adjust-direction", action="store_true", help=about)


def add_alignment_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--order", choices=ORDERS, default="input", help="of the rows; default: input")
    add_direction_option(parser)
    add("--codon", action="store_true", help="align coding DNA by its translation")
    add(
        "--genetic-code", metavar="CODE", help="an NCBI number or name; implies --codon; default: 1"
    )
    add("--mask-below", type=float, default=0, metavar="P", help="remove less confident columns")


def chosen_options(arguments: argparse.Namespace, tree: "Newick | None" = None) -> Options:
    return Options(
        tree=tree,
        order=arguments.order,
        adjust_direction=arguments.adjust_direction,
        genetic_code=arguments.genetic_code or (1 if arguments.codon else None),
        mask_below=arguments.mask_below,
    )


def setting_files(arguments: argparse.Namespace) -> list[str]:
    """The values given with --set, any of which may name an input."""
    return [assignment.partition("=")[2] for assignment in arguments.set]


def require_one_stdin(*paths: str | None) -> None:
    if paths.count("-") > 1:
        raise OptionError("only one input can be standard input")
