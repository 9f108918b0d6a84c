"""MAFFT's symbols, and its ways to align around given alignments."""

import io
from pathlib import Path

import numpy as np
import pytest

import colinea
from simulate import BASES, family, fasta, true_alignment

TRUTH = true_alignment(7, 80, change=0.2)
NAMES = [f"seq{k}" for k in range(1, 8)]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(text):
    return colinea.read_alignment(io.StringIO(text))


def squeezed(rows):
    """The rows without the columns that none of them fills."""
    letters = np.array([list(row) for row in rows])
    return ["".join(row) for row in letters[:, (letters != "-").any(axis=0)]]


def shifted(rows):
    """An alignment that no aligner would make, so that keeping it shows."""
    return [rows[0] + "---", *("---" + row for row in rows[1:])]


def bare(row):
    return row.replace("-", "")


def test_merge_keeps_each_group_and_the_input_order(call):
    first, second = shifted(TRUTH[:2]), squeezed(TRUTH[2:5])
    rows = [bare(TRUTH[5]), first[0], *second, first[1], bare(TRUTH[6])]
    Path("IN").write_text(fasta(rows))
    Path("TABLE").write_text("2 6 # a comment\n\n3 4 5\n7\n")
    found = read(call("mafft --merge TABLE --treeout IN")[0])
    assert (found.names, list(map(bare, found.rows))) == (NAMES, list(map(bare, rows)))
    assert squeezed(found[[1, 5]].rows) == squeezed(first)
    assert squeezed(found.rows[2:5]) == second
    assert colinea.score(found[[2, 3, 4, 0, 6]].rows, TRUTH[2:]).sp > 0.8


def test_merge_refuses_a_group_that_is_no_alignment(call):
    Path("IN").write_text(fasta(["MKVLA", "MKV"]))
    Path("TABLE").write_text("1 2\n")
    assert "is this an alignment?" in call("mafft --merge TABLE IN", 1)[1]


@pytest.mark.parametrize(("path", "count"), [("IN", 3), ("/dev/null", 0)])
def test_seeds_come_first_with_their_columns_and_a_prefix(call, path, count):
    Path("A").write_text(fasta(shifted(TRUTH[:2])))
    Path("B").write_text(fasta(TRUTH[2:4]))
    Path("IN").write_text(fasta(list(map(bare, TRUTH[4:]))))
    found = read(call(f"mafft --seed A --seed B {path}")[0])
    assert found.names == 2 * ["_seed_seq1", "_seed_seq2"] + NAMES[:count]
    assert squeezed(found.rows[:2]) == squeezed(shifted(TRUTH[:2]))
    assert squeezed(found.rows[2:4]) == squeezed(TRUTH[2:4])


def test_adding_drops_empty_columns_unless_the_length_is_kept(call):
    Path("ALN").write_text(fasta(["MKV--LAAGW", "MKV--LSAGW"]))
    Path("NEW").write_text(fasta(["MKVLAAGW"]))
    assert read(call("mafft --add NEW ALN")[0]).width == 8
    assert read(call("mafft --keeplength --add NEW ALN")[0]).width == 10


@pytest.mark.parametrize("flags", ["", "--keeplength", "--mapout --anysymbol"])
def test_maxambiguous_leaves_out_added_sequences(call, flags):
    genes = family(3, 100, change=0.05, letters=BASES)
    Path("ALN").write_text(fasta(genes[:1]))
    Path("NEW").write_text(f">poor\n{'N' * 30}{genes[1][30:]}\n>good\nN{genes[2]}\n")
    output, messages = call(f"mafft {flags} --maxambiguous 0.05 --addfragments NEW ALN")
    assert (read(output).names, "removed 1 " in messages) == (["seq1", "good"], True)
    assert read(call(f"mafft {flags} --maxambiguous 0 --add NEW ALN")[0]).names == ["seq1"]


def test_symbols_are_kept_only_when_asked(call):
    Path("IN").write_text(fasta(["MKV*LAAGIVGW*", "MKVLAAGIVGW"]))
    assert read(call("mafft IN")[0]).rows == 2 * ["MKVLAAGIVGW"]
    odd = "MKV*LA@A#GI1V.gW"
    Path("IN").write_text(fasta([odd, "MKVLAAGIVGW"]))
    assert bare(call("mafft --anysymbol IN")[0].split()[1]) == odd
    Path("IN").write_text(fasta(["MKV=LA", "MKVLA"]))
    assert "record 1 ('seq1'): '='" in call("mafft --anysymbol IN", 1)[1]


def test_anysymbol_reads_other_formats_too(call):
    colinea.write_alignment(TRUTH, "IN", format="clustal")
    assert read(call("mafft --anysymbol IN")[0]) == colinea.align(TRUTH)


def test_progress_goes_to_its_file(call):
    Path("IN").write_text(fasta(TRUTH))
    assert call("mafft --progress LOG IN")[1] == ""
    assert "MAFFT v7" in Path("LOG").read_text()
