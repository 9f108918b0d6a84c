"""The programs that read a trimmed supermatrix take it."""

import re
import shutil
import subprocess

import pytest

from editing.genes import coding_family
from simulate import family, fasta

IQTREE = shutil.which("iqtree2")
needs_iqtree = pytest.mark.skipif(not IQTREE, reason="needs IQ-TREE")


@pytest.fixture
def supermatrix(colinea_main, tmp_path, monkeypatch):
    """Aligns, trims and joins families into all.phy. The last lacks a taxon."""

    def make(families, trimming, joining):
        monkeypatch.chdir(tmp_path)
        (tmp_path / "in").mkdir()
        families[-1].pop()
        for name, sequences in zip(["og 1;", "2", "nad4-L"], families, strict=True):
            (tmp_path / "in" / f"{name}.fa").write_text(fasta(sequences))
        assert colinea_main("batch", "in", "-o", "genes", "-t", 1, *trimming)[0] == 0
        assert colinea_main("concat", "genes", "-o", "all.phy", *joining)[0] == 0

    return make


def flawed_genes():
    """With final stops, a stop inside, a frameshift and a ragged end."""
    families = [[gene + "TAA" for gene in coding_family(5, 70, seed)] for seed in range(3)]
    families[0][1] = families[0][1][:90] + "TGA" + families[0][1][93:]
    families[1][2] = families[1][2][:100] + families[1][2][101:]
    families[2][0] = families[2][0][:-4]
    return families


def iqtree(tmp_path, *options):
    """Its report, or None if it refuses the input."""
    command = [IQTREE, "-s", "all.phy", "-fast", "-nt", "1", "-seed", "1", "-quiet", *options]
    if subprocess.run(command, capture_output=True).returncode:
        return None
    (report,) = tmp_path.glob("*.iqtree")
    assert len(re.findall(r"seq\d", report.with_suffix(".treefile").read_text())) == 5
    return report.read_text()


@needs_iqtree
@pytest.mark.parametrize("parts", ["parts.txt", "parts.nex"])
def test_iqtree_takes_protein_partitions(supermatrix, tmp_path, parts):
    families = [family(5, 70, seed) for seed in range(3)]
    supermatrix(families, ["--max-gaps", 0.5], ["--partitions", parts])
    assert "5 taxa with 3 partitions" in iqtree(tmp_path, "-p", parts, "-m", "LG")


@needs_iqtree
@pytest.mark.parametrize("parts", ["parts.txt", "parts.nex"])
def test_iqtree_takes_codon_positions(supermatrix, tmp_path, parts):
    supermatrix(flawed_genes(), ["--mask-stops"], ["--codon", "--partitions", parts])
    assert "5 taxa with 9 partitions" in iqtree(tmp_path, "-p", parts, "-m", "HKY")


@needs_iqtree
@pytest.mark.parametrize("option", ["--mask-stops", "--codon"])
def test_iqtree_fits_a_codon_model_once_stops_are_masked(supermatrix, tmp_path, option):
    supermatrix(flawed_genes(), [option, "--max-gaps", 0.5], ["--partitions", "parts.nex"])
    report = iqtree(tmp_path, "-p", "parts.nex", "-st", "CODON", "-m", "GY+F1X4")
    assert ("GY" in (report or "")) == (option == "--mask-stops")


@pytest.mark.skipif(not shutil.which("codeml"), reason="needs PAML")
def test_codeml_takes_masked_codons(supermatrix, tmp_path):
    supermatrix(flawed_genes(), ["--mask-stops"], [])
    settings = (
        "seqfile=all.phy outfile=result seqtype=1 runmode=-2 model=0 NSsites=0 kappa=2 omega=0.4"
    )
    (tmp_path / "codeml.ctl").write_text(settings.replace(" ", "\n").replace("=", " = ") + "\n")
    subprocess.run("codeml", stdin=subprocess.DEVNULL, capture_output=True, check=True)
    assert (tmp_path / "result").read_text().count("dN/dS=") == 10
