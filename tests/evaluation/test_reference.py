from itertools import combinations, groupby, permutations
from statistics import mean

import pytest

import colinea
from colinea.evaluation.identity import mean_identity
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


def test_repeated_names_match_by_whole_header_and_then_in_order():
    test = [("a 2", "AC-"), ("a", "A-C"), ("a 1", "-AC"), ("a", "-WW")]
    reference = [("a 3", "AC"), ("a", "WW"), ("a 1", "AC"), ("a 2", "AC")]
    assert colinea.score(test, reference).rows.tolist() == [1, 3, 2, 0]
    many = [("same", "AC")] * 20_000
    assert colinea.score(many, many).rows.tolist() == list(range(20_000))


def facing(rows, own, other):
    """For each residue of one row: its column, and the index that it faces in the other."""
    passed, faced = 0, []
    for column, (a, b) in enumerate(zip(rows[own], rows[other], strict=True)):
        passed += b != "-"
        if a != "-":
            faced.append((column, passed if b != "-" else passed + 0.5))
    return faced


def plain_measures(test, reference):
    """Each measure from its definition, one residue at a time."""
    count = len(reference)
    columns = list(zip(*reference, strict=True))
    is_core = [any(c.isupper() for c in column) for column in columns]
    correct, wanted = [0] * len(columns), [0] * len(columns)
    accuracies, errors, gain, aligned, test_pairs = [], [], 0, 0, 0
    for own, other in permutations(range(count), 2):
        both = list(zip(facing(reference, own, other), facing(test, own, other), strict=True))
        others = reference[other].replace("-", "")
        errors.append(mean(abs(r - t) for (_, r), (_, t) in both))
        accuracies.append(mean(r == t for (_, r), (_, t) in both if r % 1 == 0))
        for (column, r), (_, t) in both:
            wanted[column] += r % 1 == 0
            correct[column] += r % 1 == 0 and r == t
            test_pairs += t % 1 == 0 and (is_core[column] or others[t - 1].isupper())
            if is_core[column]:
                aligned += (r % 1 == 0) + (t % 1 == 0)
                gain += 1.2 / (1 + abs(r - t)) - 0.2 if r % 1 == t % 1 == 0 else 0

    def accuracy(chosen):
        return sum(correct[c] for c in chosen) / sum(wanted[c] for c in chosen)

    used = [c for c, column in enumerate(columns) if set(column) != {"-"}]
    runs = groupby(used, lambda c: is_core[c] and wanted[c] > 0)
    return {
        "developer": accuracy([c for c in used if columns[c].count("-") < max(1, count // 5)]),
        "modeler": sum(correct[c] for c in used if is_core[c]) / test_pairs,
        "shift": gain / (aligned / 2),
        "ac_w": mean(column in aligned_pairs(test) for column in aligned_pairs(reference)),
        "ac_a": mean(accuracies),
        "acc_scr": mean(accuracy(list(run)) for inside, run in runs if inside),
        "pse": mean(errors),
    }


@pytest.mark.parametrize(("count", "has_core"), [(2, False), (4, True), (11, True), (11, False)])
def test_every_measure_agrees_with_its_definition(count, has_core):
    truth = true_alignment(count, 40, count, change=0.55, indel=0.1)
    if has_core:
        truth = [
            "".join(c.lower() if k % 17 < 5 else c for k, c in enumerate(row)) for row in truth
        ]
    test = colinea.align(truth)
    scores, expected = colinea.score(test, truth).as_dict(), plain_measures(test.rows, truth)
    assert scores["sp"] < 1
    assert {name: scores[name] for name in expected} == pytest.approx(expected)


def test_a_sample_of_partners_estimates_the_pair_measures(monkeypatch):
    truth = true_alignment(60, 40, change=0.55, indel=0.05)
    test = colinea.align(truth, "fast")
    exact = colinea.score(test, truth).as_dict()
    monkeypatch.setattr("colinea.evaluation.shifts.MOST_PARTNERS", 30)
    monkeypatch.setattr("colinea.evaluation.shifts._CELLS_AT_ONCE", 900)
    assert colinea.score(test, truth).as_dict() == pytest.approx(exact, rel=0.15)


def test_the_reference_itself_is_perfect():
    truth = true_alignment(230, 30, indel=0.01)
    scores = colinea.score(truth, truth)
    assert (scores.shift, scores.ac_a, scores.ac_w, scores.modeler) == pytest.approx([1] * 4)
    assert scores.pse == 0
    assert not scores.misaligned().any()


def test_a_measure_with_nothing_to_assess_is_none():
    rows = ["AC-", "A-D", "-CD", "---"]
    scores = colinea.score(rows, rows)
    assert (scores.developer, scores.ac_a, scores.pse) == (None, 1, 0)


def test_only_the_residue_that_left_its_column_is_misaligned():
    scores = colinea.score(["ACD-", "ACD-", "AC-D"], ["ACD"] * 3)
    assert scores.misaligned().nonzero()[0].tolist() == [8]
    assert colinea.score(["AC-", "A-C"], ["AC"] * 2).misaligned().tolist() == [0, 1, 0, 1]


def test_both_identities():
    identity = mean_identity(colinea.read_alignment(["ACDEF-", "acd---", "-CWEF-"]))
    assert identity.over_columns == pytest.approx(mean([3 / 5, 3 / 5, 1 / 5]))
    assert identity.over_shorter == pytest.approx(mean([3 / 3, 3 / 4, 1 / 3]))
