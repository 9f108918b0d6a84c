"""What the command and the shims do to a process of their own, and the library never may."""

import atexit
import gc
import io
import os
import signal
import sys
import warnings
from collections.abc import Callable
from typing import NoReturn

from colinea.data.errors import ColineaError, OptionError, describe_failure
from colinea.io.streams import NamedFile

FAILED, BAD_USAGE = 1, 2
_SIGNALLED = 128  # plus the signal's number, as shells report it


def guarded(work: Callable[[], int], program: str, usage_status: int = BAD_USAGE) -> int:
    """Runs the work and returns its exit status. A failure that the user can fix is one line."""
    try:
        status = work()
        sys.stdout.flush()
    except KeyboardInterrupt as stop:
        return _SIGNALLED + _signal_of(stop)
    except BrokenPipeError:
        return _SIGNALLED + signal.SIGPIPE
    except (ColineaError, OSError, MemoryError) as error:
        print(f"{program}: error: {describe_failure(error)}", file=sys.stderr)
        return usage_status if isinstance(error, OptionError) else FAILED
    return status


def _signal_of(stop: KeyboardInterrupt) -> int:
    return stop.args[0] if stop.args else signal.SIGINT


def _interrupt(number: int, _: object = None) -> NoReturn:
    """Unwinds as Ctrl-C does, which removes partial files and stops workers."""
    raise KeyboardInterrupt(number)


def _interrupt_again(lost: "sys.UnraisableHookArgs") -> None:
    """Python only prints an interrupt that strikes within a finaliser, as it may during imports."""
    if isinstance(stop := lost.exc_value, KeyboardInterrupt):
        signal.signal(signal.SIGALRM, lambda *_: _interrupt(_signal_of(stop)))
        signal.setitimer(signal.ITIMER_REAL, 0.01)
    else:
        sys.__unraisablehook__(lost)


def _prepare_streams() -> None:
    # A daemon may have closed them. Writing to a closed standard output must still fail.
    for number, name in enumerate(("stdin", "stdout", "stderr")):
        if getattr(sys, name) is None:
            os.open(os.devnull, os.O_WRONLY if name == "stderr" else os.O_RDONLY)
            setattr(sys, name, os.fdopen(number, "w" if number else "r", closefd=False))
    # Under PYTHONUNBUFFERED, a write that a full disk cuts short would go unnoticed.
    stdout = io.BufferedWriter(NamedFile(1, "w", "standard output"))
    sys.stdout = io.TextIOWrapper(stdout, "utf-8", "surrogateescape", line_buffering=os.isatty(1))


def run_process(main: Callable[[list[str]], int]) -> NoReturn:
    """Runs a command as the whole process: sets up streams and signals, and then exits."""
    # No alignment uses BLAS, and starting its threads adds a tenth to a small run.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Imports make many objects and no garbage.
    gc.set_threshold(200_000)
    _prepare_streams()
    # Such as Biopython's about a file. The line of code that gave one is of no use to a user.
    warnings.formatwarning = lambda message, *_, **__: f"colinea: warning: {message}\n"
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:  # and not ignored, as under nohup
            signal.signal(number, _interrupt)
    sys.unraisablehook = _interrupt_again
    status = FAILED
    # This runs after the libraries' own handlers. It spares taking the interpreter apart, which is
    # a tenth of a small run, and a second try at what standard output could not take.
    atexit.register(lambda: os._exit(status))
    status = main(sys.argv[1:])
    sys.exit(status)
