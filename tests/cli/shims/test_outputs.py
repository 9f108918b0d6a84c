"""Formats, distances and reports that follow the real programs."""

import csv
import io
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from Bio import AlignIO, Phylo

import colinea
from colinea.cli.shims.muscle_ensembles import permuted
from colinea.data.tree import Tree
from simulate import family, fasta

PROTEINS = family(6, 130, change=0.45, indel=0.05)
# MAFFT 7.505 and Clustal Omega 1.2.4 gave the figures that the tests expect of these.
PEPTIDES = ["MKVLAAGIVGLNLGGHHWWDEKRSTPQ", "MKVLSAGIVGLGGHHWYDEKRSTPQAA"]
PEPTIDES += ["GIVALNLGCHHWFDEKKSTPEWWHHGGLLAAMMKKRRTTSSDDEEFFGGHHIIKKLLMMNNPPQQ"]


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("IN").write_text(fasta(PROTEINS))
    Path("PEPTIDES").write_text(fasta(PEPTIDES))
    names = [f"sp|P1234{k // 2}|GENE{k}_HUMAN a protein" for k in range(5)] + ["é(a:b)"]
    pairs = zip(names, PROTEINS, strict=True)
    Path("LONG").write_text("".join(f">{name}\n{each}\n" for name, each in pairs), "utf-8")


def rows_of(path, format):
    return [str(record.seq) for record in AlignIO.read(path, format)]


@pytest.mark.parametrize(
    ("line", "format"),
    [
        ("mafft --phylipout --out OUT LONG", "phylip"),
        ("muscle3 -in LONG -phyi -out OUT", "phylip"),
        ("muscle3 -in LONG -physout OUT", "phylip-sequential"),
        ("clustalo -i LONG --outfmt phy -o OUT", "phylip"),
        ("clustalw LONG -output=phylip -outorder=input -outfile=OUT", "phylip"),
    ],
)
def test_phylip_is_strict(call, line, format):
    assert "cannot hold the whole name" in call(line)[1]
    assert rows_of("OUT", format) == colinea.align(PROTEINS).rows
    names = [record.id for record in AlignIO.read("OUT", format)]
    assert (names[0], names[-1], len(set(names))) == ("sp|P12340|", "__a_b_", 6)


@pytest.mark.skipif(not shutil.which("phylip"), reason="needs PHYLIP")
def test_protdist_takes_the_phylip(call):
    call("mafft --phylipout --out infile LONG")
    subprocess.run(["phylip", "protdist"], input=b"Y\n", check=True, capture_output=True)
    assert len(Path("outfile").read_text().split()) == 1 + 6 * 7


def test_namelength_widens_phylips_names(call):
    assert "sp|P12340|GENE1_HUMAN " in call("mafft --phylipout --namelength 30 LONG")[0]


@pytest.mark.parametrize(
    "line",
    [
        "clustalo -i IN --outfmt clu --resno -o OUT",
        "clustalw IN -seqnos=on -outorder=input -outfile=OUT",
    ],
)
def test_residue_numbers(call, line):
    call(line)
    assert rows_of("OUT", "clustal") == colinea.align(PROTEINS).rows
    numbers = re.findall(r" (\d+)$", Path("OUT").read_text(), re.MULTILINE)
    assert list(map(int, numbers[-6:])) == list(map(len, PROTEINS))


@pytest.mark.parametrize(("flag", "case"), [("", str.lower), ("-case=upper", str.upper)])
def test_gde(call, flag, case):
    call(f"clustalw IN -output=gde -outorder=input {flag}")
    found = colinea.read_alignment(io.StringIO(Path("IN.gde").read_text().replace("%", ">")))
    assert found.rows == list(map(case, colinea.align(PROTEINS).rows))


def test_muscle_writes_several_formats_at_once(call):
    assert call("muscle3 -in IN -fastaout A -clwout B -phyiout C")[0] == ""
    call("muscle3 -in IN -clwout D -out E")
    formats = {"A": "fasta", "B": "clustal", "C": "phylip", "D": "clustal", "E": "fasta"}
    assert all(rows_of(*each) == colinea.align(PROTEINS).rows for each in formats.items())


