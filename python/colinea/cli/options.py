"""Options that several commands share."""

import argparse
from collections.abc import Callable, Iterable
from dataclasses import fields
from pathlib import Path
from types import UnionType
from typing import TYPE_CHECKING, Any, Union, get_args, get_origin

from colinea.data.errors import OptionError
from colinea.data.sequence_type import SEQUENCE_TYPES
from colinea.io.formats import FORMATS, choose_format
from colinea.methods.base import Method
from colinea.methods.options import ORDERS, Options
from colinea.methods.registry import resolve_method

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

_TRUTH = {"true": True, "false": False, "1": True, "0": False}
# How --set reads a value of each type, and what to call one. Any other stays text.
_VALUE_KINDS: dict[object, tuple[Callable[[str], object], str]] = {
    bool: (lambda text: _TRUTH[text.lower()], "true or false"),
    int: (int, "a whole number"),
    float: (float, "a number"),
    tuple: (
        lambda text: tuple(map(int, text.strip("()[]").replace(",", " ").split())),
        "whole numbers, such as 1,3,7",
    ),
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


def _parse_value(name: str, text: str, annotation: Any) -> object:
    """Reads the text as the first kind of value that the setting's annotation allows."""
    if name.endswith("matrix") and Path(text).is_file():
        from colinea.io.matrices import read_matrix

        return read_matrix(text)
    kind = get_origin(annotation) or annotation
    if kind in (Union, UnionType):
        kind = get_args(annotation)[0]
    if kind not in _VALUE_KINDS:
        return text
    convert, description = _VALUE_KINDS[kind]
    try:
        return convert(text)
    except (KeyError, ValueError):
        raise OptionError(f"{name} takes {description}, not {text!r}") from None


def parse_settings(assignments: Iterable[str], owner: Any) -> dict[str, Any]:
    """The values that NAME=VALUE texts give to fields of a dataclass instance."""
    annotations = {field.name: field.type for field in fields(owner)}
    settings = {}
    for assignment in assignments:
        name, equals, text = assignment.partition("=")
        if not equals:
            raise OptionError(f"--set takes NAME=VALUE, not {assignment!r}")
        name = name.replace("-", "_")
        settings[name] = _parse_value(name, text, annotations.get(name))
    return settings


def chosen_method(arguments: argparse.Namespace) -> Method:
    method = resolve_method(arguments.method, {"seed": arguments.seed})
    return resolve_method(method, parse_settings(arguments.set, method))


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
