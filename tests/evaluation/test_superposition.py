import gzip
import math

import gemmi
import numpy as np
import pytest
from Bio.SVDSuperimposer import SVDSuperimposer

from colinea import InputError
from colinea.evaluation.superposition import score_structures
from proteins import backbone, moved, pdb
from simulate import random_sequence

SEQUENCE, BACKBONE = random_sequence(30), backbone(30)
SAME = {"a": SEQUENCE, "b": SEQUENCE}


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "a.pdb").write_text(pdb(SEQUENCE, BACKBONE))
    return tmp_path


def test_a_moved_copy_is_perfect(folder):
    (folder / "b.pdb.gz").write_bytes(
        gzip.compress(pdb(SEQUENCE, moved(BACKBONE)).replace("  CA", "\xa0 CA").encode())
    )
    scores = score_structures(SAME | {"c": SEQUENCE}, folder)
    assert (scores.rmsd, scores.pfit, scores.sc) == pytest.approx((0, 1, 9.8), abs=1e-6)
    assert (scores.regions, scores.without_structure) == ([(1, 30)], ["c"])


def test_a_mirror_image_is_not_a_copy(folder):
    (folder / "b.pdb").write_text(pdb(SEQUENCE, BACKBONE * [1, 1, -1]))
    assert score_structures(SAME, folder).rmsd > 2


def test_a_gapped_pair_agrees_with_the_formulas(folder):
    other = moved(BACKBONE + 0.2 * backbone(30, seed=1)).round(3)
    (folder / "b.pdb").write_text(pdb(SEQUENCE, other))
    rows = {"a": SEQUENCE[:20] + "-" + SEQUENCE[20:] + "-", "b": "--" + SEQUENCE}
    path = [(i, i - 2) for i in range(2, 20)] + [(i, i - 1) for i in range(20, 30)]
    fit = SVDSuperimposer()
    fit.set(BACKBONE[[i for i, _ in path]], other[[j for _, j in path]])
    fit.run()
    rotation, shift = fit.get_rotran()
    turned = other @ rotation + shift
    total = 0
    for i, j in path:
        apart = BACKBONE[i] - turned[j]
        steps = [k for k in (-1, 1) if 0 <= i + k < 30 and 0 <= j + k < 30]
        changes = sum(np.sum((BACKBONE[i + k] - turned[j + k] - apart) ** 2) for k in steps)
        total += (math.exp(-(apart @ apart + changes) / (2 * 3.8**2)) - 0.02) / 0.1
    scores = score_structures(rows, folder)
    assert scores.rmsd == pytest.approx(fit.get_rms())
    assert scores.pfit == 28 / 32
    assert scores.sc == pytest.approx(total / 29 * 28 / 30 * 29 / 30)


def test_a_displaced_loop_and_missing_residues_are_outside_the_regions(folder):
    other = BACKBONE.copy()
    other[10:12] += 4
    kept = [*range(20), *range(23, 30)]
    (folder / "b.pdb").write_text(pdb([SEQUENCE[k] for k in kept], other[kept]))
    scores = score_structures(SAME, folder)
    assert (scores.regions, scores.pfit) == ([(1, 9), (14, 20), (24, 30)], 0.9)


@pytest.mark.parametrize("name", ["1xyz_B", "1XYZB", "1xyz:B a protein", "pdb|1XYZ"])
def test_the_right_chain_of_an_mmcif_file_is_found(folder, name):
    text = pdb(random_sequence(30, 5), backbone(30, 5)) + pdb(SEQUENCE, moved(BACKBONE), "B")
    structure = gemmi.read_pdb_string(text)
    structure.setup_entities()
    structure.make_mmcif_document().write_file(str(folder / "1xyz.cif"))
    assert score_structures({"a": SEQUENCE, name: SEQUENCE}, folder).sc == pytest.approx(9.8)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("b.pdb", pdb(random_sequence(30, 9), BACKBONE), r"record 2 \('b'\): its residues differ"),
        ("b.pdb", ">b\nACD\n", "b.pdb: has no protein chain"),
        ("b.cif", "data_b\nloop_ 'x", "b.cif: cannot be read as a structure"),
        ("z.pdb", "", "1 of its rows have a structure"),
        ("a.cif", "", "are both the structure of 'a'"),
    ],
    ids=range(5),
)
def test_a_fault_is_named(folder, name, text, message):
    (folder / name).write_text(text)
    with pytest.raises(InputError, match=message):
        score_structures(SAME, folder)
