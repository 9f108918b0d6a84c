import numpy as np
import pytest

import colinea
from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.data.layout import Layout
from colinea.data.runtime import Runtime
from colinea.engine.insertions import lay_out_insertions
from simulate import family, random_sequence


def test_added_sequences_align_what_only_they_have():
    old = family(3, 80, change=0.1, indel=0)
    flank, loop = random_sequence(40, 7), random_sequence(30, 8)
    new = [
        flank + old[0][:40] + loop + old[0][40:],
        flank[:15] + flank[20:] + old[0][:40] + loop[:12] + loop[18:] + old[0][40:],
    ]
    whole, shorter = colinea.add(old, new).rows[3:]
    assert whole.replace("-", "") == new[0] == whole
    assert all(letter in ("-", above) for above, letter in zip(whole, shorter, strict=True))


@pytest.mark.parametrize("seed", range(30))
def test_any_placement_keeps_its_order_and_its_columns(seed):
    random, width = np.random.default_rng(seed), 12
    rows = []
    for length in random.integers(0, 30, 6):
        count = random.integers(min(length, 5) + 1)
        rows.append(np.full(length, -1, np.int32))
        places, columns = (np.sort(random.permutation(n)[:count]) for n in (length, width))
        rows[-1][places] = columns
    new = Family.of_text(PROTEIN, [random_sequence(len(row), k) for k, row in enumerate(rows)])
    placed = np.concatenate(rows)
    columns, moved, total = lay_out_insertions(new, placed, width, Runtime())
    assert (columns[placed >= 0] == moved[placed[placed >= 0]]).all()
    layout = Layout(columns, new.starts, total)
    assert all((np.diff(row) > 0).all() for row in [moved, *(layout[k] for k in range(6))])
    assert np.union1d(columns, moved).tolist() == list(range(total))
