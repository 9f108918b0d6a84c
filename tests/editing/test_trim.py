import csv
import pickle
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import colinea
from editing.genes import coding_family
from simulate import BASES, family, random_sequence, true_alignment

GAPPY = {"a": "MKV-LAT-", "b": "MK--LAT-", "c": "MK--LA--", "d": "MKVWLAT-"}


def lines_of(path):
    version, *lines = path.read_text().splitlines()
    assert version == "# colinea trim 1"
    return [tuple(line) for line in csv.reader(lines[1:], delimiter="\t")]


@pytest.mark.parametrize(
    ("share", "kept"),
    [(1, range(7)), (0.75, range(7)), (0.5, [0, 1, 2, 4, 5, 6]), (0, [0, 1, 4, 5])],
)
def test_a_column_may_have_just_the_share_of_gaps(share, kept):
    trimmed = colinea.trim(GAPPY, max_gaps=share)
    assert trimmed.details["kept_columns"] == list(kept)
    assert trimmed.rows == ["".join(row[k] for k in kept) for row in GAPPY.values()]


def test_the_report_has_the_original_numbers_and_keeps_names_text(tmp_path):
    rows = {"=short\tone": "MK------"} | GAPPY
    options = {"min_coverage": 0.5, "max_identity": 0.99, "report": tmp_path / "lost.tsv"}
    assert list(colinea.trim(rows, **options)) == [("d", "MKVWLAT")]
    assert lines_of(tmp_path / "lost.tsv") == [
        ("row", "1", "'=short\tone", "", "", "coverage 0.400"),
        ("row", "2", "a", "", "", "redundant with record 5"),
        ("row", "3", "b", "", "", "redundant with record 5"),
        ("row", "4", "c", "", "", "redundant with record 5"),
        ("columns", "", "", "8", "8", "empty"),
    ]


def test_gaps_are_counted_among_the_rows_that_stay():
    rows = ["MKVLATWY", "MKVLATWF", "MK------"]
    assert colinea.trim(rows, max_gaps=0, min_coverage=0.5).rows == rows[:2]


def test_coverage_ignores_insertions_and_unknown_letters():
    rows = ["ACGT--------ACGT", "ACGTTTTTTTTTACGT", "ACGT--------ACGA", "ACNN--------NNNN"]
    assert colinea.trim(rows, min_coverage=0.9).details["kept_rows"] == [0, 1, 2]


@given(st.integers(0, 999), st.sampled_from([0, 0.5, 0.8, 0.9, 0.99]), st.sampled_from([10, 400]))
def test_redundancy_is_that_of_plain_greedy_clustering(seed, most, length):
    rows = true_alignment(12, length, seed, change=0.08, indel=0.02, letters=BASES)
    residues = [{(k, base) for k, base in enumerate(row) if base != "-"} for row in rows]
    kept = []
    for row in sorted(range(12), key=lambda row: -len(residues[row])):
        shared = (len(residues[row] & residues[other]) for other in kept)
        if all(count <= most * len(residues[row]) + 1e-9 for count in shared):
            kept.append(row)
    assert colinea.trim(rows, max_identity=most).details["kept_rows"] == sorted(kept)


def test_columns_are_masked_as_align_masks_them():
    sequences = family(6, 120, change=0.25, indel=0.1)
    trimmed = colinea.trim(whole := colinea.align(sequences), mask_below=0.7)
    assert trimmed == colinea.align(sequences, mask_below=0.7)
    assert 20 < trimmed.width < whole.width
    assert pickle.loads(pickle.dumps(trimmed)).column_confidence.min() >= 0.7


def test_a_wrong_stretch_is_masked_in_place(tmp_path):
    rows = true_alignment(8, 200, indel=0)
    rows[3] = (rows[3][:70] + random_sequence(60, "wrong") + rows[3][130:]).lower()
    trimmed = colinea.trim(rows, mask_residues_below=0.7, report=tmp_path / "lost.tsv")
    is_masked = trimmed.to_numpy() != colinea.read_alignment(rows).to_numpy()
    assert set(trimmed.to_numpy()[3, is_masked[3]]) == {"x"}
    assert is_masked[3, 70:130].mean() > 0.6
    assert is_masked.sum() - is_masked[3, 65:135].sum() < 10
    reported = np.zeros_like(is_masked)
    for _, record, _, first, last, _ in lines_of(tmp_path / "lost.tsv"):
        reported[int(record) - 1, int(first) - 1 : int(last)] = True
    assert (reported == is_masked).all()


def test_an_outlier_is_dropped_before_confidence_is_estimated():
    clean = true_alignment(5, 150)
    rows = [random_sequence(len(clean[0]), "foreign"), *clean]
    with pytest.warns(colinea.ColineaWarning, match=r"record 1 \('seq1'\): dropped"):
        trimmed = colinea.trim(rows, drop_outliers=True, mask_below=0.9)
    assert trimmed.rows == colinea.trim(clean, mask_below=0.9).rows


def test_codons_stay_whole():
    rows = ["ATGAAAGGGCCCT", "ATGA-AGGG---T", "ATGAAAGGG---T"]
    assert colinea.trim(rows, max_gaps=0.2, codon=True).rows == [row[:9] for row in rows]
    assert colinea.trim(rows, max_gaps=0.1, codon=True).rows == ["ATGGGG"] * 3


