"""Records on the opposite strand, and circles that were cut open elsewhere."""

import pytest

import colinea
from simulate import BASES, family, random_sequence, reverse_complement

pytestmark = pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")

GENES = family(5, 600, change=0.05, indel=0.005, letters=BASES)


def with_changed(index, change):
    return [change(gene) if k == index else gene for k, gene in enumerate(GENES)]


@pytest.mark.parametrize("index", [0, 3])
def test_a_record_that_runs_against_the_rest_is_flipped_and_named(index):
    alignment = colinea.align(with_changed(index, reverse_complement))
    assert (alignment.rows, alignment.flipped) == (colinea.align(GENES).rows, (index,))
    assert f"record {index + 1} " in alignment.warnings[0]


def test_keep_direction_aligns_it_as_given_and_says_so():
    sequences = with_changed(3, reverse_complement)
    alignment = colinea.align(sequences, keep_direction=True)
    assert [row.replace("-", "") for row in alignment.rows] == sequences
    assert "aligned as given" in alignment.warnings[0]


@pytest.mark.parametrize("seed", range(10))
def test_distant_and_unrelated_records_are_not_flipped(seed):
    distant = family(8, 900, seed, change=0.5, letters=BASES)
    assert not colinea.align([*distant, random_sequence(900, seed, BASES)], "fast").flipped


def test_a_rotated_circle_is_named_and_turned_on_request():
    sequences = with_changed(2, lambda gene: gene[250:] + gene[:250])
    with pytest.warns(colinea.ColineaWarning, match="record 3 .*--rotate"):
        colinea.align(sequences)
    turned = colinea.align(sequences, rotate=True)
    assert turned.rows == colinea.align(GENES).rows
    assert f"position {len(GENES[2]) - 249}" in turned.warnings[0]


def test_a_terminal_repeat_is_no_rotation():
    repeat = random_sequence(100, 1, BASES)
    assert not colinea.align([repeat + gene + repeat for gene in GENES]).warnings
