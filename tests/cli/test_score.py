import json

import pytest

import colinea
from proteins import backbone, macsim, moved, pdb
from simulate import random_sequence, true_alignment

REFERENCE = {"a": "MKVLATwy", "b": "MKVLATwy", "c": "MK-LATwy"}


@pytest.fixture
def scored(tmp_path, colinea_main):
    (test := tmp_path / "test.fa").write_text(">a\nMKVLATWY\n>b\nMKVLATWY\n>c\nMKL-ATWY\n")

    def scored(*options):
        status, output, messages = colinea_main("score", test, "--json", *options)
        assert status == 0, messages
        return json.loads(output)

    return scored


@pytest.mark.parametrize("name", ["ref.fa", "ref.msf", "ref.sto", "ref.xml"])
def test_each_format_of_reference(scored, tmp_path, name):
    path = tmp_path / name
    if name == "ref.xml":
        path.write_text(macsim(REFERENCE, "1 1 1 1 1 1 0 -1"))
    else:
        colinea.write_alignment(colinea.read_alignment(REFERENCE), path)
    scores = scored("--ref", path)
    assert (scores["sp"], scores["tc"], scores["ac_w"]) == (14 / 16, 5 / 6, 6 / 8)


def test_structures_set_the_regions_of_a_reference(scored, tmp_path):
    colinea.write_alignment(colinea.read_alignment(REFERENCE), tmp_path / "ref.fa")
    (tmp_path / "a.pdb").write_text(pdb("MKVLATWY", backbone(8)))
    (tmp_path / "b.pdb").write_text(pdb("MKVLATWY", moved(backbone(8))))
    scores = scored("--ref", tmp_path / "ref.fa", "--structures", tmp_path)
    assert (scores["regions"], scores["acc_scr"]) == ([[1, 8]], 20 / 22)
    assert scores["sc"] == pytest.approx(9.8)


def test_without_a_reference(scored):
    assert scored()["identity"] == pytest.approx((1 + 6 / 8 + 6 / 8) / 3)


def test_the_sum_of_pairs_of_two_rows_is_their_score():
    rows = colinea.pairwise(*(random_sequence(40) + end for end in ("WWCWW", "WWWW"))).rows
    expected = colinea.pairwise(*rows, matrix="GONNET250", gap_open=10, gap_extend=0.1).score
    assert colinea.score_alone(rows).weighted_sum_of_pairs == pytest.approx(expected)


def test_the_true_alignment_beats_a_shifted_one():
    truth = true_alignment(6, 80)
    shifted = [row + "---" if k % 2 else "---" + row for k, row in enumerate(truth)]
    good, bad = colinea.score_alone(truth), colinea.score_alone(shifted)
    assert good.expected_accuracy > 0.85 > 0.55 > bad.expected_accuracy
    assert good.weighted_sum_of_pairs > bad.weighted_sum_of_pairs


def test_a_large_alignment_is_judged_by_a_sample(monkeypatch):
    rows = true_alignment(90, 60, indel=0.01)
    exact = vars(colinea.score_alone(rows))
    monkeypatch.setattr("colinea.evaluation.intrinsic._MOST_RESIDUES", 2000)
    estimate = vars(colinea.score_alone([*rows, "-" * len(rows[0])]))
    assert estimate == pytest.approx(exact, rel=0.1)
    assert estimate != exact


def test_trees(tmp_path, colinea_main):
    (first := tmp_path / "1.nwk").write_text("((a,b),c,(d,e));\n")
    (second := tmp_path / "2.nwk").write_text("(((a:1,c:1)0.9:1,b:1),(d,e));\n")
    _, output, _ = colinea_main("score", first, "--ref", second, "--trees")
    assert output == b"Robinson-Foulds distance\t2\nNormalised\t0.5000\n"


def test_each_row_is_listed(tmp_path, colinea_main):
    rows = {"=a\tb": "MKVLATWY--", "b": "MKVLATFY--", "c": "MKVX------", "d": "--------EE"}
    colinea.write_alignment(rows, path := tmp_path / "test.fa")
    lines = colinea_main("score", path, "--rows")[1].decode().splitlines()
    assert lines[0] == "name\tresidues\tidentity\tcoverage\tconfidence\toutlier"
    assert lines[1].startswith(f'"\'=a\tb"\t8\t{10 / 11:.4f}\t1.0000\t')
    assert lines[3].startswith("c\t4\t1.0000\t0.3750\t")
    assert lines[4] == "d\t2\t-\t0.0000\t-\tno"
    listed = json.loads(colinea_main("score", path, "--rows", "--json")[1])["rows"]
    assert listed == [row._asdict() for row in colinea.score_rows(rows)]
    assert colinea_main("score", path, "--rows", "--ref", path)[0] == 2


def test_a_foreign_row_is_marked():
    rows = true_alignment(6, 150)
    *members, foreign = colinea.score_rows([*rows, random_sequence(len(rows[0]), "foreign")])
    assert all(row.confidence > 0.7 and row.identity > 0.4 and not row.outlier for row in members)
    assert (foreign.outlier, foreign.confidence < 0.4, foreign.identity < 0.15) == (True,) * 3
