"""Running a batch. Only this process writes, so stopping a worker can leave no partial file."""

import errno
import os
from collections import deque
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal, NamedTuple

from colinea import __version__
from colinea.batch.executors import Place, run_unordered
from colinea.batch.journal import Entry, Journal, State, digest_of, digest_of_file, open_journal
from colinea.batch.plan import SUMMARY, Job, plan_jobs
from colinea.batch.recipe import Made, Payload, Recipe, Report, Task, explain
from colinea.batch.summary import write_summary
from colinea.data.alignment import Alignment
from colinea.data.errors import InputError
from colinea.data.runtime import Runtime
from colinea.io.streams import Outputs
from colinea.pipeline.outputs import write_product

# A larger family gets all of this machine's threads, and its output is streamed.
_LARGEST_SHARED = 1 << 20  # bytes of input
# Small families travel in bundles, since a task costs about as much as aligning one.
_BUNDLE_BYTES, _BUNDLE_FAMILIES, _LEAST_BUNDLES_PER_WORKER = 1 << 15, 32, 8


class Outcome(NamedTuple):
    """What became of one family."""

    family: str
    status: Literal["aligned", "reused", "failed"]
    report: Report | None = None
    error: str = ""


@dataclass(frozen=True)
class Batch:
    """A run of one recipe into one folder."""

    recipe: Recipe
    folder: Path
    runtime: Runtime
    place: Place = None
    trees: Path | None = None  # a folder with a guide tree for each family
    warnings: list[str] = field(default_factory=list)  # of the run as a whole, once it has ended

    def run(self, inputs: Iterable[Path]) -> Generator[Outcome, None, None]:
        """Yields each family's outcome as it is known, and then writes the summary."""
        if self.trees and not self.trees.is_dir():
            raise InputError(f"{self.trees}: is not a folder of trees, each named FAMILY.nwk")
        jobs = plan_jobs(inputs, self.folder, list(self.recipe.suffixes.values()), self.trees)
        self.folder.mkdir(parents=True, exist_ok=True)
        paths = {job.family: job.inputs for job in jobs}
        here = Path.cwd()
        states = {job.family: State("unfinished", os.fspath(here / job.source)) for job in jobs}
        with open_journal(self.folder) as journal:
            # In this order, no other run can leave a summary that lacks these families.
            journal.note(states)
            (self.folder / SUMMARY).unlink(missing_ok=True)
            with closing(_Run(self, journal, paths).outcomes(jobs)) as outcomes:
                for done, outcome in enumerate(outcomes, 1):
                    family = outcome.family
                    if outcome.status == "failed":
                        journal.set_aside(family, paths[family])
                    states[family] = State(outcome.status, states[family].source, outcome.error)
                    self.runtime.report("families", done, len(jobs))
                    yield outcome
            journal.note(states)
            self.warnings.extend(write_summary(self.folder, journal, states))


