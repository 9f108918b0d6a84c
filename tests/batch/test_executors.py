import itertools
import multiprocessing
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from math import isqrt

import pytest

from colinea.batch.executors import WorkerLostError, run_unordered

pytestmark = pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")


def outcomes(finished):
    return {item: type(f.exception()) if f.exception() else f.result() for item, f in finished}


@pytest.mark.parametrize("workers", [1, 2])
def test_a_failure_stays_with_its_item(workers):
    assert outcomes(run_unordered(isqrt, [4, -1, 9], workers)) == {4: 2, -1: ValueError, 9: 3}


def test_a_given_executor_is_left_open():
    with ThreadPoolExecutor(2) as pool:
        assert outcomes(run_unordered(isqrt, [4, 9], 1, pool)) == {4: 2, 9: 3}
        assert pool.submit(isqrt, 16).result() == 4


def test_items_are_drawn_as_needed_and_closing_stops_the_workers():
    items = itertools.count()
    with closing(run_unordered(isqrt, items, 2)) as finished:
        next(finished)
    assert next(items) <= 10
    assert not multiprocessing.active_children()


def die_on_seven(number):
    if number == 7:
        os.kill(os.getpid(), signal.SIGKILL)
    return number


def test_a_killed_worker_loses_only_its_own_task():
    expected = {k: k for k in range(40)} | {7: WorkerLostError}
    assert outcomes(run_unordered(die_on_seven, range(40), 2)) == expected
