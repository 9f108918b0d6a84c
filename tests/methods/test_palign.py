import numpy as np
import pytest

import colinea
from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.data.runtime import Runtime
from colinea.models.scoring import load_scoring, matrix_for
from colinea.stages.ensemble import Ensemble
from colinea.stages.groups import Group
from colinea.stages.k_best import DELETING, OFFSET, SCALE, k_best_pairs
from simulate import family, random_sequence

SEQUENCES = family(5, 50, change=0.4)
# Either run of alanines could face the gap.
PAIR = {"long one": "WCHAAAAAAYFW", "short": "WCHAAAYFW"}


def ranked(alignment):
    return [tuple(each.rows) for each in (alignment, *alignment.alternatives)]


def test_it_ranks_k_distinct_alignments():
    alignment = colinea.align(SEQUENCES, "palign", k=10)
    scores = alignment.details["scores"]
    assert len(set(ranked(alignment))) == len(scores) == 10
    assert scores == sorted(scores, reverse=True)


def test_two_sequences_get_their_k_best_alignments():
    scoring = load_scoring("PAM250", 19.814, 1.396)
    best = k_best_pairs(*(s.encode() for s in SEQUENCES[:2]), 8, scoring, "global", Runtime())
    found = colinea.align(SEQUENCES[:2], "palign", k=8).details["scores"]
    assert found == pytest.approx([pair.score for pair in best])


def test_a_later_sequence_may_be_longer_than_the_profile():
    root = random_sequence(40)
    rows = colinea.align([root, root, root[:20] + "PPPPPPPP" + root[20:]], "palign").rows
    assert rows[0] == rows[1] == root[:20] + "-" * 8 + root[20:]


def test_the_profile_hmm_follows_the_rows():
    rows = ["AWCH", "A--H", "AW-H", "A--H"]
    sequences = Family.of_text(PROTEIN, [row.replace("-", "") for row in rows])
    scores = matrix_for(PROTEIN, "PAM250", None).scores
    group = Group(np.arange(4), colinea.read_alignment(rows).layout)
    hmm = Ensemble(sequences, scores, 10, 1, False, Runtime()).profile_hmm(group)
    np.testing.assert_allclose(hmm.scores, scores[sequences[0]])
    # Into the third column: half of the matches go on, and none of the deletions end.
    assert hmm.steps[3, SCALE].tolist() == [0.5, 0, 0.25]
    assert hmm.steps[3, OFFSET].tolist() == [-5, -1, -0.75]
    assert hmm.steps[3, DELETING].tolist() == [-5, 0, -2.5]


@pytest.mark.parametrize(("states", "row"), [("HHH", "WCHAAA---YFW"), ("eee", "WCH---AAAYFW")])
def test_secondary_structure_settles_a_tie(states, row, tmp_path):
    path = tmp_path / "states.fa"
    path.write_text(f">short from DSSP\nCCC{states}TSC\n>other\nH\n>long\nCCCHHGEEBCCC\n")
    assert colinea.align(PAIR, "palign", secondary_structure=path).rows[1] == row


def test_secondary_structure_has_a_fifth_of_the_weight():
    pair, states = {"a": "WW", "b": "WW"}, {"a": "HX", "b": "HX"}
    found = colinea.align(
        pair, "palign", type="protein", secondary_structure=states, structure_match=1
    )
    assert found.details["scores"][0] == pytest.approx(0.8 * 34 + 0.2)


@pytest.mark.parametrize(
    ("short", "message"),
    [
        ({}, "'short'.*has no secondary structure"),
        ({"short": "CCC---CCC"}, "'short'.*6 states for 9 residues; write coil as C"),
        ({"short": PAIR["short"]}, "'W' is not H, E or C"),
    ],
)
def test_structure_that_does_not_fit_is_refused(short, message):
    with pytest.raises(colinea.InputError, match=message):
        colinea.align(PAIR, "palign", secondary_structure={"long": "C" * 12, **short})
