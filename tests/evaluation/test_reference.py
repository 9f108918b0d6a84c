from itertools import combinations

import pytest

import colinea
from simulate import true_alignment


def aligned_pairs(rows):
    numbered = [
        [(k, len(row[:c].replace("-", ""))) if row[c] != "-" else None for c in range(len(row))]
        for k, row in enumerate(rows)
    ]
    columns = [[residue for residue in column if residue] for column in zip(*numbered, strict=True)]
    return [set(combinations(column, 2)) for column in columns if len(column) > 1]


@pytest.mark.parametrize("seed", range(3))
def test_scores_agree_with_listing_the_pairs(seed):
    truth = true_alignment(5, 40, seed, change=0.6, indel=0.2)
    test = colinea.align(truth)
    wanted, found = aligned_pairs(truth), set().union(*aligned_pairs(test.rows))
    scores = colinea.score(test, truth)
    assert scores.sp == sum(len(column & found) for column in wanted) / sum(map(len, wanted))
    assert scores.tc == sum(column <= found for column in wanted) / len(wanted)


def test_only_upper_case_is_assessed():
    assert colinea.score(["ACD-", "AC-D"], ["ACd", "ACd"]).sp == 1
    assert colinea.score(["acd-", "ac-d"], ["acd", "acd"]).correct_columns == 2


def test_rows_match_by_identifier_and_extra_ones_are_ignored():
    test = {"extra": "WWW", "b from yeast": "A-D", "a": "ACD"}
    assert colinea.score(test, {"a": "ACD", "b": "A.D"}).tc == 1


@pytest.mark.parametrize(
    ("test", "message"),
    [
        ({"a": "ACD"}, r"record 2 \('b'\): is not in"),
        ({"a": "ACD", "b": "ACE"}, r"record 2 \('b'\): its residues differ"),
        ({"a": "ACD", "b": "ACD-"}, r"record 2 \('b'\): has 4 columns"),
    ],
)
def test_a_mismatch_names_the_record(test, message):
    with pytest.raises(colinea.InputError, match=message):
        colinea.score(test, {"a": "ACD", "b": "ACD"})
