"""The library as a guest in someone else's process."""

import multiprocessing
import os
import random
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import colinea
from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.methods.fast import Fast
from colinea.models.scoring import load_scoring
from colinea.runtime import machine
from colinea.stages.tallies import tally_optimal
from simulate import family, random_sequence

SEQUENCES = family(10, 200, change=0.5)


def rows(threads):
    return colinea.align(SEQUENCES, threads=threads).rows


def run_script(script):
    """What it prints, in a process of its own that must end well."""
    header = f"import colinea, os, resource, threading, time\nSEQUENCES = {SEQUENCES}\n"
    done = subprocess.run([sys.executable, "-c", header + script], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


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


def test_ctrl_c_stops_long_pairs_that_run_within_threads():
    sequences = Family.of_text(PROTEIN, [random_sequence(1000, seed) * 500 for seed in range(4)])
    timer = threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT])
    timer.start()
    with pytest.raises(KeyboardInterrupt):
        tally_optimal(sequences, load_scoring("BLOSUM62", 11, 1), Runtime(3))
    timer.join()


@pytest.mark.parametrize("repeats", [5, 3000], ids=["short calls", "one long call"])
def test_python_may_exit_while_a_daemon_thread_aligns(repeats):
    run_script(f"""
class SlowToExit:
    def __del__(self, sleep=time.sleep):
        sleep(0.15)

def work(sequence, pairwise=colinea.pairwise):
    while True:
        pairwise(sequence, sequence, threads=2)

last = SlowToExit()
colinea.pairwise("A", "A")
threading.Thread(target=work, args=[SEQUENCES[0] * {repeats}], daemon=True).start()
time.sleep(0.05)
""")


CAP = """
def cap(spare):
    used = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
    resource.setrlimit(resource.RLIMIT_AS, (used + spare, resource.RLIM_INFINITY))
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")


@linux_only
def test_under_a_memory_cap_work_is_done_or_raises():
    outcomes = run_script(f"""{CAP}
expected = colinea.align(SEQUENCES, threads=1).rows
# Around 8 MB, a thread has room for its stack and for nothing else.
for kilobytes in [0, *range(8180, 8400, 20), 200_000]:
    if not os.fork():
        cap(kilobytes * 1024)
        try:
            print(colinea.align(SEQUENCES * 2, threads=16).rows == expected * 2, flush=True)
        except MemoryError:
            print("MemoryError", flush=True)
        os._exit(0)
    assert os.wait()[1] == 0
""")
    assert set(outcomes) <= {"True", "MemoryError"}
    assert outcomes[-1] == "True"


@linux_only
def test_under_a_memory_cap_threads_that_cannot_start_are_done_without():
    assert run_script(f"""{CAP}
from colinea.data.runtime import Runtime
from colinea.models.scoring import load_scoring
from colinea.stages.pairwise import score_all_pairs

problem = [each.encode() for each in SEQUENCES * 5], load_scoring("BLOSUM62", 11, 1), "global"
expected = score_all_pairs(*problem, Runtime(1))
cap(1_500_000)
print((score_all_pairs(*problem, Runtime(4)) == expected).all())
""") == ["True"]


def test_python_threads_that_cannot_start_are_done_without(monkeypatch):
    def refuse(thread):
        refused.append(thread)
        raise RuntimeError("can't start new thread")

    sequences, refused = family(45, 120, change=0.5), []
    monkeypatch.setattr(threading.Thread, "start", refuse)
    assert colinea.align(sequences, "accurate", threads=2) == colinea.align(
        sequences, "accurate", threads=1
    )
    assert refused


def test_work_that_fits_only_with_fewer_threads_gets_fewer(monkeypatch):
    class Hungry(Fast):
        def memory_needed(self, family, threads):
            return 1e9 * threads

        def align(self, family, runtime, tree=None):
            assert 1 < runtime.threads <= 5
            return super().align(family, runtime, tree)

    monkeypatch.setattr(machine, "usable_memory", lambda: 5e9)
    assert colinea.align(SEQUENCES, Hungry(), threads=64) == colinea.align(SEQUENCES, "fast")
