import gzip
import io
import re

import pytest
from Bio import AlignIO

import colinea
from colinea.io.formats import FORMATS
from colinea.io.sources import load_records, stream_records
from format_samples import ALIGNMENT, KEEP_CASE, NAMES, ROWS, SAMPLES, written
from simulate import true_alignment

IN_BIOPYTHON = {name: name for name in ("fasta", "clustal", "stockholm", "nexus", "msf", "pir")}
IN_BIOPYTHON["phylip"] = "phylip-relaxed"


def read(text):
    return colinea.read_alignment(io.BytesIO(text.encode()))


@pytest.mark.parametrize("format", IN_BIOPYTHON)
def test_biopython_reads_what_is_written(format):
    records = AlignIO.read(io.StringIO(written(ALIGNMENT, format)), IN_BIOPYTHON[format])
    assert [(record.id, str(record.seq)) for record in records] == list(ALIGNMENT)


@pytest.mark.parametrize(
    "format", ["clustal", "stockholm", "nexus", "phylip", "phylip-relaxed", "phylip-sequential"]
)
def test_what_biopython_writes_is_read(format):
    alignment = colinea.read_alignment(zip(["tenletters", "b", "c", "d"], ROWS, strict=True))
    assert read(alignment.to_multiple_seq_alignment().__format__(format)) == alignment


@pytest.mark.parametrize("format", [name for name in KEEP_CASE if name != "nexus"])
def test_rare_letters_case_and_empty_rows_survive(format):
    alignment = colinea.read_alignment({"a": "MKuOJ*?Bzx*", "b": "-" * 11, "c": "mk--J*?BZ--"})
    assert read(written(alignment, format)) == alignment


@pytest.mark.parametrize("format", FORMATS)
def test_the_suffix_chooses_the_format_unless_one_is_given(tmp_path, format):
    path = tmp_path / f"out{FORMATS[format].suffixes[-1].upper()}.gz"
    colinea.write_alignment(ALIGNMENT, path)
    assert gzip.decompress(path.read_bytes()).decode() == written(ALIGNMENT, format)
    colinea.write_alignment(ALIGNMENT, path, "fasta")
    assert gzip.decompress(path.read_bytes()).decode() == written(ALIGNMENT, "fasta")


@pytest.mark.parametrize("format", ["clustal", "msf"])
def test_bands_of_columns_change_nothing(format, monkeypatch):
    sparse = colinea.read_alignment(["-" * k * 90 + "MKV" + "-" * (4 - k) * 90 for k in range(5)])
    whole = written(sparse, format)
    monkeypatch.setattr("colinea.io.writers._LEAST_BAND_CELLS", 1)
    assert written(sparse, format) == whole


def test_clustal_marks_conserved_columns():
    text = written(colinea.read_alignment(["WSCW-", "wTAG-"]), "clustal")
    assert text.splitlines()[-1][-5:] == "*:.  "


def test_msf_checksums_are_those_of_gcg():
    from Bio.SeqUtils.CheckSum import gcg

    sums = [gcg(row.replace("-", ".")) for row in ROWS]
    found = re.findall(r"Check: +(\d+)", written(ALIGNMENT, "msf"))
    assert list(map(int, found)) == [sum(sums) % 10_000, *sums]


AWKWARD = ["same name", "same name", "same_name_2", "#=GF x", "", "it's (a:1,b); [c]", "//"]
AWKWARD += ["\ufeff", ">P1;x"]


def test_nexus_has_distinct_labels_and_keeps_the_whole_headers():
    alignment = colinea.read_alignment(zip(AWKWARD, true_alignment(9, 70), strict=True))
    with pytest.warns(colinea.ColineaWarning, match="cannot hold"):
        text = written(alignment, "nexus")
    assert len({record.id for record in AlignIO.read(io.StringIO(text), "nexus")}) == 9
    assert read(text) == alignment


@pytest.mark.parametrize("format", ["clustal", "stockholm", "phylip", "msf", "pir", "modeller"])
def test_names_that_do_not_fit_are_reported_and_never_merged(format):
    alignment = colinea.read_alignment(zip(AWKWARD, true_alignment(9, 70), strict=True))
    with pytest.warns(colinea.ColineaWarning, match=r"record 2 \('same name'\).*cannot hold"):
        back = read(written(alignment, format))
    assert (back.rows, len(set(back.names))) == (alignment.rows, 9)


@pytest.mark.parametrize("format", ["stockholm", "nexus", "pir", "modeller"])
def test_descriptions_survive_where_there_is_room(format):
    alignment = colinea.read_alignment({"a it's from yeast": "MKV", "b": "M-V"})
    assert read(written(alignment, format)) == alignment


