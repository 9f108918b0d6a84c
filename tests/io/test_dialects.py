import io
import re

import pytest

import colinea
from colinea.io.sources import load_records
from format_samples import ALIGNMENT, NAMES, ROWS, SAMPLES, written
from simulate import BASES, random_sequence, true_alignment


def read(text):
    return colinea.read_alignment(io.StringIO(text))


CLUSTAL_BODY = written(ALIGNMENT, "clustal").partition("\n")[2]


@pytest.mark.parametrize(
    "banner",
    [
        "CLUSTAL W(1.4) multiple sequence alignment",
        "CLUSTAL format alignment by MAFFT FFT-NS-2 (v7.505)",
        "MUSCLE (3.8) multiple sequence alignment",
        "GLProbs multiple sequence alignment",
        "Probalign Version 1.4 multiple alignment",
        "T-COFFEE, Version_11",
        "Clustal Omega",
    ],
)
def test_the_banners_of_other_programs(banner):
    assert read(f"{banner}\n{CLUSTAL_BODY}") == ALIGNMENT


def test_a_title_that_reads_like_a_banner_hides_no_other_format():
    assert read("A multiple sequence alignment\n" + written(ALIGNMENT, "phylip")) == ALIGNMENT


def test_clustal_in_groups_of_ten_or_without_blank_lines():
    assert read("CLUSTAL\n" + re.sub(r"([A-Z-]{10})", r"\1 ", CLUSTAL_BODY)) == ALIGNMENT
    assert read("CLUSTAL\n" + re.sub(r"(?m)^[ *:.]*\n", "", CLUSTAL_BODY)) == ALIGNMENT


def test_a_footer_is_no_row_of_clustal():
    with pytest.raises(colinea.InputError, match="line 7: 'Best' is not in the first block"):
        read("My title\nCLUSTAL\n\na MKV\nb MKV\n\nBest wishes\n")


@pytest.mark.parametrize("format", ["fasta", "clustal", "phylip", "msf", "table"])
def test_comments_after_a_hash(format):
    assert read(f"# made by hand\n{SAMPLES[format][0]}#-----\n# the end\n") == ALIGNMENT


GENES = true_alignment(4, 80, change=0.1, indel=0.02, letters=BASES)
DOTTED = GENES[:1] + [
    "".join("." if a == b != "-" else b for a, b in zip(GENES[0], row, strict=True))
    for row in GENES[1:]
]
LAYOUTS = {
    "fasta": ("", ">{}\n{}\n"),
    "phylip": (f"4 {len(GENES[0])}\n", "{:10}{}\n"),
    "clustal": ("CLUSTAL\n\n", "{} {}\n"),
    "table": ("", "{}\t{}\n"),
}


def laid_out(layout, rows):
    opening, line = LAYOUTS[layout]
    return opening + "".join(line.format(f"s{k}", row) for k, row in enumerate(rows))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_dots_for_the_first_row_are_spelled_out(layout):
    with pytest.warns(colinea.ColineaWarning, match="input: a dot is read as the first row's"):
        assert read(laid_out(layout, DOTTED)).rows == GENES
    with pytest.warns(colinea.ColineaWarning, match="a dot is read"):
        records = load_records(io.StringIO(laid_out(layout, DOTTED)))
    assert records.residues == [row.replace("-", "").encode() for row in GENES]


def test_dots_are_spelled_out_in_every_batch(monkeypatch):
    monkeypatch.setattr("colinea.io.streams._PIECE", 30)
    with pytest.warns(colinea.ColineaWarning) as caught:
        assert (read(laid_out("fasta", DOTTED)).rows, len(caught)) == (GENES, 1)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_dots_beside_shared_residues_are_gaps(layout):
    whole = random_sequence(len(GENES[0]), letters=BASES)
    rows = [whole, whole[:9].ljust(len(whole), "-"), "-" * len(whole), whole]
    assert read(laid_out(layout, [row.replace("-", ".") for row in rows])).rows == rows


