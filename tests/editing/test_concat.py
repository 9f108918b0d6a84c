import random

import pytest

import colinea
from simulate import BASES, true_alignment

GENES = {"cox": {"ape 1": "ATGAAA", "cat 2": "ATG---"}, "nad": {"dog 3": "ccc", "ape 4": "CCG"}}


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "genes").mkdir()
    colinea.write_alignment(GENES["cox"], folder / "cox.fa.gz")
    colinea.write_alignment(GENES["nad"], folder / "nad.sto")
    return folder


def test_taxa_match_by_first_word_and_a_missing_one_is_filled(folder):
    expected = [("ape", "ATGAAACCG"), ("cat", "ATG------"), ("dog", "------ccc")]
    for genes in GENES, GENES.values(), folder, sorted(folder.iterdir()):
        assert list(colinea.concat(genes)) == expected


def test_each_partition_holds_its_gene():
    generator, genes = random.Random(0), {}
    for k in range(30):
        taxa = [f"t{each}" for each in generator.sample(range(9), 5)]
        genes[f"g{k}"] = dict(zip(taxa, true_alignment(5, 20, k, indel=0.2), strict=True))
    joined = colinea.concat(genes)
    assert [each.name for each in joined.details["partitions"]] == list(genes)
    for name, _, first, last, _ in joined.details["partitions"]:
        gaps = dict.fromkeys(joined.names, "-" * (last - first + 1))
        assert dict(list(joined[:, first - 1 : last])) == gaps | genes[name]


@pytest.mark.parametrize("pattern", [r"_(\w+) ", "[A-Z]{3,}"])
def test_a_pattern_finds_the_taxon(pattern):
    genes = [{"p1_HUMAN x": "MEF", "p2_MOUSE y": "MEL"}, {"q9_MOUSE z": "PQ"}]
    assert list(colinea.concat(genes, taxon=pattern)) == [("HUMAN", "MEF--"), ("MOUSE", "MELPQ")]
    with pytest.warns(colinea.ColineaWarning, match="no taxon is in two genes"):
        colinea.concat(genes)


def test_the_partition_file_follows_its_suffix(tmp_path):
    colinea.concat(GENES, partitions=tmp_path / "parts.txt")
    assert (tmp_path / "parts.txt").read_text() == "DNA, cox = 1-6\nDNA, nad = 7-9\n"
    colinea.concat({"cox": GENES["cox"]}, partitions=tmp_path / "parts.nex", codon=True)
    charsets = "".join(f"  charset cox_pos{k} = {k}-6\\3;\n" for k in (1, 2, 3))
    assert (tmp_path / "parts.nex").read_text() == f"#nexus\nbegin sets;\n{charsets}end;\n"


def test_no_name_becomes_syntax(tmp_path):
    genes = {name: {"ape": "MEF"} for name in ("a = 1;\nb", "a = 2;\nb", "a_=_2;_b", "12")}
    with pytest.warns(colinea.ColineaWarning, match="is named a___1__b, and so on"):
        colinea.concat(genes, partitions=tmp_path / "parts")
    assert (tmp_path / "parts").read_text().splitlines() == [
        "LG, a___1__b = 1-3",
        "LG, a___2__b = 4-6",
        "LG, a___2__b_2 = 7-9",
        "LG, gene12 = 10-12",
    ]


def test_genes_of_two_types_keep_them(tmp_path):
    genes = {"rna": true_alignment(2, 40, letters=BASES, indel=0), "protein": ["MEF", "MEL"]}
    with pytest.warns(colinea.ColineaWarning, match="protein is protein and rna is DNA"):
        colinea.concat(genes, partitions=tmp_path / "parts")
    assert (tmp_path / "parts").read_text() == "DNA, rna = 1-40\nLG, protein = 41-43\n"


def test_only_the_alignments_of_a_folder_are_taken(folder):
    for name in "summary.tsv", "cox.nwk", "old.fa.stale", ".hidden.fa":
        (folder / name).write_text("no alignment")
    assert colinea.concat(folder).width == 9
    (folder / "atp.mafft").write_text(">ape\nAAA\n")
    with pytest.warns(colinea.ColineaWarning, match="atp.mafft: left out"):
        assert colinea.concat(folder).width == 9
    with pytest.raises(colinea.InputError, match=r"nad.sto: is given twice"):
        colinea.concat([folder, folder / "nad.sto"])


@pytest.mark.parametrize(
    ("genes", "options", "message"),
    [
        ({"g": {"ape 1": "A", "ape 2": "C"}}, {}, "g: record 2 .*'ape' again, after record 1"),
        (GENES, {"taxon": "(ape)|cat"}, "cox: record 2 .*finds no taxon"),
        (GENES, {"taxon": "("}, "is no regular expression"),
        ({"g": {"a": "ACGT"}}, {"codon": True}, "g: its 4 columns are not whole codons"),
        ({"g": {"a": "MEF"}}, {"codon": True}, "g: looks like protein"),
        ({"g": {"a": ""}}, {}, "g: has no"),
        ([], {}, "no alignments"),
    ],
)
def test_what_cannot_be_joined_is_refused(genes, options, message, tmp_path):
    with pytest.raises(colinea.ColineaError, match=message):
        colinea.concat(genes, partitions=tmp_path / "parts", **options)
    assert not list(tmp_path.iterdir())
