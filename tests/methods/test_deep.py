"""The first use downloads the language model, of 130 MB."""

import subprocess
import sys
from importlib.util import find_spec

import numpy as np
import pytest

import colinea
from colinea.data.alphabets import PROTEIN
from colinea.data.family import Family
from colinea.methods.deep import Deep
from colinea.training.recipes import RECIPES
from simulate import BASES, family, fasta, true_alignment

needs_extra = pytest.mark.skipif(not find_spec("safetensors"), reason="needs the deep extra")


@needs_extra
def test_deep_keeps_the_contract(capfd):
    truth = true_alignment(4, 60, change=0.25)
    sequences = [row.replace("-", "") for row in truth] + ["mkUOJBZX*?", "M"]
    found = colinea.align(sequences, "deep", threads=1, easy=0)
    assert [row.replace("-", "") for row in found.rows] == sequences
    assert all(set(column) != {"-"} for column in zip(*found.rows, strict=True))
    assert colinea.score(found, truth).sp > 0.8
    capfd.readouterr()
    assert colinea.align(sequences[::-1], "deep", threads=2, easy=0).rows == found.rows[::-1]
    assert capfd.readouterr() == ("", "")


@needs_extra
def test_deep_keeps_autos_alignment_within_a_cluster():
    close, other = family(4, 80, change=0.15, indel=0.03), family(3, 70, seed=5, change=0.1)
    assert colinea.align(close, "deep") == colinea.align(close)
    inner = colinea.align(close + other, "deep", refinements=2).details["plan"]["within_clusters"]
    assert inner["between_clusters"]["refinements"] == 2
    within = [
        colinea.align(close + other, method).layout.take(np.arange(4)).without_empty_columns()
        for method in ("deep", "auto")
    ]
    assert within[0].columns.tolist() == within[1].columns.tolist()


@needs_extra
@pytest.mark.parametrize("length", [1, 200, 1022, 1023, 5000])
def test_deep_embeds_each_residue_once_within_the_window(length):
    from colinea.models.language import _pieces

    pieces = list(_pieces(Family.of_text(PROTEIN, ["A" * 7, "A" * length])))
    kept = np.concatenate([np.arange(piece.kept.start, piece.kept.stop) for piece in pieces])
    assert kept.tolist() == list(range(7 + length))
    assert all(p.start <= p.kept.start < p.kept.stop <= p.end <= p.start + 1022 for p in pieces)


@needs_extra
def test_deep_says_what_to_do_about_a_folder_without_a_model(tmp_path):
    with pytest.raises(colinea.InputError, match="language_model=FOLDER"):
        colinea.align(family(3, change=0.6), "deep", language_model=str(tmp_path))


def test_each_shipped_head_is_that_of_its_recipe():
    for name, method in ("deep", Deep()), ("deep_large", Deep(large=True)):
        head = method.source().head
        assert head.language_model == RECIPES[name].language_model
        assert tuple(head.arrays["embedded_layers"]) == RECIPES[name].embedded_layers
        assert head.arrays["projection"].shape[1] == RECIPES[name].channels


def test_deep_refuses_nucleotides():
    with pytest.raises(colinea.InputError, match="--codon"):
        colinea.align(family(3, letters=BASES), "deep")


def test_deep_names_its_extra():
    script = "import sys; sys.modules['torch'] = None; from colinea.cli import run; run()"
    command = [sys.executable, "-c", script, "align", "-", "--method", "deep"]
    result = subprocess.run(
        command, input=fasta(family(3, change=0.6)), capture_output=True, text=True
    )
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert 'pip install ".[deep]"' in result.stderr
