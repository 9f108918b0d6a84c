"""Reading another program's command line by a table. Nothing heavy is imported, for the probes."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from colinea import __version__
from colinea.data.errors import OptionError

# Follows the compatible version in every version line.
PROVENANCE = f"compatible; this is Colinea {__version__}"


class Call:
    """What a command line asks for. Each program's module may add fields of its own."""

    input: str | None = None
    output: str = "-"  # empty if only the tree is wanted
    format: str = "fasta"
    line_length: int = 60
    gzip: bool = False
    case: Callable[[bytes], bytes] | None = None
    type: Any = None
    threads: int | None = 1  # None: all the cores
    order: Any = "input"
    adjust_direction: bool = False
    tree_in: str | None = None
    tree_out: str | None = None
    # With `input` as the alignment: sequences to add to it, or a second alignment.
    add: str | None = None
    merge: str | None = None
    keep_length: bool = False
    fragments: bool = False
    added_first: bool = False
    # Settings of `fast`.
    matrix: str | None = None
    gap_open: float | None = None
    gap_extend: float | None = None
    probe: str | None = None  # asks for a text, and no alignment

    def __init__(self, program: str, method: str) -> None:
        self.program, self.method = program, method
        self.positionals: list[str] = []

    def inputs(self) -> list[str]:
        paths = self.input, self.add, self.merge, self.tree_in, self.matrix
        return [path for path in paths if path]

    def costs(self) -> dict[str, object]:
        costs = {"matrix": self.matrix, "gap_open": self.gap_open, "gap_extend": self.gap_extend}
        return {name: cost for name, cost in costs.items() if cost is not None}

    def warn(self, message: str) -> None:
        print(f"{self.program} (colinea): warning: {message}", file=sys.stderr)


class Flag(NamedTuple):
    takes_value: bool
    apply: Callable[[Any, str, str], object]  # given the call, the flag as typed, and its value


def sets(**fields: object) -> Flag:
    return Flag(False, lambda call, *_: vars(call).update(fields))


def takes(field: str, convert: Callable[[str], object] = str, **fields: object) -> Flag:
    return Flag(True, lambda call, _, value: vars(call).update({field: convert(value)}, **fields))


def one_of(field: str, meanings: Mapping[str, object]) -> Flag:
    return takes(field, lambda value: meanings[value.lower()])


def cost(field: str, defaults: Sequence[float], convert: Callable[[float], float] = abs) -> Flag:
    """A gap cost. Clients often spell out the program's default, which asks for nothing."""
    return takes(field, lambda text: None if float(text) in defaults else convert(float(text)))


def idle(*harmless: str | float, takes_value: bool = True) -> Flag:
    """Tunes a stage that Colinea lacks. Any value but a harmless one gets a warning."""

    def apply(call: Call, flag: str, value: str) -> None:
        is_number = any(not isinstance(each, str) for each in harmless)
        if (float(value) if is_number else value.lower()) not in harmless:
            call.warn(f"{flag} has no counterpart in Colinea, and so no effect")

    return Flag(takes_value, apply)


def thread_count(text: str) -> int | None:
    return int(text) if int(text) > 0 else None


# About effort, memory or chatter. `auto` chooses its own route, and prints no progress here.
HINT, HINT_WITH_VALUE = sets(), Flag(True, lambda *_: None)


def table(entries: Mapping[str, Flag]) -> dict[str, Flag]:
    """A key lists names, without their dashes."""
    return {name: flag for names, flag in entries.items() for name in names.split()}


def parse(
    argv: Sequence[str], flags: Mapping[str, Flag], call: Call, fold_case: bool = False
) -> None:
    """Flags have one dash or two, may follow positionals, and take "=value" or the next word."""
    words = iter(argv)
    for word in words:
        if word == "-" or not word.startswith("-"):
            call.positionals.append(word)
            continue
        typed, equals, value = word.partition("=")
        flag = flags.get((typed.lower() if fold_case else typed).lstrip("-"))
        if flag is None:
            raise OptionError(f"{typed} is not supported")
        if flag.takes_value and not equals:
            value = next(words, "")
        if flag.takes_value != bool(value):
            raise OptionError(f"{typed} takes {'a' if flag.takes_value else 'no'} value")
        try:
            flag.apply(call, typed, value)
        except (ValueError, KeyError):
            raise OptionError(f"{typed} {value} is not supported") from None


def usage(banner: str, synopsis: str, flags: Mapping[str, Flag], dashes: str) -> str:
    from textwrap import fill

    listed = fill(" ".join(dashes + name for name in flags), 100, break_on_hyphens=False)
    return f"{banner}\n\nUsage: {synopsis}\n\nFlags, of which any other is refused:\n{listed}"
