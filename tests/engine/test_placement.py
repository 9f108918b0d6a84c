import numpy as np
import pytest

import colinea
from simulate import family, mutate, random_sequence, true_alignment


def test_a_copy_of_a_row_gets_that_row_even_where_it_is_misaligned():
    first, second, third = family(3, 60, change=0.3, indel=0)
    old = [first + "-----", second + "-----", third[:20] + "-----" + third[20:]]
    assert colinea.add(old, [third, first]).rows == [*old, old[2], old[0]]


def test_close_newcomers_stay_aligned_with_each_other_in_a_distant_alignment():
    old = true_alignment(6, 120, change=0.5, indel=0.03)
    stranger = mutate(old[0].replace("-", ""), 9, change=0.85, indel=0.05)
    new = [mutate(stranger, k, change=0.15, indel=0) for k in range(4)]
    layout = colinea.add(old, new).layout
    assert np.mean([layout[6] == layout[k] for k in (7, 8, 9)]) > 0.97


def test_empty_rows_and_sequences_are_passed_over():
    text = random_sequence(30)
    with pytest.warns(colinea.ColineaWarning, match="no residues"):
        found = colinea.add(["-" * 30, text, text], ["", text[5:], ""])
    assert found.rows[3:] == ["-" * 30, "-" * 5 + text[5:], "-" * 30]


def test_the_order_of_the_new_sequences_changes_only_that_of_their_rows():
    rows = true_alignment(14, 100, change=0.55, indel=0.08)
    new = [*rows[4:], rows[5]]
    forward, backward = (colinea.add(rows[:4], each).rows for each in (new, new[::-1]))
    assert forward[4:] == backward[4:][::-1]
    assert forward[5] == forward[-1]


@pytest.mark.parametrize("work", [colinea.add, colinea.merge])
def test_work_that_cannot_fit_is_refused(work, monkeypatch):
    monkeypatch.setattr("colinea.runtime.machine.usable_memory", lambda: 1_000_000)
    rows = [random_sequence(50, k) * 200 for k in range(200)]
    with pytest.raises(colinea.TooLargeError, match="needs about"):
        work(rows[:100], rows[100:])
