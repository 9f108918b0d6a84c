import gzip

import pytest

import colinea
from simulate import family, fasta


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "in").mkdir()
    for k in range(12):
        (tmp_path / "in" / f"og.{k}.faa").write_text(fasta(family(3, 40, k)))
    (tmp_path / "in" / "large.fasta.gz").write_bytes(gzip.compress(fasta(family(20, 200)).encode()))
    (tmp_path / "in" / ".DS_Store").write_bytes(b"\0")
    return tmp_path / "in"


@pytest.mark.parametrize("threads", [1, 2])
def test_each_family_is_aligned_as_it_would_be_alone(colinea_main, folder, tmp_path, threads):
    assert colinea_main("batch", folder, "-o", tmp_path / "out", "-t", threads) == (0, b"", "")
    sources = {f"og.{k}.fa": f"og.{k}.faa" for k in range(12)} | {"large.fa": "large.fasta.gz"}
    assert {path.name for path in (tmp_path / "out").glob("*.fa")} == set(sources)
    for target, source in sources.items():
        assert colinea.read_alignment(tmp_path / "out" / target) == colinea.align(folder / source)


def test_a_failed_family_does_not_stop_the_others(colinea_main, folder, tmp_path):
    (folder / "og.3.faa").write_text(">a\nMK%V\n")
    status, _, messages = colinea_main("batch", folder, "-o", tmp_path / "out", "-t", 2)
    assert (status, len(list((tmp_path / "out").glob("*.fa")))) == (1, 12)
    assert "og.3.faa: record 1" in messages
    assert "1 of 13 families failed" in messages


def test_two_inputs_with_one_name_are_refused_first(colinea_main, folder, tmp_path):
    (folder / "large.fa").write_text(">a\nMKV\n")
    status, _, messages = colinea_main("batch", folder, "-o", tmp_path / "out")
    assert (status, (tmp_path / "out").exists()) == (1, False)
    assert "would both be written" in messages


def test_an_output_never_replaces_an_input(colinea_main, folder):
    (folder / "own.fa").write_text(">a\nM-KV\n")
    status, _, messages = colinea_main("batch", folder, "-o", folder)
    assert (status, (folder / "own.fa").read_text()) == (1, ">a\nM-KV\n")
    assert "would replace an input" in messages
