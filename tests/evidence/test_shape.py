"""Aligning by 3D structures."""

import gzip
import pickle

import gemmi
import numpy as np
import pytest

import colinea
from colinea import InputError, OptionError
from colinea.io.structures import parse_chains
from oracles.contract import assert_sound
from proteins import fold, moved, pdb, save_structures, structural_family
from simulate import mutate, random_sequence

ROWS, BACKBONES = structural_family(5)


def sp(alignment, rows=ROWS):
    return colinea.score(alignment, rows).sp


@pytest.fixture
def folder(tmp_path):
    return save_structures(tmp_path, ROWS, BACKBONES)


def test_structures_align_what_letters_cannot(folder):
    alignment = colinea.align(ROWS, structures=folder)
    assert sp(colinea.align(ROWS)) < 0.6 < 0.9 < sp(alignment)
    assert "backbone" in alignment.details["plan"]["between_clusters"]["models"][-1]
    assert colinea.score_structures(alignment, folder).lddt > 0.8


def test_its_own_tree_gives_the_same_alignment(folder):
    alignment = colinea.align(ROWS, structures=folder)
    assert colinea.align(ROWS, structures=folder, tree=alignment.tree) == alignment


def test_confidence_reflects_them_and_pickles(folder):
    alignment = pickle.loads(pickle.dumps(colinea.align(ROWS, structures=folder)))
    by_letters = colinea.with_confidence(dict(alignment))
    assert np.nanmean(alignment.confidence) > 0.9 > 0.8 > np.nanmean(by_letters.confidence)


def test_order_threads_and_instruction_sets_change_nothing(folder, runtime, monkeypatch):
    expected = dict(colinea.align(ROWS, structures=folder, threads=1))
    monkeypatch.setenv("COLINEA_SIMD", runtime.simd)
    backwards = dict(reversed(ROWS.items()))
    assert dict(colinea.align(backwards, structures=folder, threads=3)) == expected


def _only(reference, columns):
    def cased(row):
        return row[: columns.start].lower() + row[columns] + row[columns.stop :].lower()

    return {name: cased(row) for name, row in reference}


def test_domains_on_a_hinge_both_align(tmp_path):
    rows, backbones = structural_family(4, 140, change=1)
    hinge = len(rows["protein2"][:70].replace("-", ""))
    places = backbones["protein2"]
    places[hinge:] = (places[hinge:] - places[hinge])[:, [2, 0, 1]] + places[hinge]
    alignment = colinea.align(rows, structures=save_structures(tmp_path, rows, backbones))
    pair = colinea.read_alignment(rows)[:2]
    for domain in (slice(0, 70), slice(70, 140)):
        assert sp(alignment, _only(pair, domain)) > 0.85


@pytest.mark.parametrize("relatives", [1, 40])
def test_rows_without_a_structure_gain_from_relatives_with_one(folder, relatives):
    def relative(row, seed):
        changed = mutate(row.replace("-", "A"), seed, 0.15, indel=0)
        return "".join(x if x == "-" else y for x, y in zip(row, changed, strict=True))

    others = {
        f"{n}.{k}x": relative(r, f"{n}{k}") for n, r in ROWS.items() for k in range(relatives)
    }
    others = {f"other{k}": row for k, row in enumerate(others.values())}
    assert sp(colinea.align(ROWS | others, structures=folder), others) > 0.88


def test_tags_missing_loops_and_copies(tmp_path):
    for name, places in BACKBONES.items():
        residues, seen = ROWS[name].replace("-", ""), np.r_[0:30, 38 : len(places)]
        text = pdb(
            [*"HHHHHH", *(residues[k] for k in seen)], np.vstack([fold(6) + 40, places[seen]])
        )
        (tmp_path / f"{name}.pdb").write_text(text)
    records = ROWS | {
        "copy": ROWS["protein2"],
    }
    alignment = colinea.align(records, structures=tmp_path)
    assert_sound(alignment, [(name, row.replace("-", "")) for name, row in records.items()])
    assert sp(alignment) > 0.85
    assert alignment["copy"] == alignment["protein2"]