def test_a2m_and_a3m_take_match_columns_from_the_first_row(tmp_path):
    alignment = colinea.read_alignment(["-mk--V-", "AM-CDV-", "-MKE--W"])
    assert written(alignment, "a2m").split()[1::2] == [".MK..V.", "aM-cdV.", ".MKe.-w"]
    assert written(alignment, "a3m").split()[1::2] == ["MKV", "aM-cdV", "MKe-w"]
    (tmp_path / "in.a3m").write_text("#3\t1\n>ss_pred\nCHH\n" + written(alignment, "a3m"))
    expected = ["-MK--V-", "aM-cdV-", "-MKe--w"]
    assert colinea.read_alignment(tmp_path / "in.a3m").rows == expected
    assert read(written(alignment, "a2m")).rows == expected


def test_a3m_rows_of_equal_length_are_known_by_the_suffix(tmp_path):
    (tmp_path / "in.a3m").write_text(">a\nMaKV\n>b\nMKcV\n")
    assert colinea.read_alignment(tmp_path / "in.a3m").rows == ["MaK-V", "M-KcV"]


SAVED_AS = {
    "clean": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "old mac": lambda text: text.replace("\n", "\r"),
    "trimmed": lambda text: re.sub(r" +\n", "\n", text).rstrip(),
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "double spaced": lambda text: "\n" + text.replace("\n", "\n\n"),
    "indented": lambda text: "    " + text.replace("\n", "\n    "),
    "title": lambda text: "My family, from the web\n\n" + text,
    "wide spaces": lambda text: text.replace("  ", "\xa0\xa0"),
}


@pytest.mark.parametrize("variant", SAVED_AS)
@pytest.mark.parametrize("format", SAMPLES)
def test_a_file_as_people_save_it(format, variant):
    text, expected = SAMPLES[format]
    records = load_records(io.BytesIO(gzip.compress(SAVED_AS[variant](text).encode())))
    assert list(zip(records.names, records.residues, strict=True)) == expected
    if variant == "windows":
        assert load_records(io.StringIO(SAVED_AS[variant](text))) == records


@pytest.mark.parametrize(
    "format", [name for name in SAMPLES if name not in ("fasta", "clustal", "table")]
)
def test_a_file_that_is_cut_short_is_refused(format):
    with pytest.raises(colinea.InputError, match=r"^input: cannot be read as [^\n]+$"):
        load_records(io.StringIO(SAMPLES[format][0][:-25]))


def test_sequential_phylip_with_long_names_and_wrapped_rows():
    text = "2 8\na_long_name_here\nMKVL\nATWQ\nanother_long_name MK-L\nAT WQ\n"
    assert list(read(text)) == [("a_long_name_here", "MKVLATWQ"), ("another_long_name", "MK-LATWQ")]


def test_clustal_rows_with_one_name_are_not_joined():
    assert read("CLUSTAL\n\na  MK 2\na  M- 1\n   *\n\na  V 3\na  V 2\n").rows == ["MKV", "M-V"]


@pytest.mark.parametrize(
    ("opening", "kind"), [("{\\rtf1", "rich text"), ("<html><pre>", "web page")]
)
def test_a_document_is_named_for_what_it_is(opening, kind):
    with pytest.raises(colinea.InputError, match=kind):
        read(opening + "\n>a\nMKV\n")


@pytest.mark.parametrize("description", ["", "\n"])
def test_pir_without_a_description_loses_no_line(description):
    assert read(f">P1;a\n{description}{ROWS[0][:60]}\n{ROWS[0][60:]}\n*\n").rows == ROWS[:1]


@pytest.mark.parametrize(
    ("option", "matrix"),
    [
        ("interleave", "'a b' AC [1]\nc .{AG}\n\n'a b' GT\nc ~.\n"),
        ("", "'a b'\nAC\nGT\nc .(ga)\n~ .\n"),
    ],
)
def test_nexus_layouts_and_symbols(option, matrix):
    text = (
        "#nexus\nBEGIN TAXA; DIMENSIONS NTAX=2; TAXLABELS 'a b' c; END;\nBEGIN CHARACTERS;\n"
        f"DIMENSIONS NCHAR=4; FORMAT DATATYPE=DNA GAP=~ MATCHCHAR=. {option};\n"
        f"MATRIX\n{matrix};END;"
    )
    assert list(read(text)) == [("a b", "ACGT"), ("c", "AR-T")]


@pytest.mark.parametrize("description", ["CYTOCHROME C", "mutant*", "C;x", ">P1;x", "MKVLAT" * 6])
def test_a_pir_description_never_becomes_residues(description):
    alignment = colinea.read_alignment({f"a {description}": "MKV"})
    assert read(written(alignment, "pir")) == alignment
    assert read(">P1;a\nCYTOCHROME C\nMKV*\nC;Species: yeast\n").rows == ["MKV"]


