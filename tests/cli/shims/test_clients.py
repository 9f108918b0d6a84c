"""Real clients, with the shims first on PATH. A client that is not installed is skipped."""

import os
import shlex
import subprocess

import numpy as np
import pytest

import colinea
from simulate import BASES, family, fasta, reverse_complement

PROTEINS, GENES = family(5, 80), family(5, 300, change=0.05, indel=0.005, letters=BASES)


@pytest.fixture(autouse=True)
def ran(shims, tmp_path, monkeypatch):
    """Puts a witness before each shim, and checks that the client went through one."""
    log, folder = tmp_path / "calls", tmp_path / "bin"
    folder.mkdir()
    for shim in shims.iterdir():
        script = f'#!/bin/sh\necho {shim.name} "$@" >> {log}\nexec {shlex.quote(str(shim))} "$@"\n'
        (folder / shim.name).write_text(script)
        (folder / shim.name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(tmp_path)
    return log.read_text


def biotite_app(module, name, *arguments, sequences=PROTEINS, **options):
    kinds = pytest.importorskip("biotite.sequence")
    kind = kinds.ProteinSequence if sequences is PROTEINS else kinds.NucleotideSequence
    wrapper = getattr(pytest.importorskip(f"biotite.application.{module}"), name)
    return wrapper([kind(each) for each in sequences], *arguments, **options)


def rows_from(app):
    app.start()
    app.join()
    return app.get_alignment().get_gapped_sequences()


# Biotite leaves its temporary files and pipes to the collector.
pytestmark = pytest.mark.filterwarnings("ignore")


@pytest.mark.parametrize("sequences", [PROTEINS, GENES], ids=["protein", "dna"])
@pytest.mark.parametrize(
    ("module", "name", "program"),
    [
        ("mafft", "MafftApp", "mafft"),
        ("muscle", "MuscleApp", "muscle3"),
        ("muscle", "Muscle5App", "muscle"),
        ("clustalo", "ClustalOmegaApp", "clustalo"),
    ],
)
def test_biotite(ran, module, name, program, sequences):
    app = biotite_app(module, name, program, sequences=sequences)
    assert rows_from(app) == colinea.align(sequences).rows
    assert ran().startswith(program)
    if name != "Muscle5App":
        leaves = app.get_guide_tree().root.get_indices().tolist()
        assert [f"seq{k + 1}" for k in leaves] == colinea.align(sequences, order="tree").names


def test_biotite_with_a_matrix_and_gap_costs(ran):
    align = pytest.importorskip("biotite.sequence.align")
    matrix = align.SubstitutionMatrix.std_protein_matrix()
    app = biotite_app("mafft", "MafftApp", matrix=matrix)
    assert rows_from(app) == colinea.align(PROTEINS).rows  # it is MAFFT's default
    app = biotite_app("muscle", "MuscleApp", "muscle3", matrix=matrix)
    app.set_gap_penalty((-3, -1))
    assert (
        rows_from(app)
        == colinea.align(PROTEINS, "fast", matrix="BLOSUM62", gap_open=3, gap_extend=1).rows
    )
    assert "--aamatrix" in ran()


def test_biotite_with_distances_and_a_tree(ran):
    app = biotite_app("clustalo", "ClustalOmegaApp")
    app.full_matrix_calculation()
    distances = np.abs(np.subtract.outer(*2 * [[0, 10, 1, 12, 50]]))
    app.set_distance_matrix(distances)
    rows = rows_from(app)
    assert app.get_alignment_order().tolist() == [0, 2, 1, 3, 4]
    assert app.get_distance_matrix() == pytest.approx(distances)
    guided = biotite_app("clustalo", "ClustalOmegaApp")
    guided.set_guide_tree(app.get_guide_tree())
    assert rows_from(guided) == rows
    assert "--guidetree-in" in ran()


@pytest.fixture
def clients(request):
    """An environment of their own, since they pin libraries that Colinea's tests do not."""
    return request.config.getoption("--clients") or pytest.skip("needs --clients")


def test_augur(ran, clients, tmp_path):
    (tmp_path / "in.fa").write_text(fasta([*GENES[:4], reverse_complement(GENES[4])]))
    subprocess.run([clients / "bin/augur", "align", "-s", "in.fa", "-o", "out.fa"], check=True)
    assert sorted(colinea.read_alignment("out.fa")) == list(colinea.align(GENES))
    assert ran().startswith("mafft --reorder")


@pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")
def test_augur_with_an_existing_alignment(ran, clients, tmp_path):
    old = colinea.align(GENES[:3])
    colinea.write_alignment(old, "old.fa")
    (tmp_path / "in.fa").write_text(f">x\n{GENES[3]}\n>y\n{reverse_complement(GENES[4])}\n")
    options = "-s", "in.fa", "--existing-alignment", "old.fa", "-o", "out.fa"
    subprocess.run([clients / "bin/augur", "align", *options], check=True)
    expected = colinea.add(old, {"x": GENES[3], "y": GENES[4]}, keep_length=True)
    assert sorted(colinea.read_alignment("out.fa")) == list(expected)
    assert ran().startswith("mafft --add")


def test_alphafold(ran, clients):
    script = (
        "import sys; from alphafold.data.tools.kalign import Kalign; "
        "print(Kalign(binary_path='kalign').align(sys.argv[1:]))"
    )
    with open("out.fa", "w") as output:  # noqa: PTH123
        subprocess.run([clients / "bin/python", "-c", script, *PROTEINS], stdout=output, check=True)
    assert colinea.read_alignment("out.fa").rows == colinea.align(PROTEINS).rows
    assert ran().startswith("kalign -i")
