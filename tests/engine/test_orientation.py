import random

import pytest

import colinea
from simulate import BASES, family, mutate, random_sequence, reverse_complement

pytestmark = pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")


def flipping(sequences, chosen):
    return [reverse_complement(s) if k in chosen else s for k, s in enumerate(sequences)]


@pytest.mark.parametrize(("length", "change"), [(40, 0.05), (150, 0.25), (1500, 0.1)])
def test_strands_follow_the_first_record(length, change):
    sequences = family(8, length, change=change, letters=BASES)
    chosen = tuple(sorted(random.Random(length).sample(range(1, 8), 5)))
    alignment = colinea.align(flipping(sequences, chosen), adjust_direction=True)
    assert (alignment.flipped, len(alignment.warnings)) == (chosen, 5)
    assert alignment == colinea.align(sequences)


def test_a_chain_of_overlapping_fragments_is_followed():
    genome = random_sequence(1200, letters=BASES)
    pieces = [mutate(genome[k : k + 400], k, 0.03, letters=BASES) for k in range(0, 801, 200)]
    assert colinea.align(flipping(pieces, [2, 4]), adjust_direction=True).flipped == (2, 4)


def test_unrelated_sequences_get_no_warning():
    assert not colinea.align([random_sequence(200, k, BASES) for k in range(12)]).warnings


def test_case_ambiguity_codes_and_uracil_survive_a_flip():
    core = random_sequence(80, letters="ACGU")
    reverse = core[::-1].translate(str.maketrans("ACGU", "UGCA"))
    alignment = colinea.align([core, "ryKn" + reverse], adjust_direction=True)
    assert alignment.rows[1] == core + "nMry"
