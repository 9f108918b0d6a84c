"""Python's threads, for work whose steps release the GIL."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import chain
from typing import TypeVar

Item = TypeVar("Item")


def for_each(
    work: Callable[[Item], object],
    items: Sequence[Item],
    threads: int,
    report: Callable[[], None] = lambda: None,
) -> None:
    """Calls `work` on each item, on at most `threads` threads, of which the caller is one.

    The caller calls `report` after each of its own items. The first failure stops all threads
    after their current item, and is raised here.
    """
    for_each_in_runs(work, [[item] for item in items], threads, report)


def for_each_in_runs(
    work: Callable[[Item], object],
    runs: Sequence[Sequence[Item]],
    threads: int,
    report: Callable[[], None],
) -> None:
    """As `for_each`, but the items of a run go to one thread, in their order."""
    pending = iter(runs)  # taking the next run is atomic
    failures: list[BaseException] = []

    def drain(after_each: Callable[[], None] = lambda: None) -> None:
        try:
            for item in chain.from_iterable(pending):
                if failures:
                    return
                work(item)
                after_each()
        except BaseException as failure:
            failures.append(failure)

    helpers = []
    with suppress(RuntimeError):  # the process has no room for more; the others share the work
        for _ in range(min(threads, len(runs)) - 1):
            helper = threading.Thread(target=drain)
            helper.start()
            helpers.append(helper)
    drain(report)
    for helper in helpers:
        helper.join()
    if failures:
        raise failures[0]
