import pytest

import colinea
from simulate import family, mutate, random_sequence, true_alignment

ORDERINGS = ["z-score", "nas", "identity"]
A, B = random_sequence(80, 1), random_sequence(80, 2)
TWO_PAIRS = [A, B, mutate(A, change=0.05), mutate(B, change=0.3)]


def clades(alignment):
    tree = alignment.tree
    return {tuple(sorted(tree.leaves(node))) for node, _, _ in tree.top_down()}


@pytest.mark.parametrize("ordering", ORDERINGS)
def test_a_tree_joins_relatives_and_single_order_adds_one_at_a_time(ordering):
    assert {(0, 2), (1, 3)} < clades(colinea.align(TWO_PAIRS, "amps", ordering=ordering))
    single = clades(colinea.align(TWO_PAIRS, "amps", ordering=ordering, merging="single"))
    assert (0, 2) in single
    assert sorted(map(len, single)) == [2, 3, 4]


def test_a_gap_costs_the_same_at_any_length():
    rows = colinea.align([A, A[:10] + A[70:]], "amps").rows
    assert rows[1] == A[:10] + "-" * 60 + A[70:]
    assert "-" not in colinea.align([A, A[:10] + A[70:]], "amps", gap_penalty=500).rows[1].strip(
        "-"
    )


@pytest.mark.parametrize("matrix", ["PAM250", "BENNER74", "GONNET250"])
def test_any_matrix(matrix):
    truth = true_alignment(4, 80, change=0.1)
    assert colinea.score(colinea.align(truth, "amps", matrix=matrix), truth).sp > 0.9


def test_iteration_realigns():
    sequences = family(8, 80, change=0.6, indel=0.08)
    assert colinea.align(sequences, "amps", iterations=2) != colinea.align(sequences, "amps")


def test_a_matrix_for_the_wrong_alphabet_is_refused():
    with pytest.raises(colinea.OptionError, match="needs scores for each of ARND"):
        colinea.align(TWO_PAIRS, "amps", matrix="NUC.4.4")
