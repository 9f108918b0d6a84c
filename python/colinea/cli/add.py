"""colinea add"""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from typing import BinaryIO

from colinea.cli.options import (
    add_direction_option,
    add_output_options,
    add_run_options,
    chosen_targets,
    require_one_stdin,
)
from colinea.cli.terminal import Terminal
from colinea.data.alignment import Alignment
from colinea.data.errors import OptionError
from colinea.data.runtime import Runtime
from colinea.io.fasta import write_fasta
from colinea.io.sources import load_alignment, load_records, stream_records
from colinea.io.streams import open_output
from colinea.io.tables import INSERTIONS_HEADER, write_insertions
from colinea.methods.extending import Extender, describe_deletions
from colinea.methods.products import check_targets, save_products


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("alignment", metavar="ALIGNMENT", help="its columns stay intact")
    add("new", metavar="NEW", help="the sequences to add; - for stdin")
    add_output_options(parser)
    add("--keep-length", action="store_true", help="add no column: delete and report insertions")
    add("--deleted", metavar="FILE", help="report them in this table, and not as warnings")
    add("--fragments", action="store_true", help="each new sequence covers part of the alignment")
    add_direction_option(parser)
    add_run_options(parser)


def run(arguments: argparse.Namespace) -> int:
    targets = chosen_targets(arguments)
    require_one_stdin(arguments.alignment, arguments.new)
    if arguments.deleted:
        if not arguments.keep_length:
            raise OptionError("--deleted needs --keep-length, without which nothing is deleted")
        check_targets(*targets.values(), arguments.deleted)
    with Terminal(arguments.quiet) as terminal, ExitStack() as files:
        runtime = Runtime.using(arguments.threads, terminal.progress)
        given = load_alignment(arguments.alignment)
        extender = Extender(
            given, arguments.type, runtime, arguments.fragments, arguments.adjust_direction
        )
        if arguments.keep_length:
            table = (
                files.enter_context(open_output(arguments.deleted)) if arguments.deleted else None
            )
            parts = _reported(extender.place(stream_records(arguments.new)), table, terminal)
            if list(targets) == ["fasta"]:
                _stream(given, parts, files.enter_context(open_output(arguments.output)))
                return 0
            alignment = extender.gather(list(parts))
        else:
            alignment = extender.add(load_records(arguments.new))
            terminal.warn(alignment.warnings)
        terminal.warn(save_products(alignment, targets))
    return 0


def _reported(
    parts: Iterable[Alignment], table: BinaryIO | None, terminal: Terminal
) -> Iterator[Alignment]:
    if table:
        table.write(INSERTIONS_HEADER)
    for part in parts:
        terminal.warn(part.warnings)
        if table:
            write_insertions(part.details["deleted"], table)
        else:
            terminal.warn(describe_deletions(part.details["deleted"], part.records.source))
        yield part


def _stream(given: Alignment, parts: Iterator[Alignment], output: BinaryIO) -> None:
    # Taking a part first keeps a wrong input from sending anything down a pipe.
    first = next(parts)
    for part in chain([given, first], parts):
        write_fasta(part, output)
