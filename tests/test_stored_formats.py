"""What release 0.1.0 stored still opens whole. That release wrote the files of tests/version_1.

Its batch journal is in cli/test_batch.py, and its shim script in cli/shims.
"""

import shutil
from pathlib import Path

import numpy as np
import pytest

import colinea
from colinea.models.context import ContextModel

STORED = Path(__file__).parent / "version_1"
EXAMPLE = Path(__file__).parents[1] / "examples" / "family.fa"


def test_a_pair_model_aligns_and_keeps_every_weight(tmp_path):
    alignment = colinea.align(["MKVLATWYEFHCGD", "MKVLTWYEFCGD"], model=str(STORED / "model.npy"))
    assert alignment.rows[1] == "MKVL-TWYEF-CGD"
    ContextModel.read(STORED / "model.npy").save(tmp_path / "new.npy")
    old, new = np.load(STORED / "model.npy"), np.load(tmp_path / "new.npy")
    assert (old["format"], new["format"]) == (1, 2)
    for name in set(old.dtype.names) - {"format"}:
        np.testing.assert_array_equal(old[name], new[name])


def test_an_advisor_gives_the_same_advice():
    advice = colinea.advise(EXAMPLE, model=STORED / "advisor.json")
    found = {each.method: each.accuracy for each in advice.predictions}
    assert found == pytest.approx({"fast": 0.929, "palign": 0.880}, abs=0.005)


def test_a_results_file_exports_every_run(colinea_main, tmp_path):
    results = shutil.copy(STORED / "results.sqlite", tmp_path)
    assert colinea_main("benchmark", "-o", results, "--export", tmp_path / "runs.tsv")[0] == 0
    assert (tmp_path / "runs.tsv").read_text() == (STORED / "runs.tsv").read_text()


def test_the_confidence_table_has_the_same_layout(tmp_path):
    """Other programs read it, and Colinea does not."""

    def layout(path):
        lines = [line.split("\t") for line in path.read_text().split("\n")]
        return [[len(cell) if "." in cell else cell for cell in line] for line in lines]

    alignment = colinea.align({"first": "MKVLAT", "second": "MKLAT"})
    colinea.write_confidence(alignment, tmp_path / "new.tsv")
    assert layout(tmp_path / "new.tsv") == layout(STORED / "confidence.tsv")
