import csv

import pytest

import colinea
from simulate import fasta, true_alignment

TRUTH = true_alignment(4, 50, change=0.5, indel=0.08)


@pytest.fixture
def source(tmp_path):
    path = tmp_path / "family.fa"
    path.write_text(fasta(TRUTH))
    return path


def ranking(folder):
    return list(csv.DictReader((folder / "ranking.tsv").read_text().splitlines(), delimiter="\t"))


def test_it_writes_each_strategy_the_best_and_a_ranking(colinea_main, source, tmp_path):
    folder = tmp_path / "new" / "out"
    assert colinea_main("explore", source, "-o", folder) == (0, b"", "")
    rows = ranking(folder)
    assert (len(rows), len(list(folder.iterdir()))) == (80, 82)
    assert (folder / "best.fa").read_bytes() == (folder / f"{rows[0]['strategy']}.fa").read_bytes()
    alone = colinea_main("align", source, "-m", "Q.SLMAX.CI")[1]
    assert (folder / "Q.SLMAX.CI.fa").read_bytes() == alone


def test_a_subset_with_settings_and_a_reference(colinea_main, source, tmp_path):
    options = "-s", "F.NJ.P", "-s", "L.*.C", "--set", "gap-open=3", "--ref", source
    assert colinea_main("explore", source, "-o", tmp_path, *options)[0] == 0
    rows = ranking(tmp_path)
    assert len(rows) == 5
    for row in rows:
        expected = colinea.score(colinea.align(source, row["strategy"], gap_open=3), source)
        assert float(row["sp"]) == pytest.approx(expected.sp, abs=1e-6)


def test_an_input_is_never_replaced(colinea_main, source, tmp_path):
    best = source.rename(tmp_path / "best.fa")
    status, _, message = colinea_main("explore", best, "-o", tmp_path)
    assert (status, best.read_text()) == (2, fasta(TRUTH))
    assert "would replace an input" in message


def test_a_wrong_reference_leaves_nothing(colinea_main, source, tmp_path):
    (other := tmp_path / "other.fa").write_text(">a\nMKV\n>b\nMKV\n")
    status, _, message = colinea_main("explore", source, "-o", tmp_path / "out", "--ref", other)
    assert (status, (tmp_path / "out").exists()) == (1, False)
    assert "other.fa" in message
