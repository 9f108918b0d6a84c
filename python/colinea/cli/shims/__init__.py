"""colinea shims: scripts that stand in for other aligners, and the entry point that they call."""

import os
import sys
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

from colinea.cli.process import guarded, run_process
from colinea.data.errors import InputError

if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

_MAFFT_STRATEGIES = ("linsi", "ginsi", "einsi", "fftns", "fftnsi", "nwns", "nwnsi")
# The module that serves each name.
SHIMS = {
    "mafft": "mafft",
    **dict.fromkeys(_MAFFT_STRATEGIES, "mafft"),
    **{f"mafft-{strategy}": "mafft" for strategy in _MAFFT_STRATEGIES},
    "muscle": "muscle",
    "muscle3": "muscle",
    "clustalo": "clustalo",
    "clustalw": "clustalw",
    "clustalw2": "clustalw",
    "kalign": "kalign",
    "famsa": "famsa",
}

_STAMP = "# Written by `colinea shims`, format 1."


def add_arguments(parser: "ArgumentParser") -> None:
    """Declares the command's options."""
    parser.add_argument("folder", type=Path, metavar="DIR", help="put it first on PATH to use them")
    about = "what they run, unless a call has its own matrix; default: auto"
    parser.add_argument("-m", "--method", default="auto", metavar="M", help=about)


def _script(name: str, method: str) -> str:
    """One shim's text. It names this interpreter and its libraries, so no others get in the way."""
    from shlex import join

    from colinea import _core

    package = Path(__file__).parents[2]
    # The first entry is the folder of the command, or the one that it was run in.
    libraries = sys.path if sys.flags.safe_path else sys.path[1:]
    libraries = [os.fspath(Path(entry).resolve()) for entry in libraries if entry]
    if os.fspath(package.resolve().parent) not in libraries:
        libraries.append(os.fspath(package.resolve().parent))
    # Start-up is shorter without `site`, but an editable install needs its import hook.
    isolation = "-IS" if Path(_core.__file__).parent == package else "-I"
    code = (
        f"import sys; sys.path[:] = {libraries!a}; "
        f"from colinea.cli.shims import stand_in; stand_in({name!r}, {method!r})"
    )
    return f'#!/bin/sh\n{_STAMP}\nexec {join([sys.executable, isolation, "-c", code])} "$@"\n'


def _is_shim(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as stream:
        return _STAMP.partition(",")[0].encode() in stream.read(100)


def run(arguments: "Namespace") -> int:
    """Writes a script for every name. It replaces shims, and never a real program."""
    from colinea.io.streams import encode_text, open_output
    from colinea.methods.registry import resolve_method

    resolve_method(arguments.method, {})
    paths = [arguments.folder / name for name in SHIMS]
    for path in paths:
        if os.path.lexists(path) and not _is_shim(path):
            raise InputError(f"{path}: exists and is not a shim; choose another folder")
    arguments.folder.mkdir(parents=True, exist_ok=True)
    for path in paths:
        with open_output(path) as stream:
            stream.write(encode_text(_script(path.name, arguments.method)))
        path.chmod(0o755)
    return 0


def main(name: str, argv: list[str], method: str = "auto") -> int:
    """Runs a command line as the named program would. Returns the exit status."""

    def translate_and_run() -> int:
        status: int = import_module(f"colinea.cli.shims.{SHIMS[name]}").main(name, argv, method)
        return status

    return guarded(translate_and_run, f"{name} (colinea)", usage_status=1)


def stand_in(name: str, method: str) -> NoReturn:
    """Runs a shim as a process of its own. Scripts on users' disks call this by name."""
    run_process(lambda argv: main(name, argv, method))
