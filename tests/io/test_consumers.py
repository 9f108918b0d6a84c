"""The programs that users run next take what is written. A test is skipped without its program."""

import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import pytest

import colinea
from colinea.data.markup import Markup
from simulate import BASES, family, random_sequence, true_alignment

pytestmark = pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")

HEADERS = [
    "sp|P04637|P53_HUMAN Cellular tumor antigen p53 OS=Homo sapiens OX=9606 GN=TP53",
    "tr|A0A024R161|A0A024R161_MOUSE Protein (Fragment) OS=Mus musculus",
    "NP_000537.3 cellular tumor antigen p53, isoform a [Homo sapiens]",
    "gi|120407068|ref|NP_000546.2| it's a protein; partial",
    "Q9XYZ1_DROME/12-145",
]
RANGE = "NC_000913.3:190-255 Escherichia coli str. K-12"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(line):
    program, *arguments = line.split()
    path = shutil.which(program) or pytest.skip(f"needs {program}")
    done = subprocess.run([path, *arguments], input="", capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def stated(path, field):
    return re.search(rf"^{field} +(\S+)", Path(path).read_text(), re.MULTILINE)[1]


def extended(seed, new):
    result = colinea.add(seed, new)
    assert result.width > seed.width
    return result


@pytest.mark.parametrize("output", ["out.sto", "out.a2m"])
def test_hmmbuild_keeps_the_match_columns_of_a_seed(output):
    rows = true_alignment(4, 80, indel=0.02)
    line = "..." + "x" * 60 + "." * (len(rows[0]) - 63)
    weights = dict.fromkeys(range(4), (("WT", "0.5"),))
    markup = Markup((("ID", "seed"),), weights, {"RF": line})
    seed = replace(colinea.read_alignment(rows), annotation=markup)
    first = rows[0].replace("-", "")
    colinea.write_alignment(extended(seed, {"new": first[:40] + "W" * 9 + first[40:]}), output)
    run(f"hmmbuild --hand --amino hmm {output}")
    assert (stated("hmm", "LENG"), stated("hmm", "NSEQ")) == ("60", "5")


@pytest.mark.parametrize(("columns", "pairs"), [(slice(None), 12), (slice(4, None), 8)])
def test_cmbuild_keeps_the_base_pairs_of_a_seed(columns, pairs):
    rows = [random_sequence(40, letters="ACGU")] * 3
    structure = "::" + "<" * 12 + "_" * 12 + ">" * 12 + "::"
    markup = Markup((("ID", "seed"),), columns={"SS_cons": structure, "RF": "x" * 40})
    seed = replace(colinea.read_alignment(rows), annotation=markup)
    result = extended(seed, {"new": rows[0][:20] + "GGGGG" + rows[0][20:]})
    colinea.write_alignment(result[:, 2:][:, columns], "out.sto")
    summary = re.search(r"^ +1 seed +(.*)", run("cmbuild --hand cm out.sto"), re.MULTILINE)
    assert summary[1].split()[4] == str(pairs)


def with_stops():
    sequences = [each + "*" for each in family(5)]
    sequences[1] = sequences[1][:20] + "*UOBZJ" + sequences[1][20:]
    return colinea.align(zip(HEADERS, sequences, strict=True))


def test_hmmbuild_takes_stops():
    colinea.write_alignment(with_stops(), "out.a2m")
    run("hmmbuild --informat a2m hmm out.a2m")
    assert stated("hmm", "NSEQ") == "5"


def test_hhmake_takes_stops():
    colinea.write_alignment(alignment := with_stops(), "out.a3m")
    run("hhmake -i out.a3m -o hhm")
    assert stated("hhm", "LENG") == str(alignment.records.lengths[0])


@pytest.mark.parametrize("is_protein", [True, False])
def test_mrbayes_takes_nexus(is_protein):
    genes = zip([RANGE, "x" * 150, *HEADERS], family(7, letters=BASES), strict=True)
    colinea.write_alignment(with_stops() if is_protein else colinea.align(genes), "out.nex")
    assert "Successfully read matrix" in run("mb out.nex")


def align_with_tree(colinea_main, headers, output):
    records = zip(headers, family(len(headers), 90, letters=BASES), strict=True)
    Path("in.fa").write_text("".join(f">{name}\n{gene}\n" for name, gene in records))
    assert colinea_main("align", "in.fa", "-o", output, "--tree-out", "tree.nwk")[0] == 0


@pytest.mark.parametrize("output", ["out.fa", "out.phy", "out.nex", "out.aln"])
def test_iqtree_takes_the_tree_with_its_alignment(colinea_main, output):
    align_with_tree(colinea_main, [*HEADERS, RANGE], output)
    run(f"iqtree2 -s {output} -te tree.nwk -m JC -T 1 --prefix fit")
    assert Path("fit.treefile").read_text().count(",") == 5


@pytest.mark.parametrize(
    ("output", "headers"), [("out.fa", HEADERS), ("out.phy", [*HEADERS, RANGE])]
)
def test_fasttree_takes_the_tree_with_its_alignment(colinea_main, output, headers):
    align_with_tree(colinea_main, headers, output)
    assert run(f"FastTree -nt -intree tree.nwk {output}").count(",") == len(headers) - 1
