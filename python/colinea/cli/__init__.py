"""The `colinea` command."""

import gc
import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from typing import NoReturn

from colinea import __version__
from colinea.data.errors import ColineaError, OptionError, describe_failure

# Each is a module here, with add_arguments(parser) and run(arguments) -> exit status.
COMMANDS = {
    "align": "align one family",
    "batch": "align many families, one per file",
    "add": "add sequences to an alignment",
    "merge": "align two alignments with each other",
    "explore": "run many strategies on one family, and rank the results",
    "advise": "predict each method's accuracy and time",
    "score": "judge an alignment",
    "benchmark": "run methods over a set of families with references",
    "view": "show an alignment as a web page",
    "train": "fit a pair model to reference alignments",
    "shims": "write stand-ins for MAFFT, MUSCLE, Clustal, Kalign and FAMSA",
}

FAILED, BAD_USAGE, INTERRUPTED, PIPE_CLOSED = 1, 2, 130, 141


def _dispatch(argv: Sequence[str]) -> int:
    import argparse  # the shims have no use for it

    parser = argparse.ArgumentParser(
        prog="colinea", description="Multiple alignment of protein, DNA and RNA sequences."
    )
    parser.add_argument("--version", action="version", version=f"colinea {__version__}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary.capitalize() + ".")
        # Start-up pays only for the command that runs.
        if list(argv[:1]) == [name]:
            module = import_module(f"colinea.cli.{name}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    arguments = parser.parse_args(argv)
    status: int = arguments.run(arguments)
    return status


def guarded(work: Callable[[], int], program: str, usage_status: int = BAD_USAGE) -> int:
    """The work's exit status. A failure that the user can fix is printed as one line."""
    try:
        status = work()
        sys.stdout.flush()
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenPipeError:
        return PIPE_CLOSED
    except (ColineaError, OSError, MemoryError) as error:
        print(f"{program}: error: {describe_failure(error)}", file=sys.stderr)
        return usage_status if isinstance(error, OptionError) else FAILED
    return status


def main(argv: Sequence[str]) -> int:
    return guarded(lambda: _dispatch(argv), "colinea")


def prepare_process() -> None:
    """Shortens start-up. Only a process of Colinea's own may be changed like this."""
    # No alignment uses BLAS, and starting its threads is a third of NumPy's import.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Imports make many objects and no garbage.
    gc.set_threshold(200_000)


def run() -> NoReturn:
    """The entry point of a process of its own."""
    prepare_process()
    status = main(sys.argv[1:])
    if status:
        # What standard output could not take must not fail again as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    # Spares a last search for garbage among all that was imported.
    gc.freeze()
    sys.exit(status)