def test_msf_whose_lengths_leave_out_the_gaps_as_kalign_writes_it():
    text = re.sub(r"(MSF:|Len:) \d+", r"\1 100", written(ALIGNMENT, "msf"))
    assert read(text) == ALIGNMENT


def test_nexus_is_read_whatever_its_other_blocks_hold():
    others = "begin trees; tree t = ((a,b; end; begin sets; charset x = 1-9999999999; end;"
    text = written(ALIGNMENT, "nexus").replace("matrix", "[it's [a; nested] note]\nmatrix")
    assert read(text + others) == ALIGNMENT


@pytest.mark.filterwarnings("ignore::Bio.BiopythonWarning")
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("CLUSTAL\n\nmy one  MKV\nmy two  M-V\n", "one-word name"),
        ("99999999999 3\na MKV\n", "fewer lines"),
        (re.sub(r" +61 .*\n", "", SAMPLES["genbank"][0]), "has 60 residues, not the 87 stated"),
        (SAMPLES["embl"][0].replace("\nID ", "\nIX "), "cannot be read as EMBL"),
        (written(ALIGNMENT, "nexus").replace("missing", "transpose missing"), "TRANSPOSE"),
    ],
    ids=lambda text: text[:7],
)
def test_what_would_be_misread_is_refused(text, message):
    with pytest.raises(colinea.InputError, match=message):
        load_records(io.StringIO(text))


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("CLUSTAL\n\na MK\nb MK\n  **\n\n# note\na VL\nb V%\n", 9),
        ("CLUSTAL\n\na MK\nb MK\n  **\n\na VL\nb V\n", 8),
        ("# STOCKHOLM 1.0\n\na MK\n#=GR a SS ..\nb M%\n//\n", 5),
        ("# STOCKHOLM 1.0\n\na MK\n#=GR a SS ..\nb\n//\n", 5),
        ("MSF: 2 Type: P\nName: a Len: 2\n//\n\n1 2\nb MK\n", 6),
        ("2 4 I\nseq1      MK\nseq2      MK\n\n3 4\nVL\nV%\n", 7),
        (">P1;a\nfirst\nMK*\n\n>P1;b\n\nsecond\nC; note\nM\n%*\n", 10),
        (">P1;a\nfirst\nMK*\n\n>P1;b\nsecond\nMK\n\n", 7),
    ],
)
def test_a_fault_is_numbered_among_all_the_lines(text, number):
    with pytest.raises(colinea.InputError, match=f"line {number + 2}: "):
        read(f"A title\n\n{text}")


@pytest.mark.parametrize("count", [1, 3])
def test_a_record_that_biopython_would_pass_over_is_refused(count):
    text = SAMPLES["embl"][0].replace("ID   ", "ID  ", count)
    with pytest.raises(colinea.InputError, match="No records found"):
        load_records(io.StringIO(text))


def test_an_embl_file_of_proteins_is_not_taken_for_uniprot():
    text = read(">a\nMKVLEF\n").to_multiple_seq_alignment()[0].format("embl")
    assert read(text).rows == ["MKVLEF"]


def test_several_stockholm_alignments_are_not_mixed():
    with pytest.raises(colinea.InputError, match="several alignments"):
        read(2 * written(ALIGNMENT, "stockholm"))


@pytest.mark.parametrize("title", ["CLUSTAL input", "2024 11", "@lab\n"])
def test_a_title_does_not_hide_fasta(title):
    assert read(f"{title}\n>P1;a\nMKV\n").names == ["P1;a"]


@pytest.mark.parametrize("piece", [1, 3, 7, 50])
def test_fasta_does_not_depend_on_how_it_is_read(piece, monkeypatch):
    text = "Title\n" + written(ALIGNMENT, "fasta").replace(">P1", "\n >P1") + ">e >f\n>g\nMK%V\n"
    monkeypatch.setattr("colinea.io.streams._PIECE", piece)
    line = text.count("\n")
    with pytest.raises(colinea.InputError, match=rf"record 6 \('g'\), line {line}: '%'"):
        load_records(io.StringIO(text))
    parts = list(stream_records(io.StringIO(text.replace("%", ""))))
    assert [name for part in parts for name in part.names] == [*NAMES, "e >f", "g"]
    assert [r for part in parts for r in part.residues] == [
        *ALIGNMENT.records.residues,
        b"",
        b"MKV",
    ]


def test_real_files(benchmark_data):
    for path in (benchmark_data / "formats").iterdir():
        with path.open(errors="replace") as stream:
            records = AlignIO.read(stream, "msf" if path.suffix == ".msf" else "stockholm")
        assert colinea.read_alignment(path).rows == [str(record.seq) for record in records]
