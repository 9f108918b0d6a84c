"""Running many tasks: in this process, on this machine's cores, or on a cluster."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack, contextmanager
from itertools import islice
from queue import SimpleQueue
from typing import Any, TypeAlias, TypeVar

from colinea.data.errors import ColineaError, OptionError

Item = TypeVar("Item")
Value = TypeVar("Value")

# An executor, which is left open; the address of a Dask scheduler; or None, for this machine.
Place: TypeAlias = Executor | str | None

# Keeps the workers busy while results are taken, without holding many in memory.
QUEUED_PER_WORKER = 4
# An executor does not tell its size, and a cluster may grow to meet its queue.
_QUEUED_ELSEWHERE = 256
_CONNECTION_SECONDS = 20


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
        with open_executor(place) as executor:
            running: dict[Future[Value], Item] = {}
            try:
                queued = queue_length(workers, place)
                yield from _as_completed(executor, function, iter(items), queued, running)
            finally:
                for future in running:
                    future.cancel()
    elif workers == 1:
        for item in items:
            yield item, run_here(function, item)
    else:
        yield from run_in_processes(function, items, workers)


def queue_length(workers: int, place: Place) -> int:
    """How many tasks to keep submitted."""
    return max(QUEUED_PER_WORKER * workers, 0 if place is None else _QUEUED_ELSEWHERE)


def run_here(function: Callable[[Item], Value], item: Item) -> Future[Value]:
    future: Future[Value] = Future()
    try:
        future.set_result(function(item))
    except Exception as error:
        future.set_exception(error)
    return future


@contextmanager
def open_executor(place: Executor | str) -> Iterator[Executor]:
    """Connects to a Dask scheduler, if that is what is given."""
    if not isinstance(place, str):
        yield place
        return
    try:
        from distributed import Client
    except ImportError:
        raise OptionError("a scheduler needs Dask: pip install 'colinea[cluster]'") from None
    try:
        client = Client(place, timeout=_CONNECTION_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ColineaError(f"{place}: cannot reach a Dask scheduler there ({error})") from None
    with client:
        yield client.get_executor(pure=False)


def _as_completed(
    executor: Executor,
    function: Callable[[Item], Value],
    items: Iterator[Item],
    queued: int,
    running: dict[Future[Value], Item],
) -> Iterator[tuple[Item, Future[Value]]]:
    """`running` holds the tasks that are submitted and not yet yielded."""
    finished: SimpleQueue[Future[Value]] = SimpleQueue()
    while True:
        for item in islice(items, queued - len(running)):
            future = _submit(executor, function, item)
            running[future] = item
            future.add_done_callback(finished.put)
        if not running:
            return
        future = finished.get()
        if future.cancelled():
            raise ColineaError("the work was cancelled, or its scheduler was lost")
        yield running.pop(future), future


def _submit(executor: Executor, function: Callable[[Item], Value], item: Item) -> Future[Value]:
    try:
        return executor.submit(function, item)
    except BrokenExecutor as error:
        return _failed(error)


def _failed(error: Exception) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_exception(error)
    return future


def run_in_processes(
    function: Callable[[Item], Value], items: Iterable[Item], workers: int
) -> Generator[tuple[Item, Future[Value]], None, None]:
    """As `run_unordered`, in new processes even if there is one worker.

    One dead worker breaks its pool. The tasks that were in it then run one at a time.
    """
    items = iter(items)
    while True:
        lost: list[Item] = []
        with _process_pool(workers) as pool:
            queued = queue_length(workers, None)
            for item, future in _as_completed(pool, function, _until(lost, items), queued, {}):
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
def _process_pool(workers: int) -> Iterator[Executor]:
    others = set(multiprocessing.active_children())

    def stop_workers() -> None:
        for worker in set(multiprocessing.active_children()) - others:
            worker.terminate()

    with ProcessPoolExecutor(workers, initializer=_serve_parent) as pool, ExitStack() as on_failure:
        on_failure.callback(stop_workers)
        yield pool
        on_failure.pop_all()


def _serve_parent() -> None:
    """A worker leaves Ctrl-C to its parent, and does not outlive a parent that is killed."""

    def exit_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=exit_with_parent, daemon=True).start()