@pytest.mark.parametrize(
    ("opening", "line"),
    [
        ("", "{0}\t{1}"),
        ("", "{0}   {1}"),
        ("", "{0},{1},,"),
        ("", "{1},{0}"),
        ("", ">{0}\t{1}"),
        ("", '">{0}","{1}"'),
        ("name\tseq\n", ">{0}\t{1}"),
        ("My kinases;\n;\nID;Protein sequence\n", "{0};{1}"),
        ("Gen;Sequenz\n", "{0};{1}"),
        ("sequence,id\n", "{1},{0}"),
        ('"","name","seq"\n', '"7","{0}","{1}"'),
        ("Entry\tOrganism\tSequence\tLength\n", "{0}\tHomo sapiens\t{1}\t130"),
    ],
)
def test_tables(opening, line):
    assert read(opening + "".join(line.format(*row) + "\n" for row in ALIGNMENT)) == ALIGNMENT


def test_a_table_keeps_quoted_names_short_peptides_and_genomes():
    genome = "ACGT" * 50_000
    records = load_records(io.StringIO(f'protein,MKV\n"a, ""b""",{genome}\nempty,\n'))
    assert records.names == ["protein", 'a, "b"', "empty"]
    assert records.residues == [b"MKV", genome.encode(), b""]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"a,{ROWS[0]}\nb,Sequence unavailable\n", "line 2: .* looks like words"),
        (f"a,{ROWS[0]}\nb,NA\n", "line 2: 'NA' looks like words"),
        (f"a,{ROWS[0]}\nb,{ROWS[1]},human\n", "line 2: has more than two cells"),
        (f"a,{ROWS[0]},human\n", "line 1: has more than two cells"),
        (f"a,{ROWS[0]}\nFrom the lab\n", "line 2: expected a name and its residues"),
        (f"a,{ROWS[0]}%\nb,{ROWS[1]}\n", "line 1: '%'"),
        (f"a,{ROWS[0]}\n{ROWS[1]}\n", "line 2: expected a name and its residues"),
        ("X1\t.\tCDS\t1\t90\t.\t+\n" * 3, "no sequences in a known format"),
        (">NM_1.1 kinase, mRNA\n>NM_2.1 kinase, mRNA\n", "no sequences in a known format"),
        ("HEADER PROTEIN\n" + "ATOM 1 N MET A 1\n" * 3, "no sequences in a known format"),
        ("a MKVLATWQ\nb MKVLATWQ\n\na LAT\nb LAT\n", "names repeat"),
        (f"{ROWS[0]}\n{ROWS[1]}\n", "no sequences in a known format"),
    ],
)
def test_a_table_is_never_half_read(text, message):
    with pytest.raises(colinea.InputError, match=message):
        read(text)


def test_mega_interleaved_with_its_own_symbols():
    text = (
        "#mega\nTITLE: old\n!Description two\nlines;\n!Format NSeqs=2 Indel=~ Identical=.;\n"
        '!Gene=one;\n#a_{x} ACG [1\n2]\n#b_{y} .~T "note"\n!Gene=two;\n#a TT\nA\n#b ..C\n'
    )
    assert list(read(text)) == [("a_{x}", "ACGTTA"), ("b_{y}", "A-TTTC")]
    with pytest.raises(colinea.InputError, match="nseqs=3, but has 2"):
        read(text.replace("NSeqs=2", "NSeqs=3"))


def nexus(datatype, matrix):
    return (
        f"#NEXUS\nbegin data; dimensions ntax=2 nchar=4; format datatype={datatype} interleave;\n"
        f"matrix\n{matrix};end;"
    )


def test_nexus_names_match_whatever_their_spaces_case_and_order():
    text = nexus("dna", "'E coli' AC\nb_2 AG\n\n'B 2' TT\nE_coli GT\n")
    assert list(read(text)) == [("E coli", "ACGT"), ("b_2", "AGTT")]


