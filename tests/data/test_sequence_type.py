import pytest

import colinea
from colinea.data.sequence_type import detect_type
from colinea.io.sources import load_records
from simulate import BASES, family

DNA, PROTEINS = family(3, 90, letters=BASES), family(3)
PRIMER = "GAYTGYRYNMTHMGNCCNRRHYTBWSNAARYTNGAY"


@pytest.mark.parametrize(
    ("sequences", "expected"),
    [
        (DNA, "dna"),
        ([s.lower() for s in DNA], "dna"),
        ([s.replace("T", "U") for s in DNA], "rna"),
        ([*DNA, "N" * 200, DNA[0] + "RYKMSWBDHV", ""], "dna"),
        ([s.replace("T", "U").replace("A", "I", 2) for s in DNA], "rna"),
        (["ACGT", "AGT"], "dna"),
        ([DNA[0], *[PRIMER] * 9], "dna"),
        ([*PROTEINS, PRIMER], "protein"),
        (["MKRSHDKRSYWKKRSRSRDHKSRSVKKRS"], "protein"),
        (PROTEINS, "protein"),
        (["MKVAT", "MKAT"], "protein"),
        ([*PROTEINS, "GATTACA", "X" * 80, "GA" * 40], "protein"),
        (["M" + "GAGTGCGAGN" * 6 + "QYLE", "M" + "GAGTGAGCGN" * 5 + "QYLE"], "protein"),
    ],
)
def test_detection(sequences, expected):
    assert detect_type(load_records(sequences)) == expected


def test_a_degenerate_primer_can_be_added_to_genes():
    assert colinea.add(colinea.align(DNA), [PRIMER]).records.residues[-1] == PRIMER.encode()


@pytest.mark.parametrize("sequences", [[*PROTEINS, DNA[0]], [*DNA, PROTEINS[0]]])
@pytest.mark.filterwarnings("ignore:.*no detectable homology")
def test_a_mixture_names_the_odd_record(sequences):
    with pytest.raises(colinea.InputError, match=r"input: record 4 \('seq4'\): .*--type"):
        colinea.align(sequences)
    assert colinea.align(sequences, type="protein").type == "protein"
