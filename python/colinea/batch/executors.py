"""Running many tasks: in this process, on this machine's cores, or on a cluster."""

import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import islice
from multiprocessing.connection import Connection, wait
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeAlias, TypeVar

from colinea import __version__
from colinea.batch.cluster import connect, run_in_version, stop_if_cluster_failed
from colinea.data.errors import ColineaError

Item = TypeVar("Item")
Value = TypeVar("Value")

# An executor, which is left open; the address of a Dask scheduler; or None, for this machine.
Place: TypeAlias = Executor | str | None

# Keeps the workers busy while results are taken, without holding many in memory.
_QUEUED_PER_WORKER = 4
# An executor does not tell its size, and a cluster may grow to meet its queue.
_LEAST_QUEUED_ELSEWHERE = 256
_RECOUNT_SECONDS = 5


class Pool(NamedTuple):
    """Somewhere to run tasks."""

    submit: Callable[..., Future[Any]]  # takes a function and its one argument
    queue_length: Callable[[], int]  # how many tasks to keep submitted

    @classmethod
    def of_size(cls, executor: Executor, workers: int) -> "Pool":
        """Makes the pool of a local executor with this many workers."""
        return cls(executor.submit, lambda: _QUEUED_PER_WORKER * workers)


class WorkerLostError(ColineaError):
    """The process that ran a task died."""


def run_unordered(
    function: Callable[[Item], Value], items: Iterable[Item], workers: int, place: Place = None
) -> Generator[tuple[Item, Future[Value]], None, None]:
    """Yields each item with its finished future, as they finish. Closing it stops the work.

    Items are drawn only a few ahead of the workers. On this machine there are `workers` processes,
    or none if that is 1. The function, the items and the values must pickle.
    """
    if place is not None:
        with open_pool(place, workers) as pool:
            running: dict[Future[Value], Item] = {}
            try:
                yield from _as_completed(pool, function, iter(items), running)
            finally:
                for future in running:
                    future.cancel()
    elif workers == 1:
        for item in items:
            yield item, run_here(function, item)
    else:
        yield from run_in_processes(function, items, workers)


def run_here(function: Callable[[Item], Value], item: Item) -> Future[Value]:
    """Runs a task at once, and returns its result or its failure as a finished future."""
    future: Future[Value] = Future()
    try:
        future.set_result(function(item))
    except Exception as error:
        future.set_exception(error)
    return future


@contextmanager
def open_pool(place: Executor | str, workers: int) -> Iterator[Pool]:
    """Opens an executor or a Dask scheduler's address. `workers` is this machine's count.

    Each task checks its worker's version, since workers may join at any time.
    """
    if not isinstance(place, str):
        length = max(_QUEUED_PER_WORKER * workers, _LEAST_QUEUED_ELSEWHERE)
        yield Pool(_checking_version(place.submit), lambda: length)
        return
    with connect(place) as cluster:

        @lru_cache(maxsize=1)
        def queue_length(_period: float) -> int:
            return max(_QUEUED_PER_WORKER * cluster.cores(), _LEAST_QUEUED_ELSEWHERE)

        yield Pool(
            _checking_version(cluster.submit),
            lambda: queue_length(time.monotonic() // _RECOUNT_SECONDS),
        )


def _checking_version(submit: Callable[..., Future[Any]]) -> Callable[..., Future[Any]]:
    return partial(submit, run_in_version, __version__)


def _as_completed(
    pool: Pool,
    function: Callable[[Item], Value],
    items: Iterator[Item],
    running: dict[Future[Value], Item],
) -> Iterator[tuple[Item, Future[Value]]]:
    """`running` holds the tasks that are submitted and not yet yielded."""
    finished: SimpleQueue[Future[Value]] = SimpleQueue()
    while True:
        for item in islice(items, max(0, pool.queue_length() - len(running))):
            future = _submit(pool, function, item)
            running[future] = item
            future.add_done_callback(finished.put)
        if not running:
            return
        future = finished.get()
        stop_if_cluster_failed(future)
        yield running.pop(future), future


def _submit(pool: Pool, function: Callable[[Item], Value], item: Item) -> Future[Value]:
    try:
        return pool.submit(function, item)
    except BrokenExecutor as error:
        return _failed(error)


def _failed(error: Exception) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_exception(error)
    return future


def run_in_processes(
    function: Callable[[Item], Value], items: Iterable[Item], workers: int
) -> Generator[tuple[Item, Future[Value]], None, None]:
    """Runs tasks as `run_unordered` does, in new processes even if there is one worker.

    One dead worker breaks its pool. The tasks that were in it then run one at a time.
    """
    items = iter(items)
    while True:
        lost: list[Item] = []
        with _process_pool(workers) as pool:
            for item, future in _as_completed(pool, function, _until(lost, items), {}):
                if isinstance(future.exception(), BrokenExecutor):
                    lost.append(item)
                else:
                    yield item, future
        if not lost:
            return
        for item in lost:
            with _process_pool(1) as pool:
                future = pool.submit(function, item)
                if isinstance(future.exception(), BrokenExecutor):
                    future = _failed(WorkerLostError("its worker was killed, perhaps for memory"))
            yield item, future


def _until(lost: list[Item], items: Iterator[Item]) -> Iterator[Item]:
    """Draws no item once one is lost."""
    for item in items:
        yield item
        if lost:
            return


@contextmanager
def _process_pool(workers: int) -> Iterator[Pool]:
    """A failure stops the workers at once, whatever they are doing."""
    stopped, stop = multiprocessing.Pipe(duplex=False)
    executor = ProcessPoolExecutor(workers, initializer=_serve_parent, initargs=(stopped,))
    with stopped, stop, executor:
        try:
            yield Pool.of_size(executor, workers)
        except BaseException:
            stop.send(None)
            raise


def _serve_parent(stopped: Connection) -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive a parent that is killed."""

    def exit_when_stopped() -> None:
        parent = multiprocessing.parent_process()
        assert parent
        wait([parent.sentinel, stopped])
        os.kill(os.getpid(), signal.SIGTERM)  # which a task may catch, to stop its own children

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A fork inherits the parent's handlers.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=exit_when_stopped, daemon=True).start()
