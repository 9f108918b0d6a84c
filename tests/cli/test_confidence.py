import csv
import io
import pickle

import numpy as np
import pytest
from Bio import AlignIO

import colinea
from simulate import BASES, family, fasta, random_sequence

# A related core between unrelated flanks, and one record twice.
CORES = family(5, 60, change=0.15, indel=0)
SEQUENCES = [random_sequence(20 + 15 * k, k) + core for k, core in enumerate(CORES)]
SEQUENCES.append(SEQUENCES[1])


@pytest.mark.parametrize("method", ["auto", "fast"])
def test_confidence_is_a_probability_that_tells_the_core_from_the_flanks(method):
    alignment = pickle.loads(pickle.dumps(colinea.align(SEQUENCES, method)))
    residues, columns = alignment.residue_confidence, alignment.column_confidence
    is_residue = np.array(alignment) != "-"
    assert (np.isnan(residues) == ~(is_residue & (is_residue.sum(axis=0) > 1))).all()
    assert 0 <= np.nanmin(residues) <= np.nanmax(residues) <= 1
    assert columns[-30] == pytest.approx(residues[:, -30].mean())
    assert columns[-50:].mean() > 0.9 > 0.7 > np.nanmean(columns[:-62])
    part = alignment[::-2, 5:70]
    np.testing.assert_array_equal(part.residue_confidence, residues[::-2, 5:70])


def test_it_is_estimated_only_when_asked_for(monkeypatch):
    monkeypatch.setattr("colinea.pipeline.confidence.estimate_confidence", None)
    alignment = colinea.align(SEQUENCES, "fast", order="tree")
    with pytest.raises(TypeError):
        _ = alignment.confidence


def test_the_table_and_stockholm(colinea_main, tmp_path):
    (tmp_path / "in.fa").write_text(fasta(SEQUENCES).replace("seq1", "=1+1"))
    options = "--confidence", tmp_path / "table.tsv", "-f", "stockholm"
    output = colinea_main("align", tmp_path / "in.fa", *options)[1]
    alignment = colinea.align(SEQUENCES)
    stamp, *lines = (tmp_path / "table.tsv").read_text().splitlines()
    _, *rows = csv.reader(lines, delimiter="\t")
    assert (stamp, rows[0][0], rows[1][0]) == ("# colinea confidence 1", "(column)", "'=1+1")
    values = [[np.nan if cell in ("", "NA") else float(cell) for cell in row[1:]] for row in rows]
    expected = [alignment.column_confidence, *alignment.residue_confidence]
    np.testing.assert_allclose(values, expected, atol=0.00051)
    record = AlignIO.read(io.StringIO(output.decode()), "stockholm")[2]
    marks = record.letter_annotations["posterior_probability"]
    for letter, mark, value in zip(record.seq, marks, np.nan_to_num(expected[3]), strict=True):
        assert mark == ("." if letter == "-" else "0123456789*"[int(value * 10 + 0.5)])


def test_masking_removes_the_columns_below_the_threshold():
    alignment = colinea.align(SEQUENCES)
    masked = colinea.align(SEQUENCES, mask_below=0.8)
    assert masked == alignment[:, alignment.column_confidence >= 0.8]
    assert 50 < masked.width < alignment.width
    with pytest.raises(colinea.OptionError, match="from 0 to 1"):
        colinea.align(SEQUENCES, mask_below=80)


@pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")
def test_masking_removes_whole_codons():
    genes = [gene.replace("T", "C")[:150] for gene in family(4, 200, change=0.3, letters=BASES)]
    alignment = colinea.align(genes, codon=True)
    threshold = float(np.nanmedian(alignment.column_confidence))
    is_kept = alignment.details["translation"].column_confidence >= threshold
    assert colinea.align(genes, codon=True, mask_below=threshold) == alignment[:, is_kept.repeat(3)]


@pytest.mark.parametrize("sequences", [["MKVE"], ["MKVE"] * 3])
def test_masking_keeps_a_single_sequence(sequences):
    assert colinea.align(sequences, mask_below=1).rows == sequences


def test_an_alignment_that_was_read_gets_confidence_on_request():
    alignment = colinea.read_alignment([CORES[0] + "---", CORES[1] + "---", "---" + CORES[2]])
    assert alignment.confidence is None
    means = np.nanmean(colinea.with_confidence(alignment).residue_confidence, axis=1)
    assert means[0] > 0.4 > 0.1 > means[2]