def test_files_are_an_input_of_their_own(folder, colinea_main):
    expected, paths = colinea.align(ROWS, structures=folder), sorted(folder.iterdir())
    structure = gemmi.read_structure(str(paths[0]))
    structure.setup_entities()
    text = structure.make_mmcif_document().as_string()
    paths[0].unlink()
    paths[0] = folder / "protein1.cif.gz"
    paths[0].write_bytes(gzip.compress(text.encode()))
    assert colinea.align(folder) == colinea.align(list(map(str, paths))) == expected
    assert colinea_main("align", *paths, "-o", folder / "out.fa")[0] == 0
    assert colinea.read_alignment(folder / "out.fa") == expected
    assert colinea.align(folder, "fast") == colinea.align(ROWS, "fast")


def test_each_chain_is_a_record_and_a_ligand_is_no_residue(tmp_path):
    first, second, places = random_sequence(20), random_sequence(20, 1), fold(20)
    ligands = "".join(
        f"HETATM  900  {atom:<4}{name} A {number}    {x:8.3f}  50.000  50.000  1.00  0.00\n"
        for name, number, x in (("GLU", 201, 50), ("SAM", 202, 70))
        for atom in ("N", "CA")
    )
    lines = pdb(first, places).splitlines(keepends=True)
    lines[7] = "HETATM" + lines[7][6:17] + "MSE" + lines[7][20:]
    (tmp_path / "1abc.pdb").write_text("".join(lines) + ligands + pdb(second, moved(places), "B"))
    alignment = colinea.align(tmp_path / "1abc.pdb")
    assert_sound(alignment, [("1abc_A", first[:7] + "M" + first[8:]), ("1abc_B", second)])


@pytest.mark.parametrize(
    ("header", "scale", "rises_outwards", "is_predicted"),
    [
        ("TITLE     ALPHAFOLD MONOMER V2.0 PREDICTION FOR X\n", 1, True, True),
        ("", 1, False, True),
        ("", 0.01, False, True),
        ("", 1, True, False),
        ("EXPDTA    X-RAY DIFFRACTION\n", 1, False, False),
    ],
)
def test_plddt_is_told_from_b_factors(header, scale, rises_outwards, is_predicted):
    places = fold(60)
    is_outer = np.linalg.norm(places - places.mean(axis=0), axis=1) > 9
    values = np.where(is_outer == rises_outwards, 90, 30)
    [chain] = parse_chains(header + pdb("A" * 60, places, b_factors=values * scale), "model")
    expected = np.where(values == 30, 0, 1) if is_predicted else 1
    np.testing.assert_allclose(chain.backbone[:, 3], expected, atol=0.01)


def test_a_model_counts_by_its_plddt(tmp_path):
    def align(plddt):
        for name, places in BACKBONES.items():
            text = pdb(ROWS[name].replace("-", ""), places, b_factors=[plddt] * len(places))
            (tmp_path / f"{name}.pdb").write_text("TITLE     ESMFOLD V1 PREDICTION\n" + text)
        return sp(colinea.align(ROWS, structures=tmp_path))

    assert align(35) < 0.6 < 0.9 < align(95)


def test_a_fault_gets_one_line(folder):
    with pytest.raises(OptionError, match="--structures needs the method auto"):
        colinea.align(ROWS, "fast", structures=folder)
    with pytest.raises(InputError, match="needs proteins"):
        colinea.align(["ACGT", "ACGA"], structures=folder)
    with pytest.raises(InputError, match="0 of its rows have a structure"):
        colinea.align(list(ROWS.values()), structures=folder)
    with pytest.raises(InputError, match=r"record 2 \('protein2'\): its residues differ .*2.pdb$"):
        colinea.align(ROWS | {"protein2": random_sequence(80, 7)}, structures=folder)
    with pytest.raises(OptionError, match="a batch takes no"):
        colinea.align_files(folder, folder / "out", structures=folder)


def test_lddt_follows_its_definition(folder):
    alignment, shares = colinea.align(ROWS), []
    columns = [
        dict(zip(alignment.layout[k].tolist(), p.round(3), strict=True))
        for k, p in enumerate(BACKBONES.values())
    ]
    for own in columns:
        near = [(a, b) for a in own for b in own if a < b and np.linalg.norm(own[a] - own[b]) < 15]
        for other in (each for each in columns if each is not own):
            errors = [
                abs(np.linalg.norm(own[a] - own[b]) - np.linalg.norm(other[a] - other[b]))
                for a, b in near
                if a in other and b in other
            ]
            shares.append(np.less.outer(errors, [0.5, 1, 2, 4]).sum() / (4 * len(near)))
    assert colinea.score_structures(alignment, folder).lddt == pytest.approx(
        np.mean(shares), abs=1e-3
    )