def test_confidence_removes_and_masks_whole_codons():
    aligned = colinea.align(coding_family(6, 100, change=0.3, indel=0.1), codon=True)
    for source in aligned, aligned.rows:
        trimmed = colinea.trim(source, codon=True, mask_below=0.6, mask_residues_below=0.8)
        columns = np.reshape(trimmed.details["kept_columns"], (-1, 3))
        assert (columns == columns[:, :1] // 3 * 3 + [0, 1, 2]).all()
        is_masked = trimmed.to_numpy().reshape(6, -1, 3) == "N"
        assert (is_masked.any(axis=2) == is_masked.all(axis=2)).all()
        assert is_masked.any()
        assert trimmed.width < aligned.width


def test_stops_and_frameshifts_are_masked(tmp_path):
    rows = ["ATG---TGGCCCTAA", "ATGA--tgaCC-TAR", "ATG---AGACCCTGG"]
    trimmed = colinea.trim(rows, mask_stops=True, report=tmp_path / "lost.tsv")
    assert trimmed.rows == ["ATGTGGCCCNNN", "ATGnnn---NNN", "ATGAGACCCTGG"]
    assert [(line[1], *line[3:]) for line in lines_of(tmp_path / "lost.tsv")] == [
        ("", "4", "6", "empty"),
        ("1", "13", "15", "stop"),
        ("2", "7", "9", "stop"),
        ("2", "13", "15", "stop"),
        ("2", "4", "4", "partial codon"),
        ("2", "10", "11", "partial codon"),
    ]
    mitochondrial = colinea.trim([*rows, rows[0]], mask_stops=True, genetic_code=2).rows
    assert [row[3:6] for row in mitochondrial] == ["TGG", "tga", "NNN", "TGG"]


def test_confidence_follows_the_bases_that_stay():
    genes = coding_family(5, 80, indel=0)
    genes[2] = genes[2][:121] + genes[2][122:]
    with pytest.warns(colinea.ColineaWarning, match="frameshift"):
        aligned = colinea.align(genes, codon=True)
    trimmed = colinea.trim(aligned, mask_stops=True)
    is_base = trimmed.to_numpy() != "-"
    assert is_base.sum() == 15 * 80 - 3
    assert (trimmed.residue_confidence == aligned.residue_confidence)[is_base].all()


def test_plain_dna_taken_for_codons_gets_a_warning():
    with pytest.warns(colinea.ColineaWarning, match="was it aligned with --codon"):
        colinea.trim(true_alignment(4, 300, letters=BASES), codon=True)


def test_a_row_that_is_left_empty_is_named_or_dropped():
    rows = ["MKVLAT--", "MKVLAT--", "MKVLATWY", "------WY"]
    with pytest.warns(colinea.ColineaWarning, match="record 4.*all gaps"):
        assert len(colinea.trim(rows, max_gaps=0.3)) == 4
    assert len(colinea.trim(rows, max_gaps=0.3, min_coverage=0.1)) == 3


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"max_gaps": 50}, colinea.OptionError, "max_gaps must be from 0 to 1"),
        ({"max_identity": float("nan")}, colinea.OptionError, "must be a number"),
        ({"genetic_code": 99}, colinea.OptionError, "unknown genetic code"),
        ({"type": "peptide"}, colinea.OptionError, "type must be"),
        ({"mask_stops": True}, colinea.InputError, "looks like protein"),
        ({"max_gaps": 0}, colinea.InputError, "leaves no column"),
        ({"min_coverage": 0.9}, colinea.InputError, "leaves no row"),
    ],
)
def test_what_cannot_be_done_is_refused(options, error, message, tmp_path):
    with pytest.raises(error, match=message):
        colinea.trim(["MEF---", "---LPQ"], report=tmp_path / "lost.tsv", **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")
@given(st.integers(0, 10**6))
def test_what_is_left_is_the_input_at_the_kept_places(seed):
    generator = random.Random(seed)
    width, letters = generator.randint(0, 14), generator.choice(["ATGa-", "AN---", "-"])
    rows = ["".join(generator.choices(letters, k=width)) for _ in range(generator.randint(1, 5))]
    shares = "max_gaps", "mask_below", "mask_residues_below", "min_coverage", "max_identity"
    options = {name: generator.random() for name in shares if generator.random() < 0.3}
    options |= {name: generator.random() < 0.3 for name in ("codon", "mask_stops", "drop_outliers")}
    try:
        trimmed = colinea.trim(rows, type="dna", **options)
    except colinea.InputError as error:
        trimmed = str(error)
    if isinstance(trimmed, str):
        assert "trimming leaves no" in trimmed
        return
    for row, number in zip(trimmed.rows, trimmed.details["kept_rows"], strict=True):
        for letter, column in zip(row, trimmed.details["kept_columns"], strict=True):
            assert letter in rows[number][column] + "Nn" + "-" * options["mask_stops"]


def test_annotation_follows_what_stays(tmp_path):
    lines = ["a ATGA-CTAAGGG", "#=GR a PP 1234.5678999", "b ATGAAC---GGG", "c ATGAAC---GGG"]
    lines += ["#=GC SS_cons <<....>...>."]
    (path := tmp_path / "in.sto").write_text("\n".join(["# STOCKHOLM 1.0", *lines, "//"]))
    trimmed = colinea.trim(path, mask_stops=True, max_gaps=0.5)
    assert trimmed.rows[0] == "ATG---GGG"
    assert trimmed.annotation.residues[0] == {"PP": "123...999"}
    assert trimmed.annotation.columns == {"SS_cons": "<......>."}