def _failure(family: str, source: str, error: BaseException) -> Outcome:
    """A full disk would fail every family in turn, so it stops the batch."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        raise error
    return Outcome(family, "failed", error=explain(source, error))


def _count_dominant(jobs: Sequence[Job], threads: int) -> int:
    """How many of the largest would each keep one core busy after the rest were done."""
    remaining = sum(job.size**2 for job in jobs)
    for index, job in enumerate(jobs):
        if job.size**2 * threads < remaining and job.size <= _LARGEST_SHARED:
            return index
        remaining -= job.size**2
    return len(jobs)


class _Run:
    def __init__(self, batch: Batch, journal: Journal, inputs: Mapping[str, list[str]]) -> None:
        self.batch, self.recipe, self.journal, self.inputs = batch, batch.recipe, journal, inputs
        self.settings = f"{__version__} {_describe_settings(batch.recipe)}"
        self.outputs = digest_of(repr(batch.recipe.suffixes).encode())
        # Outcomes that needed no worker, found while tasks were being drawn.
        self.settled: deque[Outcome] = deque()

    def outcomes(self, jobs: Sequence[Job]) -> Generator[Outcome, None, None]:
        """Aligns the largest families here on all threads, and spreads the rest over workers."""
        threads = self.batch.runtime.threads
        alone = 0 if self.batch.place else _count_dominant(jobs, threads)
        for task in self._tasks(jobs[:alone]):
            self.settled.append(self._align_here(task, threads))
            yield from self._drain()
        if rest := jobs[alone:]:
            size = min(_BUNDLE_FAMILIES, len(rest) // (_LEAST_BUNDLES_PER_WORKER * threads))
            lost: list[Task] = []
            yield from self._spread(_bundles(self._tasks(rest), size), lost)
            if lost:
                yield from self._spread(([task] for task in lost), [])
        yield from self._drain()

    def _drain(self) -> Iterator[Outcome]:
        while self.settled:
            yield self.settled.popleft()

    def _spread(self, bundles: Iterable[list[Task]], lost: list[Task]) -> Iterator[Outcome]:
        """A bundle that kills its worker goes to `lost`, to be tried again family by family."""
        workers, place = self.batch.runtime.threads, self.batch.place
        with closing(run_unordered(self.recipe.make_all, bundles, workers, place)) as finished:
            for tasks, future in finished:
                if (error := future.exception()) is None:
                    self.settled += map(self._save, tasks, future.result())
                elif len(tasks) > 1:
                    lost += tasks
                else:
                    self.settled.append(_failure(tasks[0].family, tasks[0].sequences.path, error))
                yield from self._drain()

    def _tasks(self, jobs: Iterable[Job]) -> Iterator[Task]:
        """Those that an earlier run has not done already."""
        for job in jobs:
            try:
                sequences = Payload(job.source, Path(job.source).read_bytes())
                tree = self._tree_of(job)
            except (OSError, InputError, MemoryError) as error:
                self.settled.append(_failure(job.family, job.source, error))
                continue
            parts = self.settings, digest_of(sequences.content), tree and digest_of(tree.content)
            digest = f"{digest_of(repr(parts).encode())}-{self.outputs}"
            if entry := self.journal.current(job.family, digest):
                self.settled.append(Outcome(job.family, "reused", entry.report))
            else:
                yield Task(job.family, digest, sequences, tree)

    def _tree_of(self, job: Job) -> Payload | None:
        if self.batch.trees is None:
            return None
        if job.tree is None:
            raise InputError(f"there is no tree {job.family}.nwk in {self.batch.trees}")
        return Payload(job.tree, Path(job.tree).read_bytes())

    def _targets(self, task: Task) -> Mapping[str, Path]:
        suffixes = self.recipe.suffixes.items()
        return {product: self.batch.folder / (task.family + suffix) for product, suffix in suffixes}

    def _align_here(self, task: Task, threads: int) -> Outcome:
        try:
            alignment, made = self.recipe.align(task, threads)
            self._write(task, made, alignment)
        except Exception as error:
            return _failure(task.family, task.sequences.path, error)
        return self._record(task, made.report)

    def _save(self, task: Task, made: Made | str) -> Outcome:
        if isinstance(made, str):
            return Outcome(task.family, "failed", error=made)
        try:
            self._write(task, made)
        except OSError as error:
            return _failure(task.family, task.sequences.path, error)
        return self._record(task, made.report)

    def _write(self, task: Task, made: Made, alignment: Alignment | None = None) -> None:
        """A file that is not made yet is streamed from the alignment."""
        with Outputs() as outputs:
            for product, path in self._targets(task).items():
                with outputs.open(path) as stream:
                    if alignment is None or product in made.products:
                        stream.write(made.products[product])
                    else:
                        made.report.warnings.extend(write_product(alignment, product, stream))

    def _record(self, task: Task, report: Report) -> Outcome:
        files = {path.name: digest_of_file(path) for path in self._targets(task).values()}
        self.journal.add(Entry(task.family, task.digest, files, report), self.inputs[task.family])
        return Outcome(task.family, "aligned", report)


def _describe_settings(recipe: Recipe) -> str:
    """All that decides an alignment. A setting that names a file stands for its content too."""
    stamps = []
    for value in vars(recipe.method).values():
        if isinstance(value, str | os.PathLike) and value and (path := Path(value)).exists():
            files = sorted(path.iterdir()) if path.is_dir() else [path]
            stamps += [(file.name, file.stat().st_size, file.stat().st_mtime_ns) for file in files]
    return f"{replace(recipe, suffixes={})!r} {stamps}"


def _bundles(tasks: Iterable[Task], most: int) -> Iterator[list[Task]]:
    bundle: list[Task] = []
    for task in tasks:
        bundle.append(task)
        # The tasks come largest first, so the first is a fair measure of the rest.
        if len(bundle) >= most or len(bundle) * len(bundle[0].sequences.content) > _BUNDLE_BYTES:
            yield bundle
            bundle = []
    if bundle:
        yield bundle
