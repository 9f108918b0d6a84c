"""Many families through the library."""

import os
from collections import deque
from collections.abc import Callable, Generator, Iterable, Mapping
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import fields
from functools import partial
from pathlib import Path
from threading import Event
from typing import Any

from colinea.api import prepare, warn_caller
from colinea.batch.cluster import stop_if_cluster_failed
from colinea.batch.executors import Place, Pool, open_pool, run_here
from colinea.batch.recipe import TRIM_REPORT, TRIM_REPORT_SUFFIX, Recipe
from colinea.batch.run import Batch, Outcome
from colinea.data.alignment import Alignment
from colinea.data.errors import InputError, OptionError
from colinea.data.records import Records
from colinea.data.runtime import Progress, Runtime
from colinea.data.sequence_type import SequenceType
from colinea.editing.criteria import Criteria
from colinea.io.formats import FORMATS, choose_format
from colinea.io.sources import Source, load_records
from colinea.io.streams import PathLike
from colinea.methods.base import Method
from colinea.pipeline.align import align_records
from colinea.pipeline.options import Options, code_in_use


def align_many(
    families: Iterable[Source] | Mapping[Any, Source],
    method: str | Method = "auto",
    *,
    executor: Place = None,
    threads: int | None = None,
    return_errors: bool = False,
    type: SequenceType | None = None,
    **keywords: Any,
) -> Generator[Any, None, None]:
    """Yields each family's alignment, in order, drawing only a few families ahead.

    The work runs on `executor`, which may be a Dask scheduler's address, or else on threads.
    Files are read here, so workers need not see them. A family that fails raises in its turn or,
    with `return_errors`, gives its exception in place of an alignment. The rest is as in `align`.

    >>> [each.width for each in align_many([["MKVLAT", "MKLAT"], ["ACGT", "ACGT"]])]
    [6, 4]
    """
    if isinstance(families, str | os.PathLike):
        raise InputError("expected several families, not one path; for a folder, list its files")
    chosen, options = prepare(method, **keywords)
    align = partial(_align, chosen, type, options)
    sources = families.values() if isinstance(families, Mapping) else families
    futures = _in_order(align, sources, Runtime.using(threads).threads, executor)
    return _results(futures, return_errors)


def _align(
    method: Method,
    kind: SequenceType | None,
    options: Options,
    records: Records,
    progress: Progress | None = None,
) -> Alignment:
    return align_records(records, method, kind, Runtime(1, progress), options)


def _stop_if(closed: Event, *_: object) -> None:
    """A thread sees no Ctrl-C, so it is stopped when it next reports progress."""
    if closed.is_set():
        raise CancelledError


def _in_order(
    align: Callable[..., Alignment], sources: Iterable[Source], threads: int, place: Place
) -> Generator[Future[Any], None, None]:
    waiting: deque[Future[Any]] = deque()
    with ExitStack() as stack:
        pool = None
        if place:
            pool = stack.enter_context(open_pool(place, threads))
        elif threads > 1:
            pool = Pool.of_size(stack.enter_context(ThreadPoolExecutor(threads)), threads)
            closed = Event()
            align = partial(align, progress=partial(_stop_if, closed))
            stack.callback(closed.set)
        submit = pool.submit if pool else run_here
        stack.callback(lambda: [future.cancel() for future in waiting])
        for source in sources:
            loaded = run_here(load_records, source)
            waiting.append(loaded if loaded.exception() else submit(align, loaded.result()))
            if not pool or len(waiting) > pool.queue_length():
                yield waiting.popleft()
        while waiting:
            yield waiting.popleft()


def _results(
    futures: Generator[Future[Alignment], None, None], return_errors: bool
) -> Generator[Any, None, None]:
    with closing(futures):
        for number, future in enumerate(futures, 1):
            stop_if_cluster_failed(future)
            if (error := future.exception()) is None:
                warn_caller(future.result().warnings)
                yield future.result()
            elif return_errors:
                yield error
            else:
                error.add_note(f"in family {number}")
                raise error


def align_files(
    inputs: PathLike | Iterable[PathLike],
    folder: PathLike,
    method: str | Method = "auto",
    *,
    executor: Place = None,
    threads: int | None = None,
    format: str = "fasta",
    report: bool = False,
    progress: Progress | None = None,
    type: SequenceType | None = None,
    **keywords: Any,
) -> list[Outcome]:
    """Aligns each file, or each file of a folder, into `folder`, as `colinea batch` does.

    A family that an earlier run finished is reused. One that fails has the status "failed".
    Other keywords are those of `align` and `trim`. `report` lists what trimming removed.
    """
    own = [field.name for field in fields(Criteria) if not hasattr(Options, field.name)]
    trimming = {name: keywords.pop(name) for name in own if name in keywords}
    chosen, options = prepare(method, **keywords)
    if options.constraints or options.structures is not None:
        raise OptionError("a batch takes no constraints or structures; use align_many")
    code = code_in_use(options.genetic_code, trimming.get("mask_stops", False))
    criteria = Criteria(mask_below=options.mask_below, genetic_code=code, **trimming)
    format = choose_format(format)
    suffixes = {format: FORMATS[format].suffixes[0]}
    if report:
        suffixes[TRIM_REPORT] = TRIM_REPORT_SUFFIX
    recipe = Recipe(chosen, type, options, suffixes).with_trimming(criteria)
    paths = [inputs] if isinstance(inputs, str | os.PathLike) else inputs
    batch = Batch(recipe, Path(folder), Runtime.using(threads, progress), executor)
    outcomes = list(batch.run(map(Path, paths)))
    warn_caller(batch.warnings)
    return outcomes
