"""Running a batch on one machine's cores."""

import multiprocessing
import signal
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from colinea.batch.plan import Job
from colinea.data.alignment import Alignment
from colinea.data.errors import ColineaError, describe_failure
from colinea.data.runtime import Runtime
from colinea.data.sequence_type import SequenceType
from colinea.io.fasta import write_fasta
from colinea.io.sources import load_records
from colinea.io.streams import open_output
from colinea.methods.base import Method
from colinea.methods.pipeline import align_records

# An alignment, or why there is none.
_Attempt: TypeAlias = Alignment | str

# Keeps the workers busy while results are written, without holding many in memory.
_QUEUED_PER_WORKER = 4


@dataclass(frozen=True)
class Outcome:
    job: Job
    warnings: tuple[str, ...] = ()
    error: str | None = None


def _attempt(method: Method, kind: SequenceType | None, source: Path, threads: int) -> _Attempt:
    try:
        return align_records(load_records(source), method, kind, Runtime(threads))
    except MemoryError as error:
        return f"{source}: {describe_failure(error)}"
    except (ColineaError, OSError) as error:
        return describe_failure(error)


def _save(job: Job, attempt: _Attempt) -> Outcome:
    if isinstance(attempt, str):
        return Outcome(job, error=attempt)
    try:
        with open_output(job.target) as stream:
            write_fasta(attempt, stream)
    except OSError as error:
        return Outcome(job, error=describe_failure(error))
    return Outcome(job, attempt.warnings)


def _count_dominant(jobs: Sequence[Job], threads: int) -> int:
    """How many of the largest would each keep one core busy after the rest were done."""
    remaining = sum(job.size**2 for job in jobs)
    for index, job in enumerate(jobs):
        if job.size**2 * threads < remaining:
            return index
        remaining -= job.size**2
    return len(jobs)


def _ignore_interrupts() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)


def _in_processes(
    jobs: Sequence[Job], attempt: Callable[[Path, int], _Attempt], workers: int
) -> Iterator[Outcome]:
    """Only this process writes, so stopping a worker can leave no partial file."""
    others = set(multiprocessing.active_children())
    waiting = iter(jobs)
    running: dict[Future[_Attempt], Job] = {}
    with ProcessPoolExecutor(workers, initializer=_ignore_interrupts) as pool:
        try:
            while True:
                for job in islice(waiting, workers * _QUEUED_PER_WORKER - len(running)):
                    running[pool.submit(attempt, job.source, 1)] = job
                if not running:
                    return
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    yield _save(running.pop(future), future.result())
        except BrokenProcessPool:
            raise ColineaError(
                "a worker was killed, perhaps for memory; use fewer threads"
            ) from None
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.terminate()
            raise


def run_jobs(
    jobs: Sequence[Job], method: Method, sequence_type: SequenceType | None, threads: int
) -> Generator[Outcome, None, None]:
    """Takes jobs largest first. A dominant one gets all the threads, the rest a process each."""
    attempt = partial(_attempt, method, sequence_type)
    alone = len(jobs) if threads == 1 else _count_dominant(jobs, threads)
    for job in jobs[:alone]:
        yield _save(job, attempt(job.source, threads))
    if alone < len(jobs):
        yield from _in_processes(jobs[alone:], attempt, threads)
