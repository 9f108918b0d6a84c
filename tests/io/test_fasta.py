import bz2
import gzip
import lzma

import pytest

import colinea
from colinea.io.sources import load_records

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
        ("just some words\n", "no sequences.*'>'"),
        (CLEAN.replace("DFGH", "DF%H"), r"record 1 \('one first'\), line 3: '%'"),
        ("Title\n\n" + CLEAN.replace("KLA", "KéA"), r"record 2 \('two'\), line 7: 'é'"),
        (CLEAN.rstrip() + CLEAN, "line 5: '>'"),
        (CLEAN.replace(">two", "seq2"), "line 4: looks like a header without"),
        ("MKVLATWQREDFGHMKVLATWQ\n" + CLEAN, "line 1: looks like a sequence"),
        ('">zero, quoted"\nMKV\n' + CLEAN, "line 1: a header must start"),
        (CLEAN.encode("utf-16"), "not UTF-8"),
        (gzip.compress(CLEAN.encode())[:-9], "damaged or cut short"),
    ],
)
def test_a_fault_is_named(read, content, message):
    with pytest.raises(colinea.InputError, match=message):
        read(content)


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
