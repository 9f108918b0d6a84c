"""The `colinea` command."""

from collections.abc import Sequence
from importlib import import_module
from typing import TYPE_CHECKING, NoReturn

from colinea import __version__
from colinea.cli.process import guarded, run_process

if TYPE_CHECKING:
    from argparse import ArgumentParser

# Each is a module here, with add_arguments(parser) and run(arguments) -> exit status.
COMMANDS = {
    "align": "align one family",
    "batch": "align many families, one per file",
    "add": "add sequences to an alignment",
    "merge": "align two alignments with each other",
    "convert": "write an alignment in another format",
    "trim": "remove or mask an alignment's doubtful columns, rows and residues",
    "concat": "join the alignments of many genes into a supermatrix",
    "explore": "run many strategies on one family, and rank the results",
    "advise": "predict each method's accuracy and time",
    "score": "judge an alignment",
    "benchmark": "run methods over a set of families with references",
    "view": "show an alignment as a web page or a figure",
    "train": "fit a pair model to reference alignments",
    "shims": "write stand-ins for MAFFT, MUSCLE, Clustal, Kalign and FAMSA",
}


def make_parser(command: str | None = None) -> "ArgumentParser":
    """Builds one command's parser, which is all that start-up pays for, or the list of all."""
    from argparse import ArgumentParser  # the shims have no use for it

    class CommandParser(ArgumentParser):
        def format_help(self) -> str:
            """Ends with the command's appendix, which is made only when help is asked for."""
            appendix = self.get_default("help_appendix")
            return super().format_help() + (appendix() if appendix else "")

    if command in COMMANDS:
        summary = COMMANDS[command]
        parser: ArgumentParser = CommandParser(
            f"colinea {command}",
            description=f"{summary[0].upper()}{summary[1:]}.",
        )
        module = import_module(f"colinea.cli.{command}")
        module.add_arguments(parser)
        parser.set_defaults(run=module.run)
        return parser
    parser = ArgumentParser(
        "colinea", description="Multiple alignment of protein, DNA and RNA sequences."
    )
    parser.add_argument("--version", action="version", version=f"colinea {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        commands.add_parser(name, help=summary)
    return parser


def _dispatch(argv: Sequence[str]) -> int:
    command = argv[0] if argv and argv[0] in COMMANDS else None
    parser = make_parser(command)
    try:
        arguments = parser.parse_args(argv[1:] if command else argv)
        if not command:
            parser.error("the command must come first")
    except SystemExit as stop:  # after help, or a usage error
        return int(stop.code or 0)
    status: int = arguments.run(arguments)
    return status


def main(argv: Sequence[str]) -> int:
    """Runs the command in this process, and returns its exit status."""
    return guarded(lambda: _dispatch(argv), "colinea")


def run() -> NoReturn:
    """Runs the command as a process of its own, and exits."""
    run_process(main)
