import io
import pickle
from dataclasses import replace

import numpy as np
import pytest
from Bio import Align, AlignIO

import colinea
from colinea.data.base_pairs import base_pairs
from colinea.data.markup import Markup, carry_annotation
from format_samples import written

SEED = """\
# STOCKHOLM 1.0
# by hand
#=GF ID   hairpin
#=GF CC   First line,
#=GF CC   and  second.
#=GF XY   odd
#=GF RN   [1]
#=GF RM   1
#=GF RT   A title
#=GF RA   Authors
#=GF RL   Journal
#=GF DR   SO; 1;
#=GF SQ   3
#=GS a DE from yeast
#=GS a AC X1.1
#=GS c DR PDB; 1ABC;

a             GGC-A
b             GCCUA
#=GR b SS     ((A..
c             G-C-A
#=GC SS_cons  <<A._
#=GC RF       xxx.x

a             AGCC
b             AGGC
#=GR b SS     .a))
c             AG-C
#=GC SS_cons  _a>>
#=GC RF       xxxx
//
"""


def read(text):
    return colinea.read_alignment(io.StringIO(text))


def test_all_four_kinds_survive_reading_writing_and_pickling():
    seed = read(SEED)
    assert seed.names == ["a from yeast", "b", "c"]
    assert seed.annotation.file[:4] == (
        ("#", "by hand"),
        ("ID", "hairpin"),
        ("CC", "First line,"),
        ("CC", "and  second."),
    )
    assert seed.annotation.rows == {0: (("AC", "X1.1"),), 2: (("DR", "PDB; 1ABC;"),)}
    assert seed.annotation.columns == {"SS_cons": "<<A.__a>>", "RF": "xxx.xxxxx"}
    assert seed.annotation.residues == {1: {"SS": "((A...a))"}}
    for copy in (read(written(seed, "stockholm")), pickle.loads(pickle.dumps(seed))):
        assert (copy, copy.annotation) == (seed, seed.annotation)


def test_annotation_that_does_not_fit_is_reported_and_the_rest_kept():
    with pytest.warns(colinea.ColineaWarning, match="left out: 'RF', 'z'"):
        seed = read(SEED.replace("xxx.x", "xxx.").replace("#=GS c", "#=GS z"))
    assert list(seed.annotation.columns) == ["SS_cons"]
    with pytest.raises(ValueError, match="does not fit 3 rows of 9 columns"):
        replace(seed, annotation=Markup(columns={"RF": "x"}))


def test_rows_take_their_annotation_along():
    part = read(SEED)[[2, 1]].annotation
    assert (part.rows, list(part.residues)) == ({0: (("DR", "PDB; 1ABC;"),)}, [1])
    assert dict(part.file)["SQ"] == "2"


@pytest.mark.parametrize(
    ("columns", "consensus", "own"),
    [
        (slice(None), "<<A.__a>>", "((A...a))"),
        (slice(1, None), "<A.__a>.", "(A...a)."),
        (slice(0, 5), "...._", "....."),
        (np.arange(9) != 6, "<<..__>>", "((....))"),
        ([0, 1, 8], "<.>", "(.)"),
        (slice(0), "", ""),
    ],
)
def test_a_pair_that_loses_a_side_is_unpaired(columns, consensus, own):
    part = read(SEED)[1:, columns].annotation
    assert (part.columns["SS_cons"], part.residues[0]["SS"]) == (consensus, own)
    assert part.columns["RF"] == "".join(np.array(list("xxx.xxxxx"))[columns])


def test_the_structure_of_a_protein_has_no_pairs():
    assert base_pairs("CHHHhhEEeC") == []
    assert sorted(base_pairs(")<[A>]a(")) == [(1, 4), (2, 5), (3, 6)]


def layout_of(rows):
    return colinea.read_alignment(rows).layout


def test_new_columns_and_rows_are_blank():
    seed = read(SEED)
    rows = [f"-{row[:4]}--{row[4:]}" for row in seed.rows] + ["AGGC-CCAAGCC"]
    carried = carry_annotation([seed], layout_of(rows))
    assert carried.columns == {"SS_cons": ".<<A...__a>>", "RF": ".xxx...xxxxx"}
    assert carried.residues == {1: {"SS": ".((A.....a))"}}
    assert (carried.rows, dict(carried.file)["SQ"]) == (seed.annotation.rows, "4")
    assert carry_annotation([colinea.read_alignment(seed.rows)], layout_of(rows)) is None


