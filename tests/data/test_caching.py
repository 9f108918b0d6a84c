import multiprocessing
import threading
from dataclasses import replace

import numpy as np
import pytest

import colinea


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_a_child_forked_while_a_thread_computes_confidence_computes_its_own():
    inside, forked = threading.Event(), threading.Event()

    def slowly():
        inside.set()
        forked.wait()
        return np.ones(3, np.float32)

    plain = colinea.read_alignment(["MKV"])
    slow = replace(plain, find_confidence=slowly)
    quick = replace(plain, find_confidence=lambda: np.zeros(3, np.float32))
    thread = threading.Thread(target=slow.require_confidence)
    thread.start()
    inside.wait()
    child = multiprocessing.get_context("fork").Process(target=quick.require_confidence)
    child.start()
    forked.set()
    thread.join()
    child.join(60)
    child.kill()
    assert child.exitcode == 0
    assert slow.confidence is slow.confidence
