"""Options that several commands share."""

import argparse
import sys
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Any

from colinea.data.errors import OptionError
from colinea.data.sequence_type import SEQUENCE_TYPES
from colinea.data.settings import Settings
from colinea.editing.suffixes import output_format
from colinea.io.formats import FORMATS
from colinea.methods.base import Method
from colinea.methods.registry import METHODS, STRATEGIES, resolve_method
from colinea.pipeline.options import ORDERS, Options, code_in_use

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


def add_type_option(parser: argparse.ArgumentParser) -> None:
    """Declares --type."""
    parser.add_argument("--type", choices=SEQUENCE_TYPES, type=str.lower, help="default: detected")


def add_threads_option(parser: argparse.ArgumentParser) -> None:
    """Declares --threads."""
    about = "default: the cores that may be used"
    parser.add_argument("-t", "--threads", type=int, metavar="N", help=about)


def add_quiet_option(parser: argparse.ArgumentParser) -> None:
    """Declares --quiet."""
    about = "no progress bar; warnings are still printed"
    parser.add_argument("-q", "--quiet", action="store_true", help=about)


def add_run_options(parser: argparse.ArgumentParser, seed: bool = True) -> None:
    """Declares the sequence type, the threads, the seed and quietness."""
    add_type_option(parser)
    add_threads_option(parser)
    if seed:
        about = "for methods that draw at random"
        parser.add_argument("--seed", type=int, default=0, metavar="N", help=about)
    add_quiet_option(parser)


def add_method_options(parser: argparse.ArgumentParser) -> None:
    """Declares the method and its settings, and lists them all at the end of the help."""
    parser.add_argument("-m", "--method", default="auto", metavar="M", help="default: auto")
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="change a setting of the method; may be repeated",
    )
    parser.set_defaults(help_appendix=describe_methods)


def describe_methods() -> str:
    """Lists the methods with their settings and defaults. This imports every one of them."""
    from textwrap import fill

    labels = {name: name for name in METHODS if name not in STRATEGIES}
    first = next(iter(STRATEGIES))
    labels[first] = f"{first}, ..."
    lines = ["", "methods, and their settings for --set:"]
    for name, label in labels.items():
        method = METHODS[name]()
        summary = (sys.modules[type(method).__module__].__doc__ or "").split("\n\n")[0]
        if name in STRATEGIES:
            parts = zip(*(each.split(".") for each in STRATEGIES), strict=True)
            pattern = ".".join("{" + ",".join(dict.fromkeys(part)) + "}" for part in parts)
            summary += f" Names: {pattern}"
        settings = [
            f"{field.name}={_shown(getattr(method, field.name))}"
            for field in fields(method)
            if field.name != "seed"  # which has an option of its own
        ]
        indent = " " * 16
        opening = f"  {label}".ljust(len(indent))
        lines.append(fill(summary, 80, initial_indent=opening, subsequent_indent=indent))
        lines.append(fill(" ".join(settings), 80, initial_indent=indent, subsequent_indent=indent))
    return "\n".join(lines) + "\n"


def _shown(default: object) -> str:
    if default is None or default == "":
        return "(unset)"
    return str(default).lower() if isinstance(default, bool) else str(default)


def parse_settings(assignments: Iterable[str], owner: Settings) -> dict[str, Any]:
    """Reads the values of --set. That of a matrix may name a file."""
    settings = owner.parse(assignments)
    for name, value in settings.items():
        if name.endswith("matrix") and Path(value).is_file():
            from colinea.io.matrices import read_matrix

            settings[name] = read_matrix(value)
    return settings


def chosen_method(arguments: argparse.Namespace) -> Method:
    """Makes the method that was named, with its settings changed."""
    method = resolve_method(arguments.method, {"seed": arguments.seed})
    return method.changed(parse_settings(arguments.set, method))


def add_scheduler_option(parser: argparse.ArgumentParser) -> None:
    """Declares --scheduler."""
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on this Dask cluster")


def add_format_option(parser: argparse.ArgumentParser) -> None:
    """Declares --format."""
    about = f"{', '.join(FORMATS)}; default: as the output's suffix says, or fasta"
    parser.add_argument("-f", "--format", metavar="F", help=about)