def test_a_column_without_residues_keeps_its_mark():
    old = replace(colinea.read_alignment(["-A-C-"]), annotation=Markup(columns={"RF": "12345"}))
    assert carry_annotation([old], layout_of(["--A--C-", "GGAGGCG"])).columns == {"RF": "1.23.45"}


def test_merging_keeps_both_and_the_first_stands():
    first = read(SEED)
    markup = Markup((("ID", "other"),), {0: (("WT", "2.0"),)}, {"RF": "xx"}, {0: {"PP": "9*"}})
    second = replace(colinea.read_alignment(["GG"]), annotation=markup)
    carried = carry_annotation([first, second], layout_of([*first.rows, "G----G---"]))
    assert carried.columns == {**first.annotation.columns, "RF_2": "x....x..."}
    assert (dict(carried.file)["ID"], carried.file[-1]) == ("hairpin", ("CC", "ID other"))
    assert carried.residues[3] == {"PP": "9....*..."}
    assert [dict(carried.rows[row])["WT"] for row in range(4)] == ["1.00"] * 3 + ["2.0"]
    plain = colinea.read_alignment(first.rows)
    only_second = carry_annotation([plain, second], layout_of([*first.rows, "G----G---"]))
    assert (only_second.file, only_second.columns) == (markup.file, {"RF": "x....x..."})


def test_new_confidence_replaces_the_old_and_says_so():
    once = written(colinea.with_confidence(read(SEED)), "stockholm")
    assert written(read(once), "stockholm") == once
    with pytest.warns(colinea.ColineaWarning, match="PP lines give way"):
        assert written(colinea.with_confidence(read(once)), "stockholm") == once


@pytest.mark.parametrize("format", ["fasta", "a3m"])
def test_a_format_that_cannot_hold_annotation_says_so_once(format):
    with pytest.warns(colinea.ColineaWarning, match=r"cannot hold the annotation \(SS_c") as caught:
        written(read(SEED), format)
    assert (len(caught), "RF" in str(caught[0].message)) == (1, format == "fasta")


@pytest.mark.parametrize(("format", "row"), [("a2m", "mK-.L"), ("a3m", "mK-L")])
def test_match_columns_come_from_rf_and_are_read_back(tmp_path, format, row):
    alignment = colinea.read_alignment(["MK--L", "-KVAL"])
    marked = replace(alignment, annotation=Markup(columns={"RF": ".xx.x"}))
    colinea.write_alignment(marked, path := tmp_path / f"out.{format}")
    assert path.read_text().split()[1] == row
    assert colinea.read_alignment(path).annotation == marked.annotation


def test_biopython_gets_the_annotation_as_its_own_readers_give_it():
    seed = read(
        SEED.replace("#=GR b SS     ((A..", "#=GR b SS     ((A__").replace(" .a))", " _a))")
    )
    text = written(seed, "stockholm")
    ours, theirs = seed.to_multiple_seq_alignment(), AlignIO.read(io.StringIO(text), "stockholm")
    assert ours.column_annotations == theirs.column_annotations
    assert ours[1].letter_annotations == theirs[1].letter_annotations
    assert (ours[0].annotations["accession"], ours[2].dbxrefs) == ("X1.1", ["PDB; 1ABC;"])
    ours = seed.to_biopython()
    theirs = Align.read(io.StringIO(format(ours, "stockholm")), "stockholm")
    assert ours.column_annotations == theirs.column_annotations
    assert ours.sequences[1].letter_annotations == {"secondary structure": "((A___a))"}
    assert theirs.annotations["identifier"] == "hairpin"
    assert theirs.annotations["references"][0]["title"] == "A title"
    assert "XY odd" in theirs.annotations["comment"]


@pytest.mark.parametrize("conversion", ["to_biopython", "to_multiple_seq_alignment"])
def test_annotation_comes_back_from_biopython(conversion):
    seed = read(SEED)[:, np.arange(9) != 7]
    back = colinea.read_alignment(getattr(seed, conversion)()).annotation
    assert replace(back, file=()) == replace(seed.annotation, file=())
    assert {("ID", "hairpin"), ("DR", "SO; 1;"), ("RT", "A title")} < set(back.file)
