"""colinea benchmark"""

import argparse
from collections.abc import Iterable, Mapping
from itertools import product
from pathlib import Path

import numpy as np

from colinea.cli.options import chosen_method
from colinea.cli.terminal import Terminal
from colinea.data.errors import InputError, OptionError
from colinea.evaluation.benchmark.aligners import Aligner, OwnMethod
from colinea.evaluation.benchmark.api import aligner_named, benchmark, merge_results, read_results
from colinea.evaluation.benchmark.commands import KNOWN_COMMANDS, Command
from colinea.evaluation.benchmark.export import export_table
from colinea.evaluation.benchmark.summary import summarise
from colinea.evaluation.benchmark.table import Table
from colinea.evaluation.reference import MEASURES
from colinea.io.targets import check_distinct, check_targets

_MOST_FAILURES_SHOWN = 10


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Declares the command's options."""
    add = parser.add_argument
    add("sets", nargs="*", metavar="SET_DIR", help="with in/ and ref/; none: only read the results")
    add(
        "-m",
        "--method",
        action="extend",
        nargs="+",
        default=[],
        metavar="M",
        help="a method; a sweep such as amps:gap_penalty=8,10; strategies, for all 80; or one of "
        + ", ".join(KNOWN_COMMANDS),
    )
    add(
        "--command",
        action="append",
        default=[],
        metavar="NAME=COMMAND",
        help="any other aligner; the command may use {in}, {out} and {threads}",
    )
    add("-o", "--results", default="results.sqlite", metavar="FILE", help="default: %(default)s")
    add("--redo", action="store_true", help="drop these methods' earlier runs from the file")
    add("--merge", nargs="+", default=[], metavar="FILE", help="copy the runs of other results")
    add("--only", action="append", default=[], metavar="PATTERN", help="families or subsets")
    add("--sample", type=int, metavar="N", help="N families, spread over subsets and sizes")
    add("-t", "--threads", type=int, metavar="N", help="cores to fill; default: all")
    add("--threads-each", type=int, default=1, metavar="N", help="for one run; default: 1")
    add("--timeout", type=float, metavar="SECONDS", help="for one run of an outside aligner")
    add("--measure", choices=MEASURES, default="sp", help="what the tables compare; default: sp")
    add("--statistics", action="store_true", help="also print bands, wins and significance tests")
    add("--export", metavar="FILE", help="write every run as a line of a tab-separated table")
    add("--report", metavar="PAGE", help="write all the tables, with plots, as a web page")
    add("-q", "--quiet", action="store_true", help="no progress bar")


def _swept(specification: str) -> Iterable[Aligner]:
    """Each is named as it was typed, since a value may be a file."""
    method, *axes = specification.split(":")
    if not all("=" in axis for axis in axes):
        raise OptionError(f"a sweep is METHOD:SETTING=VALUE,VALUE, not {specification!r}")
    choices = (
        [f"{name.replace('-', '_')}={text}" for text in texts.split(",")]
        for name, _, texts in (axis.partition("=") for axis in axes)
    )
    for assignments in product(*choices):
        chosen = chosen_method(argparse.Namespace(method=method, seed=0, set=assignments))
        yield OwnMethod(":".join([method, *assignments]), chosen)


def _aligners(arguments: argparse.Namespace, others: Mapping[str, Aligner]) -> Iterable[Aligner]:
    for name in arguments.method:
        if ":" in name:
            yield from _swept(name)
        else:
            yield others.get(name) or aligner_named(name, arguments.timeout)
    for assignment in arguments.command:
        name, _, template = assignment.partition("=")
        if not template or name.split() != [name] or not name.isprintable():
            raise OptionError(f"--command takes NAME=COMMAND, not {assignment!r}")
        yield Command(name, template, arguments.timeout)


def _run_or_read(arguments: argparse.Namespace, others: Mapping[str, Aligner]) -> Table:
    if not arguments.sets:
        if arguments.only or arguments.sample or arguments.command:
            raise OptionError("--only, --sample and --command need a set to run on")
        if arguments.merge:
            check_targets(arguments.results, inputs=arguments.merge)
            merge_results(arguments.results, arguments.merge, arguments.method, arguments.redo)
        table = read_results(arguments.results)
        return table.of_methods(arguments.method or table.methods)
    if arguments.merge:
        raise OptionError("--merge takes no set; merge first, and then run")
    with Terminal(arguments.quiet) as terminal:
        return benchmark(
            arguments.sets,
            list(_aligners(arguments, others)) or ["auto"],
            arguments.results,
            only=arguments.only,
            sample=arguments.sample,
            threads=arguments.threads,
            threads_each=arguments.threads_each,
            redo=arguments.redo,
            progress=terminal.progress,
        )


def run(arguments: argparse.Namespace, others: Mapping[str, Aligner] = {}) -> int:
    """Makes the runs that are asked for, and prints their summary.

    `others` are further aligners that --method may name.
    """
    outputs = [path for path in (arguments.export, arguments.report) if path]
    folders = [Path(root, part) for root in arguments.sets for part in ("in", "ref")]
    families = [path for folder in folders for path in folder.glob("*")]
    check_targets(*outputs, inputs=[*arguments.merge, *families])
    check_distinct(filter(None, [arguments.results, *outputs]))
    table = _run_or_read(arguments, others)
    if arguments.export:
        export_table(table, arguments.export)
    if arguments.report:
        from colinea.display.pages import write_page
        from colinea.evaluation.benchmark.report import report_page

        write_page(report_page(table, arguments.measure), arguments.report)
    if "-" not in outputs:
        for name in table.sets:
            sheets = summarise(table.of_set(name), arguments.measure, arguments.statistics)
            print(f"## {name}", *sheets, "", sep="\n\n", end="")
    failures = np.argwhere(table.errors).tolist() if arguments.sets else []
    for row, column in failures[:_MOST_FAILURES_SHOWN]:
        run = f"{table.methods[column]} on {table.families['name'][row]}"
        Terminal(quiet=True).say("error", f"{run}: {table.errors[row, column]}")
    if failures:
        raise InputError(f"{len(failures)} of {table.errors.size} runs failed")
    return 0
