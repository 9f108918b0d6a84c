"""The library as a guest in someone else's process."""

import multiprocessing
import os
import random
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import colinea
from simulate import family, random_sequence

SEQUENCES = family(10, 200, change=0.5)


def rows(threads):
    return colinea.align(SEQUENCES, threads=threads).rows


def test_calls_from_several_threads():
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(rows, [1, 2, 3, 2] * 2)) == [rows(1)] * 8


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_can_use_threads():
    expected = rows(2)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(rows, [2]).get(60) == expected


def test_the_process_is_left_as_it_was():
    def state():
        handler = signal.getsignal(signal.SIGINT)
        return dict(os.environ), handler, random.getstate(), np.geterr(), threading.active_count()

    before = state()
    rows(2)
    assert state() == before


@pytest.mark.parametrize("threads", [1, 2])
def test_ctrl_c_stops_a_kernel_midway(threads):
    # Left alone, this pair would take about an hour.
    sequence = random_sequence(1000) * 3000
    timer = threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        colinea.pairwise(sequence, sequence[:1_000_000], threads=threads)
    timer.join()


def test_an_error_in_the_progress_callback_stops_the_work():
    def progress(stage, done, total):
        assert 0 <= done <= total
        raise LookupError(stage)

    with pytest.raises(LookupError, match="pairwise scores"):
        colinea.pairwise_scores([random_sequence(3000)] * 2000, progress=progress)
