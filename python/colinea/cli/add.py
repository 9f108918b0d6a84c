"""colinea add"""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from itertools import chain
from typing import BinaryIO

from colinea.cli.options import (
    add_codon_options,
    add_direction_option,
    add_output_options,
    add_run_options,
    add_translation_option,
    chosen_code,
    chosen_targets,
    require_one_stdin,
)
from colinea.cli.terminal import Terminal
from colinea.data.alignment import Alignment
from colinea.data.errors import OptionError
from colinea.data.runtime import Runtime
from colinea.io.fasta import write_fasta
from colinea.io.formats import warn_of_lost_annotation
from colinea.io.sources import load_alignment, load_records, stream_records
from colinea.io.streams import Outputs
from colinea.io.tables import INSERTIONS_HEADER, write_insertions
from colinea.io.targets import check_targets
from colinea.pipeline.adding import Extender, describe_deletions
from colinea.pipeline.outputs import save_products


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    add = parser.add_argument
    add("alignment", metavar="ALIGNMENT", help="its columns stay intact")
    add("new", metavar="NEW", help="the sequences to add; - for stdin")
    add_output_options(parser)
    add("--keep-length", action="store_true", help="add no column: delete and report insertions")
    add("--deleted", metavar="FILE", help="report them in this table, and not as warnings")
    add("--fragments", action="store_true", help="each new sequence covers part of the alignment")
    add_direction_option(parser)
    add_codon_options(parser, "add coding DNA by its translation, to an alignment of codons")
    add_translation_option(parser)
    add_run_options(parser, seed=False)


def run(arguments: argparse.Namespace) -> int:
    """Adds the new sequences to the alignment. With a kept length, FASTA is streamed."""
    targets, inputs = chosen_targets(arguments), (arguments.alignment, arguments.new)
    require_one_stdin(*inputs)
    if arguments.deleted and not arguments.keep_length:
        raise OptionError("--deleted needs --keep-length, without which nothing is deleted")
    check_targets(*targets.values(), *filter(None, [arguments.deleted]), inputs=inputs)
    with Terminal(arguments.quiet) as terminal, Outputs() as outputs:
        runtime = Runtime.using(arguments.threads, terminal.progress)
        given = load_alignment(arguments.alignment)
        extender = Extender(
            given,
            arguments.type,
            runtime,
            arguments.fragments,
            arguments.adjust_direction,
            keep_direction=arguments.keep_direction,
            genetic_code=chosen_code(arguments),
        )
        if not arguments.keep_length:
            alignment = extender.add(load_records(arguments.new))
            terminal.warn(alignment.warnings)
        else:
            with outputs.open(arguments.deleted) if arguments.deleted else nullcontext() as table:
                parts = _reported(extender.place(stream_records(arguments.new)), table, terminal)
                if list(targets) == ["fasta"]:
                    with outputs.open(arguments.output) as stream:
                        _stream(given, parts, stream)
                    terminal.warn(warn_of_lost_annotation(given, "fasta"))
                    return 0
                alignment = extender.gather(list(parts))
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
