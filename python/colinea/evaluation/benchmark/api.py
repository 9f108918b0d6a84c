"""Benchmarks, from Python."""

from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from os import PathLike as OsPathLike

import numpy as np

from colinea.data.errors import OptionError
from colinea.data.runtime import Progress, Runtime
from colinea.evaluation.benchmark.aligners import Aligner, AllStrategies, sweep
from colinea.evaluation.benchmark.commands import KNOWN_COMMANDS, Command
from colinea.evaluation.benchmark.results import open_results
from colinea.evaluation.benchmark.run import run_benchmark
from colinea.evaluation.benchmark.sets import load_set
from colinea.evaluation.benchmark.table import Table, load_table
from colinea.io.streams import PathLike


def aligner_named(name: str, timeout: float | None = None) -> Aligner:
    """Finds one of Colinea's methods, "strategies" for all 80 of those, or a well-known program."""
    if name == "strategies":
        return AllStrategies(name)
    if name in KNOWN_COMMANDS:
        return Command(name, KNOWN_COMMANDS[name], timeout)
    return sweep(name)[0]


def benchmark(
    sets: PathLike | Iterable[PathLike],
    methods: Sequence[str | Aligner],
    results: PathLike | None = None,
    *,
    only: Sequence[str] = (),
    sample: int | None = None,
    threads: int | None = None,
    threads_each: int = 1,
    redo: bool = False,
    progress: Progress | None = None,
) -> Table:
    """Runs each method on each family, and returns those runs. docs/benchmarking.md has more.

    Runs that the `results` file already holds are not made again, unless `redo` is set. `threads`
    is the number of cores to fill, and `threads_each` what one run gets.
    """
    folders = [sets] if isinstance(sets, str | OsPathLike) else sets
    cases = [case for folder in folders for case in load_set(folder, only, sample)]
    aligners = [aligner_named(each) if isinstance(each, str) else each for each in methods]
    if not cases or not aligners:
        raise OptionError("a benchmark needs a set and a method")
    runtime = Runtime.using(threads, progress)
    with open_results(results, create=True) as store:
        run_benchmark(store, cases, aligners, runtime, threads_each, redo)
        table = load_table(store)
    asked = {(case.set_name, case.name) for case in cases}
    keys = zip(table.families["set_name"], table.families["name"], strict=True)
    table = table.where(np.array([key in asked for key in keys]))
    return table.of_methods([name for aligner in aligners for name in aligner.names])


def merge_results(
    results: PathLike, others: Iterable[PathLike], methods: Sequence[str] = (), redo: bool = False
) -> None:
    """Copies runs from other results files: those of these methods, or of all.

    `redo` first drops those that `results` has.
    """
    with ExitStack() as opened:
        sources = [opened.enter_context(open_results(path)) for path in others]
        offered = [
            (source, name)
            for source in sources
            for name in load_table(source).methods
            if name in methods or not methods
        ]
        store, copied = opened.enter_context(open_results(results, create=True)), set()
        with store.transaction():
            for source, name in offered:
                store.copy_runs(source, name, redo and name not in copied)
                copied.add(name)


def read_results(path: PathLike) -> Table:
    """Reads every run in a results file."""
    with open_results(path) as store:
        return load_table(store)