def add_target_options(parser: argparse.ArgumentParser) -> None:
    """Declares where the alignment goes, and in which format."""
    about = "default: stdout; .gz, .bz2, .xz, .zst compress"
    parser.add_argument("-o", "--output", default="-", metavar="OUT", help=about)
    add_format_option(parser)


def add_output_options(parser: argparse.ArgumentParser) -> None:
    """Declares the alignment's target, and the files that can be written beside it."""
    add_target_options(parser)
    for product, (flag, _, summary) in EXTRA_OUTPUTS.items():
        parser.add_argument(flag, dest=product, metavar="FILE", help=summary)


def chosen_targets(arguments: argparse.Namespace) -> dict[str, str]:
    """Reads the path for each product, the alignment's first. An unknown suffix is refused."""
    targets = {output_format(arguments.format, arguments.output): arguments.output}
    if path := getattr(arguments, "translation", None):
        if chosen_code(arguments) is None:
            raise OptionError("--translation-out needs --codon")
        targets["translation"] = path
    return targets | {key: path for key in EXTRA_OUTPUTS if (path := getattr(arguments, key))}


def add_direction_option(parser: argparse.ArgumentParser) -> None:
    """Declares the options for DNA or RNA that runs against the rest."""
    add = parser.add_argument
    about = "flip on weaker evidence too, to the first record's strand"
    add("--adjust-direction", action="store_true", help=about)
    about = "flip nothing; by default a record that clearly runs against the rest is flipped"
    add("--keep-direction", action="store_true", help=about)


def add_codon_options(parser: argparse.ArgumentParser, meaning: str) -> None:
    """Declares --codon, with its meaning in this command, and --genetic-code."""
    parser.add_argument("--codon", action="store_true", help=meaning)
    about = "an NCBI number or name; implies --codon; default: 1"
    parser.add_argument("--genetic-code", metavar="CODE", help=about)


def chosen_code(arguments: argparse.Namespace) -> str | int | None:
    """Reads the genetic code that `add_codon_options` asks for, if any."""
    return code_in_use(arguments.genetic_code, arguments.codon)


def add_translation_option(parser: argparse.ArgumentParser) -> None:
    """Declares --translation-out."""
    about = "with --codon, write the alignment's translation, in FASTA"
    parser.add_argument("--translation-out", dest="translation", metavar="FILE", help=about)


def add_structures_option(parser: argparse.ArgumentParser) -> None:
    """Declares --structures."""
    about = "PDB or mmCIF files named after the rows, or folders of them"
    parser.add_argument("--structures", nargs="+", metavar="PATH", help=about)


def add_mask_option(parser: argparse.ArgumentParser) -> None:
    """Declares --mask-below."""
    about = "remove less confident columns"
    parser.add_argument("--mask-below", type=float, default=0, metavar="P", help=about)


def add_alignment_options(parser: argparse.ArgumentParser) -> None:
    """Declares what may be asked for around any method."""
    about = "of the rows; default: input"
    parser.add_argument("--order", choices=ORDERS, default="input", help=about)
    add_direction_option(parser)
    parser.add_argument(
        "--rotate", action="store_true", help="turn circular genomes to the first record's start"
    )
    add_codon_options(parser, "align coding DNA by its translation")
    add_mask_option(parser)


def chosen_options(arguments: argparse.Namespace, tree: "Newick | None" = None) -> Options:
    """Reads the options that `add_alignment_options` declares."""
    return Options(
        tree=tree,
        order=arguments.order,
        adjust_direction=arguments.adjust_direction,
        keep_direction=arguments.keep_direction,
        rotate=arguments.rotate,
        genetic_code=chosen_code(arguments),
        mask_below=arguments.mask_below,
    )


def setting_files(arguments: argparse.Namespace) -> list[str]:
    """Lists the values given with --set, any of which may name an input."""
    return [assignment.partition("=")[2] for assignment in arguments.set]


def require_one_stdin(*paths: str | None) -> None:
    """Refuses a command that would read standard input twice."""
    if paths.count("-") > 1:
        raise OptionError("only one input can be standard input")
