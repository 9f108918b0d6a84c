import doctest
import io
import pickle
import sys

import pytest
from Bio import SeqIO
from Bio.Seq import Seq

import colinea
from simulate import BASES, family, fasta, reverse_complement

SEQUENCES = family(3)
NAMED = {f"seq{k}": sequence for k, sequence in enumerate(SEQUENCES, 1)}


def test_docstring_examples_run():
    modules = {sys.modules[getattr(colinea, name).__module__] for name in colinea.__all__}
    results = [doctest.testmod(module) for module in modules]
    assert sum(result.attempted for result in results) > 0
    assert sum(result.failed for result in results) == 0


def test_every_form_of_input_gives_the_same_alignment(tmp_path):
    (tmp_path / "in.fa").write_text(fasta(SEQUENCES))
    expected = colinea.align(SEQUENCES)
    for source in (
        NAMED,
        NAMED.items(),
        iter(SEQUENCES),
        [Seq(s) for s in SEQUENCES],
        [s.encode() for s in SEQUENCES],
        SeqIO.parse(io.StringIO(fasta(SEQUENCES)), "fasta"),
        io.StringIO(fasta(SEQUENCES)),
        tmp_path / "in.fa",
        str(tmp_path / "in.fa"),
        pickle.loads(pickle.dumps(expected)),
    ):
        assert colinea.align(source) == expected


def test_a_biopython_record_keeps_its_whole_header():
    records = SeqIO.parse(io.StringIO(">a from yeast\nMKV\n>b\nMKV\n"), "fasta")
    assert colinea.align(records).names == ["a from yeast", "b"]


def test_an_empty_record_is_a_row_of_gaps_and_a_warning():
    with pytest.warns(colinea.ColineaWarning, match=r"record 2 \('seq2'\): no residues"):
        assert colinea.align(["MKV", "", "MKV"]).rows == ["MKV", "---", "MKV"]


@pytest.mark.parametrize("odd", [0, 3])
@pytest.mark.filterwarnings("ignore:.*no detectable homology")
def test_a_reversed_strand_is_named(odd):
    sequences = family(4, 150, change=0.1, letters=BASES)
    sequences[odd] = reverse_complement(sequences[odd])
    with pytest.warns(colinea.ColineaWarning, match=rf"input: record {odd + 1} \S+: .*reverse"):
        colinea.align(sequences)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ([[]], {}, "no sequences"),
        ([["MKV", "MK#V"]], {}, r"record 2 \('seq2'\), position 3: '#'"),
        ([["MKV", None]], {}, "record 2 .*not NoneType"),
        ([">a\nMKV\n"], {}, "taken as a path"),
        ([SEQUENCES, "acurate"], {}, "try 'accurate'"),
        ([SEQUENCES], {"threads": 0}, "threads must be"),
        ([SEQUENCES], {"type": "peptide"}, "type must be"),
        ([SEQUENCES], {"colour": 1}, "no setting 'colour'"),
    ],
)
def test_bad_input_is_a_value_error(arguments, options, message):
    with pytest.raises(colinea.ColineaError, match=message):
        colinea.align(*arguments, **options)


def test_pairwise_keeps_case_and_reports_local_spans():
    result = colinea.pairwise("GGGwcwGG", "PWCWP", mode="local")
    assert (result.score, result.rows, result.spans) == (31, ("wcw", "WCW"), ((3, 6), (1, 4)))


def test_pairwise_scores_letters_that_the_matrix_lacks():
    assert colinea.pairwise("WUW", "WCW").score == colinea.pairwise("WXW", "WCW").score
    assert colinea.pairwise("ACGU", "acgt", matrix="NUC.4.4").score == 20


def test_pairwise_takes_a_mapping_as_its_matrix():
    matrix = {("A", "A"): 1.5, ("C", "C"): 2, ("A", "C"): -1}
    assert colinea.pairwise("ACA", "ACC", matrix=matrix).score == 2.5
    with pytest.raises(colinea.InputError, match="no scores for 'G'"):
        colinea.pairwise("AG", "AC", matrix=matrix)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"gap_open": -11, "gap_extend": -1}, "gap costs are positive"),
        ({"gap_open": float("nan")}, "gap costs are positive"),
        ({"matrix": "BLOSUM63"}, "unknown matrix"),
        ({"matrix": {("A", "A"): 1, ("C", "C"): 1}}, "every pair"),
        ({"mode": "glocal"}, "mode must be"),
    ],
)
def test_pairwise_refuses_bad_options(options, message):
    with pytest.raises(colinea.OptionError, match=message):
        colinea.pairwise("AC", "AC", **options)