def test_a_stratified_ensemble(call):
    call("muscle -align IN -stratified -output OUT")
    _, *parts = re.split(r"^<(.*)\n", Path("OUT").read_text(), flags=re.MULTILINE)
    labels, texts = parts[::2], parts[1::2]
    assert (len(labels), labels[:5]) == (16, ["none.0", "abc.0", "acb.0", "bca.0", "none.1"])
    members = [colinea.read_alignment(io.StringIO(text)) for text in texts]
    assert members[0] == colinea.align(PROTEINS)
    assert len(set(texts)) > 4
    assert all(member.records.residues == members[0].records.residues for member in members)
    assert call("muscle -align IN -perm acb -perturb 1")[0] == texts[labels.index("acb.1")]


def test_an_ensemble_in_one_file_each(call):
    call("muscle -align IN -diversified -replicates 3 -output out.@.afa")
    names = {path.name for path in Path().glob("out.*") if len(rows_of(path, "fasta")) == 6}
    assert names == {"out.none.0.afa", "out.abc.1.afa", "out.acb.2.afa"}


def test_each_permutation_puts_another_third_outside():
    tree = Tree([(0, 1), (2, 3), (4, 5), (6, 7), (9, 8)], [1.0] * 11)
    outside = []
    for order in ("abc", "acb", "bca"):
        changed = permuted(tree, order)
        outside.append(sorted(changed.leaves(changed.children(changed.root)[1])))
    assert outside == [[4, 5], [2, 3], [0, 1]]


def test_clustalo_gives_ktuple_identities(call):
    call("clustalo -i PEPTIDES --full --percent-id --distmat-out OUT")
    table = np.loadtxt("OUT", skiprows=1, usecols=(1, 2, 3))
    assert table[0] == pytest.approx([100, 74.074074, 59.259259])


def test_mafft_gives_its_own_distances(call):
    call("mafft --retree 0 --distout PEPTIDES")
    expected = ["   1. =seq1", "   2. =seq2", "   3. =seq3", " 0.493 1.044", " 1.305"]
    assert Path("PEPTIDES.hat2").read_text().splitlines()[3:] == expected


def test_famsa_exports_distances_and_identities(call):
    Path("IN").write_text(">a,1\nMKVLAW\n>=b\nMKLW\n>empty\n")

    def table(flags):
        call(f"famsa -dist_export {flags} IN OUT")
        return list(csv.reader(Path("OUT").read_text().splitlines()))

    assert table("")[:2] == [["a,1"], ["'=b", "0.500000"]]
    header, first, *_ = table("-pid -square_matrix")
    assert header == ["", "a,1", "'=b", "empty"]
    assert first == ["a,1", "1.000000", "1.000000", "0.000000"]


def test_clustalw_prints_identity_over_the_shorter_length(call):
    Path("IN").write_text(fasta(["MKVLAAGIVGWHD", "MKVLSAGIVG", "MKVLAAGIVGWHD"]))
    scores = re.findall(r"Sequences \((.*)\) Aligned\. Score: +(\d+)", call("clustalw IN")[0])
    assert scores == [("1:2", "90"), ("1:3", "100"), ("2:3", "90")]
    assert "Score" not in call("clustalw IN -quiet")[0]


def test_clustalw_makes_a_tree_of_an_alignment_as_it_is(call):
    Path("old.aln").write_text(text := fasta(["MKVLAAGI", "MKVLSSSS", "MKVLAAG-", "WKVLSSS-"]))
    call("clustalw -INFILE=old.aln -TREE -PIM -OUTPUTTREE=dist")
    assert Path("old.aln").read_text() == text
    assert Path("old.pim").read_text().splitlines()[6].split()[2:] == ["100", "50", "100", "43"]
    assert Path("old.dst").read_text().split()[2:6] == ["0.000", "0.500", "0.000", "0.571"]
    tree = Phylo.read("old.ph", "newick")
    assert tree.distance("seq1", "seq3") < 0.1 < tree.distance("seq1", "seq2")
    call("clustalw -INFILE=old.aln -TREE -TOSSGAPS -OUTPUTTREE=dist -CLUSTERING=UPGMA")
    assert Path("old.dst").read_text().split()[3] == "0.429"


def test_clustalw_aligns_and_then_makes_a_tree(call):
    call("clustalw IN -align -tree -pim")
    assert {path.suffix for path in Path().glob("IN.*")} == {".aln", ".dnd", ".ph", ".pim"}
