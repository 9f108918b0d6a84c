"""Other programs' gap costs and matrices."""

import io
from pathlib import Path

import pytest
from Bio.Align import substitution_matrices

import colinea
from colinea.cli.shims import call as call_module
from colinea.methods.accurate import Accurate
from colinea.methods.auto import Auto
from colinea.methods.fast import Fast
from simulate import BASES, family, fasta

PROTEINS = family(5, 100, change=0.4, indel=0.06)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("IN").write_text(fasta(PROTEINS))
    Path("DNA").write_text(fasta(family(5, 100, letters=BASES)))
    for name in ("BLOSUM62", "PAM30"):
        Path(f"{name}.txt").write_text(str(substitution_matrices.load(name)))


@pytest.fixture
def method_of(call, monkeypatch):
    """Runs a call, and gives the method that aligned, and the messages."""
    methods, align_records = [], call_module.align_records

    def record(records, method, *others):
        methods.append(method)
        return align_records(records, method, *others)

    def run(line, method="auto"):
        messages = call(line, method=method)[1]
        return methods[-1], messages

    monkeypatch.setattr(call_module, "align_records", record)
    return run


def read(text):
    return colinea.read_alignment(io.StringIO(text))


@pytest.mark.parametrize(
    "line",
    [
        "famsa -go 14.85 -ge 1.25 IN OUT",
        "famsa -go -14850 -ge -1250 IN OUT",
        "muscle3 -in DNA -gapopen -400",
        "muscle3 -in IN -gapopen -2.9 -gapextend 0",
        "muscle3 -in IN -gapopen -1439 -sp",
        "kalign -i DNA --type rna --gpo 217 --gpe 39.4 --tgpe 292.6",
        "kalign -i DNA --gpo 217",
        "kalign -i DNA --type dna --gpo 8 --gpe 6 --tgpe 0",
        "kalign -i IN --gpo 5.5 --gpe 2 --tgpe 1",
        "kalign -i IN --type divergent --gpo 55 --gpe 8 --tgpe 4",
        "mafft --op 1.53 --ep 0.123 --bl 62 IN",
        "mafft --ep 0 --aamatrix BLOSUM62.txt IN",
        "mafft --bl 45 DNA",
        "clustalw DNA -gapopen=15 -gapext=6.66 -dnamatrix=iub -matrix=id",
        "clustalw IN -gapopen=10 -gapext=0.2 -matrix=gonnet -dnamatrix=clustalw",
    ],
)
def test_a_programs_default_asks_for_nothing(method_of, line):
    method, messages = method_of(line)
    assert (method, "warning" in messages) == (Auto(), False)


@pytest.mark.parametrize(
    "line",
    [
        "mafft --op 3.06 IN",
        "famsa -go 29.7 IN OUT",
        "muscle3 -in DNA -gapopen -800",
        "muscle3 -in IN -gapopen -5.8",
        "kalign -i DNA --gpo 434",
        "kalign -i IN --gpo 11",
        "clustalw DNA -gapopen=30",
        "clustalw IN -gapopen=20",
    ],
)
def test_twice_the_default_means_the_same_in_every_program(method_of, line):
    method = method_of(line)[0]
    assert method == method_of("mafft --op 3.06 DNA")[0]
    assert (method.gap_open_scale > 1, method.gap_extend_scale) == (True, 1)


def test_dearer_gaps_are_fewer(call):
    lines = "mafft --op 0 IN", "mafft IN", "mafft --op 1000 IN"
    cheap, usual, dear = (read(call(line)[0]).width for line in lines)
    assert cheap > usual > dear


@pytest.mark.parametrize("line", ["mafft --op 0 --ep 1 IN", "mafft --ep 3 IN"])
def test_an_offset_makes_extending_dearer(method_of, line):
    assert method_of(line)[0].gap_extend_scale > 1


def test_costs_keep_the_method_that_the_shims_were_written_with(method_of):
    assert isinstance(method_of("mafft --op 3 IN", "accurate")[0], Accurate)
    assert method_of("mafft --op 3 IN", "fast")[0].gap_open > 16
    method, messages = method_of("mafft --op 3 IN", "F.NJ.P")
    assert (type(method), "auto runs in its place" in messages) == (Auto, True)


def test_costs_apply_when_adding(call):
    colinea.write_alignment(colinea.align(PROTEINS[:2]), "ALN")
    Path("NEW").write_text(fasta(PROTEINS[2:]))
    cheap, dear = (read(call(f"mafft --op {cost} --add NEW ALN")[0]) for cost in (0, 1000))
    assert cheap.width > dear.width


@pytest.mark.parametrize(
    "line", ["clustalw IN -matrix=id", "clustalw DNA -dnamatrix=clustalw", "mafft --bl 45 IN"]
)
def test_a_matrix_runs_fast_and_says_so(method_of, line):
    method, messages = method_of(line)
    assert (type(method), "needs the method fast" in messages) == (Fast, True)


@pytest.mark.parametrize(
    ("line", "costs"),
    [
        ("mafft --aamatrix PAM30.txt IN", {}),
        ("muscle -in IN -matrix PAM30.txt -gapopen -3 -gapextend -1", {"open": 3, "extend": 1}),
    ],
)
def test_a_matrix_file_is_honoured(call, line, costs):
    settings = {f"gap_{name}": cost for name, cost in costs.items()}
    expected = colinea.align(PROTEINS, "fast", matrix="PAM30", **settings)
    assert read(call(line)[0]) == expected != colinea.align(PROTEINS, "fast")


def test_allowshift_leaves_doubtful_residues_apart(call):
    expected = colinea.align(PROTEINS, unalign=0.2)
    assert read(call("mafft --globalpair --allowshift IN")[0]) == expected
    assert read(call("mafft --allowshift --unalignlevel 0 IN")[0]).width < expected.width


def test_kalign_warns_of_a_terminal_cost_that_is_not_its_types_default(call):
    assert "--tgpe has no counterpart" in call("kalign -i IN --tgpe 292.6")[1]
