"""Aligning RNA by its base pairs, given or folded."""

import io
import pickle
import shutil
import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest

import colinea
from colinea import InputError, OptionError
from colinea.data.base_pairs import base_pairs
from colinea.data.tracks import PARTNERS
from colinea.io.sources import load_records
from hairpins import as_dot_bracket, hairpin_family, paired_only
from oracles.contract import assert_sound
from simulate import BASES, family, random_sequence

pytestmark = pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")
folds = pytest.mark.skipif(not find_spec("RNA"), reason="needs ViennaRNA")
ROWS, STRUCTURE = hairpin_family(8)
GIVEN = as_dot_bracket(ROWS, STRUCTURE)


@pytest.fixture
def without_vienna(monkeypatch):
    monkeypatch.setitem(sys.modules, "RNA", None)


def pairs_of(row, structure):
    """The pairs of one row, by the numbers of its bases."""
    numbers = {column: k for k, column in enumerate(c for c, x in enumerate(row) if x != "-")}
    return {(numbers.get(a), numbers.get(b)) for a, b in base_pairs(structure)}


def found_share(alignment, rows=ROWS, structure=STRUCTURE):
    true = pairs_of(rows["rna1"], structure)
    found = pairs_of(alignment["rna1"], alignment.annotation.columns["SS_cons"])
    return 2 * len(true & found) / (len(true) + len(found))


@folds
def test_pairs_align_what_letters_cannot():
    scores = {"auto": [], "rna": []}
    for seed in range(4):
        rows, structure = hairpin_family(8, seed, change=0.9)
        for method, own in scores.items():
            own.append(colinea.score(colinea.align(rows, method), paired_only(rows, structure)).sp)
    assert np.mean(scores["rna"]) > np.mean(scores["auto"]) + 0.3


@folds
@pytest.mark.parametrize("count", [1, 8, 200])
def test_the_consensus_structure_is_found_from_a_few_foldings(count, monkeypatch):
    from colinea.evidence import folding

    folded, fold = [], folding.pair_probabilities
    monkeypatch.setattr(folding, "pair_probabilities", lambda s: folded.append(s) or fold(s))
    rows, structure = hairpin_family(count, change=0.3)
    assert found_share(colinea.align(rows, "rna"), rows, structure) > 0.85
    assert len(folded) == min(count, 12)


@folds
def test_long_rna_is_folded_in_windows():
    rows, structure = hairpin_family(3, stems=30, change=0.2)
    assert found_share(colinea.align(rows, "rna"), rows, structure) > 0.8


@folds
def test_it_keeps_the_contract(runtime, monkeypatch):
    sequences = [*family(4, 90, letters=BASES), "", "A", "NNNNNN", random_sequence(70, 1, "acgu")]
    records = [(f"s{k}", text) for k, text in enumerate(sequences + sequences[:1])]
    alignment = pickle.loads(pickle.dumps(colinea.align(records, "rna", threads=1)))
    assert_sound(alignment, records)
    assert alignment.rows[0] == alignment.rows[-1]
    assert 0 <= np.nanmin(alignment.confidence) <= np.nanmax(alignment.confidence) <= 1
    monkeypatch.setenv("COLINEA_SIMD", runtime.simd)
    again = colinea.align(records[::-1], "rna", threads=3)
    assert (dict(again), again.annotation) == (dict(alignment), alignment.annotation)


def test_given_structures_need_no_extra(without_vienna):
    alignment = colinea.align(io.StringIO(GIVEN), "rna")
    assert colinea.score(alignment, paired_only(ROWS, STRUCTURE)).sp > 0.97
    assert found_share(alignment) == 1
    with pytest.raises(OptionError, match=r'^rna needs ViennaRNA.*pip install "\.\[rna\]"$'):
        colinea.align(ROWS, "rna")


def test_a_stockholm_consensus_keeps_its_pseudoknot(without_vienna, tmp_path):
    structure = "AAAA" + STRUCTURE[4:].replace("(....", "(aaaa", 1)
    lines = [f"{name} {row}" for name, row in ROWS.items()]
    path = tmp_path / "seed.sto"
    path.write_text("\n".join(["# STOCKHOLM 1.0", *lines, f"#=GC SS_cons {structure}", "//\n"]))
    alignment = colinea.align(path, "rna")
    assert found_share(alignment, ROWS, structure) == 1
    assert colinea.align(colinea.read_alignment(path), "rna") == alignment
    assert colinea.align(path) == colinea.align(ROWS)


def test_given_pairs_follow_a_flipped_record(without_vienna):
    rows, structure = hairpin_family(5, change=0.1)
    first, rest = dict([rows.popitem()]), rows
    name, sequence, line = as_dot_bracket(first, structure).split()
    mirrored = str.maketrans("ACGU()", "UGCA)(")
    flipped = f"{name}\n{sequence[::-1].translate(mirrored)}\n{line[::-1].translate(mirrored)}\n"
    texts = [
        as_dot_bracket(rest, structure) + each
        for each in (flipped, as_dot_bracket(first, structure))
    ]
    found, expected = (colinea.align(io.StringIO(t), "rna", adjust_direction=True) for t in texts)
    assert (found.flipped, found, found.annotation) == ((4,), expected, expected.annotation)


@pytest.mark.parametrize(
    "body",
    [
        "GGGAAACCCA\n(((...))).\n",
        "GGGAAACCCA\r\n(((...))). ( -1.20)\r\n\r\n",
        "GGGAA\nACCCA\n<<<__\n_>>>:\n",
        "GGG-AAACCCA\n(((....))).",
    ],
)
def test_dot_brackets_are_read_as_programs_write_them(body):
    records = load_records(io.BytesIO(f">a\nACGU\n>b\n{body}".encode()))
    assert records.residues == [b"ACGU", b"GGGAAACCCA"]
    assert records.tracks[PARTNERS].tolist() == [0, 0, 0, 0, 8, 6, 4, 0, 0, 0, -4, -6, -8, 0]


def test_a_fault_gets_one_line(colinea_main, tmp_path):
    with pytest.raises(InputError, match=r"line 3: .*as long as its sequence"):
        colinea.align(io.StringIO(">a\nGGGAAACCCA\n(((...)))\n"), "rna")
    with pytest.raises(InputError, match="not proteins"):
        colinea.align(["MKVLAT", "MKLAT"], "rna")
    (tmp_path / "in.fa").write_text(GIVEN)
    assert "only --method rna uses" in colinea_main("align", tmp_path / "in.fa")[2]


@pytest.mark.skipif(not shutil.which("cmbuild"), reason="needs Infernal")
def test_cmbuild_takes_the_output(tmp_path):
    colinea.write_alignment(colinea.align(io.StringIO(GIVEN), "rna"), tmp_path / "out.sto")
    command = ["cmbuild", tmp_path / "out.cm", tmp_path / "out.sto"]
    report = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    [line] = [each.split() for each in report.splitlines() if each.split()[:2] == ["1", "out"]]
    assert int(line[6]) == STRUCTURE.count("(")
