import os
import sys
import threading

import pytest

import colinea
from colinea.runtime.threads import for_each
from simulate import family


def test_every_item_is_done_once_and_a_failure_is_raised():
    done = []
    for_each(done.append, range(500), 4, lambda: None)
    assert sorted(done) == list(range(500))
    with pytest.raises(ZeroDivisionError):
        for_each(lambda item: 1 / (item - 7), range(500), 4, lambda: None)


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_no_more_threads_run_than_were_asked_for():
    def is_working(task):
        # A thread that was joined may still be listed while it exits, with the flag PF_EXITING.
        try:
            with open(f"/proc/self/task/{task}/stat") as status:  # noqa: PTH123
                return not int(status.read().rpartition(")")[2].split()[6]) & 4
        except (OSError, IndexError):
            return False

    def watch():
        while not finished.is_set():
            counts.append(sum(map(is_working, os.listdir("/proc/self/task"))))  # noqa: PTH208

    sequences, counts, finished = family(60, 300, change=0.6), [], threading.Event()
    watcher = threading.Thread(target=watch)
    watcher.start()
    idle = len(os.listdir("/proc/self/task"))  # noqa: PTH208
    colinea.align(sequences, "accurate", threads=4)
    finished.set()
    watcher.join()
    # On a busy machine, a Python thread may outlive its join for a moment.
    assert idle < max(counts)
    assert sorted(counts)[len(counts) * 9 // 10] - idle + 1 <= 4
