import itertools
import threading
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing

import pytest

import colinea
from simulate import family

FAMILIES = [family(3 + k % 3, 40, k) for k in range(12)]


@pytest.mark.parametrize("threads", [1, 2])
def test_results_come_in_order(threads):
    expected = [colinea.align(each, "fast", gap_open=5) for each in FAMILIES]
    assert list(colinea.align_many(FAMILIES, "fast", threads=threads, gap_open=5)) == expected


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_on_processes():
    with ProcessPoolExecutor(2) as pool:
        results = list(colinea.align_many(dict(enumerate(FAMILIES)), executor=pool))
    expected = list(map(colinea.align, FAMILIES))
    assert (results, results[3].tree) == (expected, expected[3].tree)


def test_families_are_drawn_as_needed_and_closing_leaves_no_thread():
    numbers, threads = itertools.count(), threading.active_count()
    with closing(colinea.align_many((FAMILIES[0] for _ in numbers), threads=2)) as results:
        next(results)
    assert next(numbers) < 20
    assert threading.active_count() == threads


def test_a_bad_family_fails_in_its_turn():
    families = [FAMILIES[0], ["MK%"], FAMILIES[1]]
    kinds = [type(each) for each in colinea.align_many(families, return_errors=True)]
    assert kinds == [colinea.Alignment, colinea.InputError, colinea.Alignment]
    results = colinea.align_many(families)
    assert next(results) == colinea.align(FAMILIES[0])
    with pytest.raises(colinea.InputError, match="in family 2"):
        next(results)
