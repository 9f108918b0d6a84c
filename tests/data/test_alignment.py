import io
import pickle

import numpy as np
import pytest
from Bio.Seq import Seq
from Bio.SeqRecord import SeqRecord

import colinea
from simulate import BASES, family, true_alignment

ROWS = true_alignment(5, 30, indel=0.1)
ALIGNMENT = colinea.read_alignment({f"s{k} gene {k}": row for k, row in enumerate(ROWS)})
MATRIX = np.array([list(row) for row in ROWS])


@pytest.mark.parametrize("rows", [slice(None), slice(3, 0, -1), [4, 4, 1], np.arange(5) > 2])
@pytest.mark.parametrize(
    "columns", [slice(None), slice(2, -3, 2), slice(4, 19), slice(0), [0, 7], MATRIX[0] != "-"]
)
def test_slices_are_those_of_the_matrix(rows, columns):
    part = ALIGNMENT[rows, columns]
    assert np.array(part).tolist() == MATRIX[rows][:, columns].tolist()
    assert part.names == np.array(ALIGNMENT.names)[rows].tolist()


def test_one_row_or_column_is_a_string():
    assert (ALIGNMENT[-1], ALIGNMENT["s1 gene 1"], ALIGNMENT[2, 3:9]) == (
        ROWS[-1],
        ROWS[1],
        ROWS[2][3:9],
    )
    assert (ALIGNMENT[1, 4], ALIGNMENT[1, ::-1]) == (ROWS[1][4], ROWS[1][::-1])
    columns = [ALIGNMENT[:, column] for column in np.arange(-ALIGNMENT.width, 0)]
    assert columns == list(map("".join, MATRIX.T))


@pytest.mark.parametrize("columns", [slice(5, 20), slice(5, 20, 2)])
def test_a_slice_has_its_part_of_the_confidence(columns):
    whole = colinea.with_confidence(ALIGNMENT)
    part = pickle.loads(pickle.dumps(whole[1:, columns]))
    np.testing.assert_array_equal(part.residue_confidence, whole.residue_confidence[1:, columns])


@pytest.mark.parametrize("key", [5, slice(0, 0), (0, 999), (slice(None), slice(None, None, -1))])
def test_a_slice_that_is_no_alignment(key):
    with pytest.raises(IndexError):
        ALIGNMENT[key]


def test_rows_by_name():
    assert ALIGNMENT[["s3 gene 3", "s0 gene 0"]] == ALIGNMENT[[3, 0]]
    with pytest.raises(KeyError, match="2 rows are named"):
        ALIGNMENT[[1, 1]]["s1 gene 1"]


def test_a_matrix_is_read_back():
    assert colinea.read_alignment(ALIGNMENT.to_numpy()).rows == ROWS


def test_one_sequence_is_not_taken_for_many_and_a_nameless_record_is_numbered():
    record = SeqRecord(Seq("MKV"))
    assert colinea.align([record, record]).names == ["seq1", "seq2"]
    for single in (record, record.seq, b"MKV"):
        with pytest.raises(colinea.InputError, match="a collection of sequences"):
            colinea.align(single)


def test_a_pickle_keeps_the_tree():
    alignment = colinea.align(family(4))
    copy = pickle.loads(pickle.dumps(alignment[::-1]))[::-1]
    assert (copy, copy.tree) == (alignment, alignment.tree)


def test_biopython_objects():
    for converted in (ALIGNMENT.to_biopython(), ALIGNMENT.to_multiple_seq_alignment()):
        assert colinea.read_alignment(converted) == ALIGNMENT
        assert colinea.align(converted) == colinea.align(ALIGNMENT)
        colinea.write_alignment(colinea.with_confidence(converted), stream := io.StringIO())
        assert colinea.read_alignment(io.StringIO(stream.getvalue())) == ALIGNMENT
    assert list(ALIGNMENT.to_biopython()) == ROWS


def test_scikit_bio_objects():
    skbio = pytest.importorskip("skbio")
    msa = ALIGNMENT.to_skbio()
    assert (msa.dtype, str(msa.loc["s2"])) == (skbio.Protein, ROWS[2])
    assert colinea.read_alignment(msa) == ALIGNMENT
    assert colinea.align([skbio.Protein("GATTACA"), skbio.Protein("GATACA")]).type == "protein"
    assert colinea.align([skbio.RNA("GAUUACA"), skbio.RNA("GAUACA")]).to_skbio().dtype is skbio.RNA
    with pytest.raises(colinea.InputError, match=r"record 2 .* scikit-bio cannot hold"):
        colinea.read_alignment(["MKE", "M?E"]).to_skbio()


def test_biotite_objects():
    sequence = pytest.importorskip("biotite.sequence")
    converted = ALIGNMENT.to_biotite()
    assert converted.get_gapped_sequences() == colinea.read_alignment(converted).rows == ROWS
    genes = [sequence.NucleotideSequence(each) for each in family(3, letters=BASES)]
    assert colinea.align(genes).to_biotite().sequences == genes


def test_the_notebook_view_is_coloured_bounded_and_keeps_names_as_text():
    html = colinea.read_alignment([("<b>&", "MKEW" * 500)] * 100)._repr_html_()
    assert (html.count("&lt;b&gt;&amp;"), html.count("background:#")) == (40, 40 * 300)
    assert "100 sequences in 2,000 columns" in html
