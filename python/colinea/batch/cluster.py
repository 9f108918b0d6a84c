"""Work on other machines: connecting to Dask, and noticing wrong workers or a lost scheduler."""

import logging
import pickle
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import contextmanager
from threading import Event, Thread
from typing import Any

from colinea import __version__
from colinea.data.errors import ColineaError, OptionError, excerpt

_CONNECTION_SECONDS, _WATCH_SECONDS = 20, 1
_DASK_LOGGERS = ("distributed", "distributed.client", "tornado.application")
# Opens the ImportError of a wrong worker, which may have none of Colinea's own errors.
_WRONG_WORKER = "every worker needs Colinea"


class ClusterError(ColineaError):
    """No task can be trusted to run, so the work stops."""


def run_in_version(version: str, function: Callable[[Any], Any], item: Any) -> Any:
    """Runs a task on a worker, unless the worker's Colinea is not the caller's version."""
    if version != __version__:
        raise ImportError(f"{_WRONG_WORKER} {version}, but one has {__version__}")
    return function(item)


def stop_if_cluster_failed(future: Future[Any]) -> None:
    """Waits for a task, and raises if it failed for a fault of the cluster and not of its own."""
    try:
        error = future.exception()
    except CancelledError as cancellation:
        error = cancellation
    if isinstance(error, CancelledError):
        raise ClusterError("the work was cancelled, or its scheduler was lost") from None
    if isinstance(error, ImportError) and str(error).startswith(_WRONG_WORKER):
        raise ClusterError(excerpt(error)) from None


def _task_runner() -> Callable[[bytes], Any]:
    """Makes the function that Dask runs. Being local, it travels as code and not as a name.

    So a scheduler needs no Colinea, and a worker without it can still say so.
    """
    needed = f"{_WRONG_WORKER} {__version__}"

    def colinea_task(pickled: bytes) -> Any:
        try:
            function, *arguments = pickle.loads(pickled)
        except (ImportError, AttributeError) as error:
            raise ImportError(f"{needed}, but one has another version or none ({error})") from None
        return function(*arguments)

    return colinea_task


class DaskCluster:
    """The part of an executor that Colinea uses, with one line for each way that it can fail."""

    def __init__(self, address: str, client: Any) -> None:
        self._address, self._client = address, client
        self._executor, self._runner = client.get_executor(pure=False), _task_runner()
        self._pending: set[Future[Any]] = set()

    def submit(self, *call: Any) -> Future[Any]:
        """Starts a function with its arguments."""
        from distributed.protocol.pickle import dumps

        pickled = dumps(call)
        with self._connected():
            future: Future[Any] = self._executor.submit(self._runner, pickled)
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)
        return future

    def watch(self, closed: Event) -> None:
        """Cancels the tasks once the scheduler is lost. Dask forgets one that it was fetching."""
        while not closed.wait(_WATCH_SECONDS):
            if self._client.status != "running":
                for future in self._pending.copy():
                    future.cancel()

    def cores(self) -> int:
        """Counts the threads of the workers that are there now."""
        with self._connected():
            return int(sum(self._client.nthreads().values()))

    @contextmanager
    def _connected(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # Dask has several kinds, and some are of no narrower class
            if self._client.status == "running" and not isinstance(error, OSError):
                raise
            raise ClusterError(f"{self._address}: the scheduler was lost") from None


@contextmanager
def _quiet_dask() -> Iterator[None]:
    """Dask logs a traceback for each thing that it cannot do once its scheduler is gone."""
    loggers = [logging.getLogger(name) for name in _DASK_LOGGERS]
    levels = [logger.level for logger in loggers]
    for logger in loggers:
        logger.setLevel(logging.CRITICAL)
    try:
        yield
    finally:
        for logger, level in zip(loggers, levels, strict=True):
            logger.setLevel(level)


@contextmanager
def connect(address: str) -> Iterator[DaskCluster]:
    """Connects to the Dask scheduler at this address, for as long as the context lasts."""
    try:
        from distributed import Client
    except ImportError:
        raise OptionError("a scheduler needs Dask: pip install 'colinea[cluster]'") from None
    try:
        client = Client(address, timeout=_CONNECTION_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ClusterError(f"{address}: cannot reach a Dask scheduler there ({error})") from None
    with _quiet_dask(), client:
        cluster, closed = DaskCluster(address, client), Event()
        watcher = Thread(target=cluster.watch, args=[closed], daemon=True)
        watcher.start()
        try:
            yield cluster
        finally:
            closed.set()
            watcher.join()