def test_the_mixed_type_of_mrbayes():
    matrix = "a ACGT\nb AC(AG)T\n"
    assert read(nexus("mixed(DNA:1-2, rna:3-4)", matrix)).rows == ["ACGT", "ACRT"]
    with pytest.raises(colinea.InputError, match="mixes dna and standard"):
        read(nexus("mixed(dna:1-2,standard:3-4)", matrix))


@pytest.mark.parametrize(
    ("first_line", "size", "letters"),
    [
        ("X00001; SV 1; standard; DNA; HUM; 12 BP.", "Sequence 12 BP;", "ACGTACGTAC GT"),
        ("X00001   standard; DNA; HUM; 12 BP.", "Sequence 12 BP;", "ACGTACGTAC GT"),
        ("X00001; SV 1; linear; protein; PRT; SYN; 12 AA.", "Sequence 12 AA;", "MKVLATWQRE DF"),
        ("X00001; PRT; NR1; 2 SQ", "Sequence 12 AA; 00ff; MD5;", "MKVLATWQRE DF"),
        ("X00001   STANDARD;   PRT;   12 AA.", "SEQUENCE 12 AA;  00FF CRC32;", "MKVLATWQRE DF"),
    ],
)
def test_embl_as_imgt_and_patent_offices_write_it(first_line, size, letters):
    entry = f"ID   {first_line}\nXX\nDE   A gene\nXX\nSQ   {size}\n     {letters:73}12\n//\n"
    found = [(re.sub(r"\.1", "", name), row) for name, row in read(2 * entry)]
    assert found == [("X00001 A gene", letters.replace(" ", ""))] * 2


def test_modeller_gets_ten_fields(tmp_path):
    colinea.write_alignment(ALIGNMENT, tmp_path / "out.ali")
    lines = re.findall(r">P1;.*\n(.*)", (tmp_path / "out.ali").read_text())
    assert [line.split(":") for line in lines] == [["sequence", n, *[""] * 8] for n in NAMES]
    with pytest.warns(colinea.ColineaWarning, match="MODELLER cannot hold the whole name"):
        text = written(colinea.read_alignment({"a EC:2.7": "MKV"}), "modeller")
    assert text == ">P1;a\nsequence:a:::::EC 2.7:::\nMKV*\n"


def test_the_fields_and_chain_breaks_of_a_template_survive():
    text = (
        ">P1;1abc\nstructureX:1abc:1:A:6:B:kinase:yeast: 1.90: 0.19\nMKV/LAT*\n"
        ">P1;model\nsequence:model::::::::\nMK-/LAT*\n"
    )
    assert read(text).rows == ["MKV-LAT", "MK--LAT"]
    assert written(read("C; a comment\n" + text), "modeller") == text
    with pytest.warns(colinea.ColineaWarning, match="each chain break"):
        assert load_records(io.StringIO(text)).residues == [b"MKVLAT", b"MKLAT"]


def test_chain_breaks_keep_their_places_in_wrapped_rows(monkeypatch):
    monkeypatch.setattr("colinea.data.alignment._CELLS_PER_BLOCK", 1)
    rows = {"a": f"{'M' * 59}/\nK/L", "b": f"{'M' * 60}\nKVL", "c": f"{'M' * 60}\n/-L"}
    text = "".join(f">P1;{name}\nsequence:{name}::::::::\n{row}*\n" for name, row in rows.items())
    assert written(read(text), "modeller") == text


@pytest.mark.parametrize(
    ("format", "rows", "expected"),
    [
        ("a2m", ["MKE*-", "MOE?*"], ["MKEX-", "MXEXx"]),
        ("a3m", ["MKE*-", "MOE?*"], ["MKEX-", "MXEXx"]),
        ("nexus", ["MKE*u", "MBE?-"], ["MKEXx", "MXE?-"]),
        ("nexus", ["ACGT*", "ACGTx"], ["ACGTN", "ACGTn"]),
    ],
)
def test_a_letter_that_readers_refuse_is_written_as_unknown(format, rows, expected):
    with pytest.warns(colinea.ColineaWarning, match=r"record 1 .* do not take '\*'"):
        assert read(written(colinea.read_alignment(rows), format)).rows == expected
