import bz2
import gzip
import lzma

import pytest

import colinea
from colinea.io.sources import load_records
from simulate import BASES, random_sequence

CLEAN = ">one first\nMKVLATWQRE\nDFGH\n>two\nMKLATWQREDF\n"


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "in.fa").write_bytes(content.encode() if isinstance(content, str) else content)
        records = load_records(tmp_path / "in.fa")
        return list(zip(records.names, records.residues, strict=True))

    return read


SAME_AS_CLEAN = {
    "clean": CLEAN,
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no final newline": CLEAN.rstrip(),
    "blank lines": "\n" + CLEAN.replace("\n", "\n\n"),
    "trailing spaces": CLEAN.replace("\n", " \t\n"),
    "indented": "  " + CLEAN.replace("\n", "\n  "),
    "title": "Kinases (n > 1), copied from a page\n\n" + CLEAN,
    "comments": ";made by hand\n" + CLEAN.replace("DFGH", "; the end\nDFGH"),
    "numbered": CLEAN.replace("MKVLATWQRE\n", "  1 MKVLA TWQRE 10\n 11 "),
    "web spaces": CLEAN.replace("MKV", "M\xa0K\u200bV"),
    "old gaps": CLEAN.replace("MKL", "-M.K~~L\u2013"),
    "joined windows files": CLEAN.replace(">", "\ufeff>"),
    "gzip": gzip.compress(CLEAN.encode()),
    "joined gzip": gzip.compress(CLEAN[:20].encode()) + gzip.compress(CLEAN[20:].encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "hash comments": "# made by hand\n" + CLEAN.replace("DFGH", "#the end\nDFGH") + "# done\n",
    "frameshift marks": CLEAN.replace("MKL", "MK!!L"),
}


@pytest.mark.parametrize("variant", SAME_AS_CLEAN)
def test_a_file_as_people_save_it(read, variant):
    assert read(SAME_AS_CLEAN[variant]) == [
        ("one first", b"MKVLATWQREDFGH"),
        ("two", b"MKLATWQREDF"),
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "in.fa: no sequences"),
        (">a\n>b, unknown\n--\n", "in.fa: has names, but no residues at all"),
        ("just some words\n", "no sequences.*'>'"),
        (CLEAN.replace("DFGH", "DF%H"), r"record 1 \('one first'\), line 3: '%'"),
        ("Title\n\n" + CLEAN.replace("KLA", "KéA"), r"record 2 \('two'\), line 7: 'é'"),
        (CLEAN.rstrip() + CLEAN, "line 5: '>'"),
        (CLEAN.replace(">two", "seq2"), "line 4: 'seq2' looks like words, or a header without"),
        ("MKVLATWQREDFGHMKVLATWQ\n" + CLEAN, "line 1: looks like a sequence"),
        ('">zero, quoted"\nMKV\n' + CLEAN, "line 1: a header must start"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (gzip.compress(CLEAN.encode())[:-9], "damaged or cut short"),
    ],
)
def test_a_fault_is_named(read, content, message):
    with pytest.raises(colinea.InputError, match=message):
        read(content)


PROTEIN, GENE = random_sequence(70), random_sequence(70, letters=BASES)


@pytest.mark.parametrize("piece", [9, 1000])
@pytest.mark.parametrize(
    ("body", "line"),
    [
        (f"{PROTEIN}\nChicken\n{PROTEIN}", 2),
        (f"{PROTEIN.lower()}\nChicken\n{PROTEIN.lower()}", 2),
        (f"{GENE.lower()}\nchicken\n{GENE.lower()}", 2),
        (f"{GENE}\nMOUSE\n{GENE}", 2),
        (f"{PROTEIN}\nP12345\n{PROTEIN}", 2),
        (f"mitochondrial\n{PROTEIN}", 1),
        (f"subunit I partial cds\n{GENE}", 1),
        (f"{PROTEIN}\n\nDownloaded from the lab server", 3),
        (f"{PROTEIN}\nDownloaded from\nthe server", 2),
        (f"{PROTEIN}\n\nThanks", 3),
        (f"{PROTEIN}\n{PROTEIN[:30]}\nthanks", 3),
        ("Sequence unavailable", 1),
        ("No UTR is annotated for this transcript", 1),
    ],
)
def test_words_among_residues_are_named_by_their_line(read, monkeypatch, piece, body, line):
    monkeypatch.setattr("colinea.io.streams._PIECE", piece)
    with pytest.raises(colinea.InputError, match=rf"record 2 .*, line {line + 3}: .* like words"):
        read(f">a\n{PROTEIN}\n>b\n{body}\n")


@pytest.mark.parametrize(
    "body",
    [
        f"{PROTEIN}\nmaskedtail",
        f"{PROTEIN}\nMasked",
        "peptide",
        "mkvlatwqre dfghikleav mkv",
        f"{PROTEIN[:20]}\nMKV\n{PROTEIN}",
        f"{PROTEIN.lower()}\nmake\n{PROTEIN.lower()}",
        f"{GENE}\natg\n{GENE}\n\ntaa",
        f"{PROTEIN}\nhhhhhh\n{PROTEIN}",
        "MKV LA TWQRE",
    ],
)
def test_residues_that_are_a_little_like_words(read, body):
    assert read(f">a\n{body}\n") == [("a", "".join(body.split()).encode())]


def test_headers_come_back_byte_for_byte(tmp_path):
    content = b">caf\xe9 >x\t(a:1,b);\nMKV\n>\nMKV\n>" + "é<b>".encode() * 500 + b"\nMKV\n"
    (tmp_path / "in.fa").write_bytes(content)
    colinea.write_alignment(colinea.align(tmp_path / "in.fa"), tmp_path / "out.fa")
    assert (tmp_path / "out.fa").read_bytes() == content


@pytest.mark.parametrize(("width", "lines"), [(59, [59]), (60, [60]), (121, [60, 60, 1])])
def test_rows_are_wrapped(tmp_path, width, lines):
    colinea.write_alignment(colinea.read_alignment(["W" * width]), tmp_path / "out.fa")
    assert [len(line) for line in (tmp_path / "out.fa").read_text().splitlines()[1:]] == lines


def test_a_name_cannot_add_a_record(tmp_path):
    with pytest.raises(colinea.InputError, match="cannot span lines"):
        colinea.write_alignment(colinea.align({"a\n>b": "MKV"}), tmp_path / "out.fa")
    assert not list(tmp_path.iterdir())
