"""Reading another program's command line by a table. Nothing heavy is imported, for the probes."""

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from colinea import __version__
from colinea.data.errors import OptionError

# Follows the compatible version in every version line.
PROVENANCE = f"compatible; this is Colinea {__version__}"
# The name of the matrix that scores only matches.
IDENTITY = "identity matrix"


class GapCosts(NamedTuple):
    """The costs of opening and of extending a gap, in some program's units."""

    open: float
    extend: float


class Call:
    """What a command line asks for. Each program's module may add fields of its own."""

    input: str | None = None
    output: str = "-"  # empty if only the tree is wanted
    format: str = "fasta"
    line_length: int = 60  # of FASTA
    name_length: int = 10  # of PHYLIP
    residue_numbers: bool = False  # at the ends of Clustal's lines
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
    # Each matrix is a name or a path, and applies only to its own type of sequence.
    protein_matrix: str | None = None
    nucleotide_matrix: str | None = None
    default_matrix: str | None = None  # the program's own for proteins, which asks for nothing
    # In the program's units.
    gap_open: float | None = None
    gap_extend: float | None = None
    unalign: float = 0  # how readily residues are left apart; 1 is MAFFT's --allowshift
    probe: str | None = None  # asks for a text, and no alignment

    def __init__(self, program: str, method: str) -> None:
        self.program, self.method = program, method
        self.positionals: list[str] = []

    def inputs(self) -> list[str]:
        """The paths that the call reads, which its side outputs must not replace."""
        matrices = self.protein_matrix, self.nucleotide_matrix
        paths = self.input, self.add, self.merge, self.tree_in, *matrices
        return [path for path in paths if path]

    def default_costs(self, is_protein: bool) -> GapCosts:
        """The program's own gap costs for this type of sequence. Some programs take none."""
        return GapCosts(1, 1)

    def has_costs_in_matrix_units(self) -> bool:
        """Whether the program adds its gap costs to a given matrix's scores just as they are."""
        return False

    def warn(self, message: str) -> None:
        """Prints a warning on standard error."""
        print(f"{self.program} (colinea): warning: {message}", file=sys.stderr)

    def warn_of_idle(self, flag: str) -> None:
        """Says that a flag changes nothing."""
        self.warn(f"{flag} has no counterpart in Colinea, and so no effect")


class Flag(NamedTuple):
    """What one flag does to a call. It raises ValueError or KeyError at a bad value."""

    takes_value: bool
    apply: Callable[[Any, str, str], object]  # given the call, the flag as typed, and its value


def sets(**fields: object) -> Flag:
    """A flag without a value, which sets these fields of the call."""
    return Flag(False, lambda call, *_: vars(call).update(fields))


def takes(field: str, convert: Callable[[str], object] = str, **fields: object) -> Flag:
    """A flag whose converted value goes to `field`. It also sets any other fields given."""
    return Flag(True, lambda call, _, value: vars(call).update({field: convert(value)}, **fields))


def collects(field: str, convert: Callable[[str], object] = str) -> Flag:
    """A flag that may be repeated. Each converted value is appended to the list in `field`."""
    return Flag(True, lambda call, _, value: getattr(call, field).append(convert(value)))


def one_of(field: str, meanings: Mapping[str, object]) -> Flag:
    """A flag whose value is one of a few words, in any case."""
    return takes(field, lambda value: meanings[value.lower()])


def number(text: str, least: float = -1e9, most: float = 1e9) -> float:
    """Reads a number within bounds, and so neither NaN nor infinity."""
    if not least <= float(text) <= most:
        raise ValueError(text)
    return float(text)


def share(text: str) -> float:
    """Reads a number from 0 to 1."""
    return number(text, 0, 1)


def cost(text: str) -> float:
    """Reads a gap cost. Some programs write it as a negative score."""
    return abs(number(text))


def idle(*harmless: str | float, takes_value: bool = True) -> Flag:
    """A flag that tunes a stage that Colinea lacks. Any value but a harmless one gets a warning."""

    def apply(call: Call, flag: str, value: str) -> None:
        is_number = any(not isinstance(each, str) for each in harmless)
        if (float(value) if is_number else value.lower()) not in harmless:
            call.warn_of_idle(flag)

    return Flag(takes_value, apply)


def thread_count(text: str) -> int | None:
    """Reads a number of threads. Zero or less means all the cores."""
    return int(text) if int(text) > 0 else None


# About effort, memory or chatter. `auto` chooses its own route, and prints no progress here.
HINT, HINT_WITH_VALUE = sets(), Flag(True, lambda *_: None)


def table(entries: Mapping[str, Flag]) -> dict[str, Flag]:
    """Maps each name to its flag. A key of `entries` lists names, without their dashes."""
    return {name: flag for names, flag in entries.items() for name in names.split()}


def parse(
    argv: Sequence[str], flags: Mapping[str, Flag], call: Call, fold_case: bool = False
) -> None:
    """Applies a command line to the call, and refuses an unknown flag by name.

    Flags have one dash or two, may follow positionals, and take "=value" or the next word.
    """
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
    """The help text, which lists every flag that is taken."""
    from textwrap import fill

    listed = fill(" ".join(dashes + name for name in flags), 100, break_on_hyphens=False)
    return f"{banner}\n\nUsage: {synopsis}\n\nFlags, of which any other is refused:\n{listed}"
