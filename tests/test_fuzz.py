"""Damaged and awkward input for every parser: a right result or a clear error, and nothing else.

The suite runs a few cases of each. For more: COLINEA_FUZZ=20000 pytest tests/test_fuzz.py
"""

import gzip
import io
import os
import random
import re
import signal
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path

import gemmi
import pytest
from Bio.Align import substitution_matrices

import colinea
from colinea import cli
from colinea.cli import shims
from colinea.data.records import Records
from colinea.io.annotations import load_annotations
from colinea.io.fasta import parse_fasta
from colinea.io.formats import FORMATS
from colinea.io.mafft import read_merges
from colinea.io.matrices import read_distances, read_matrix
from colinea.io.newick import tree_over
from colinea.io.secondary_structure import load_states
from colinea.io.sources import load_records, load_tree
from colinea.io.structures import load_chains
from colinea.stages.guide_tree import cluster
from format_samples import SAMPLES, written
from proteins import backbone, macsim, pdb, uniprot
from simulate import family, fasta

pytestmark = [
    pytest.mark.filterwarnings("ignore::colinea.ColineaWarning"),
    pytest.mark.filterwarnings("ignore::Bio.BiopythonWarning"),
]

CASES = int(os.environ.get("COLINEA_FUZZ", 40))
# A repeat of this many bytes takes a linear parser milliseconds, and a quadratic one minutes.
LONG_REPEAT, CASES_PER_LONG_REPEAT, HUNG_SECONDS = 200_000, 60, 20
PIECES = [
    *(bytes([byte]) for byte in b"\0\t\n\r \"#'()*+,-./0:;<=>?@A[\\]a{}~\x0b\x1c\x85\xff"),
    *(text.encode() for text in "\ufeff\xa0\u2028\u2013\u0663\xb2\xe9\u0130"),
    *b"// '' -1 1e999 1e308 nan 99999999999999999999 [&record=1] &amp; >P1; C; CLUSTAL".split(),
    b"\n\n",
    b"\n>",
    b"ABCDEFGHIJ ",
    b"A" * 31,
]
RECORDS = Records(["a", "b x", "c", "c"], [b"MKVLAT", b"MKLAT", b"MKV", b"MKV"])


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@contextmanager
def case(description):
    """Fails on a hang, or on any error but one line of Colinea's own."""

    def hung(*_):
        pytest.fail(f"hangs on {description!r:.2000}")

    previous = signal.signal(signal.SIGVTALRM, hung)
    signal.setitimer(signal.ITIMER_VIRTUAL, HUNG_SECONDS)
    try:
        yield
    except colinea.ColineaError as error:
        if "\n" in str(error) or len(str(error)) > 1000:
            pytest.fail(f"unclear message {str(error)!r:.1000} for {description!r:.2000}")
    except Exception as error:
        error.add_note(f"for {description!r:.2000}")
        raise
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)


def damaged(data, generator, is_long):
    for _ in range(generator.choice([1, 1, 2, 5])):
        parts = re.split(generator.choice([rb"(?<=\n)", rb"\b", rb"(?=.)"]), data)
        at, other = generator.randrange(len(parts)), generator.choice(parts)
        piece = generator.choice(PIECES)
        edits = [], [piece], [other], [piece, parts[at]], [other, parts[at]]
        parts[at : at + 1] = generator.choice(edits)
        data = b"".join(parts[:at] if generator.random() < 0.05 else parts)
    if is_long:
        at = generator.randint(0, len(data))
        piece = generator.choice([data[at : at + generator.randint(1, 80)], b"", b""])
        piece = piece or generator.choice([*PIECES, *[b" ", b"\n", b"1"] * 5])
        data = data[:at] + piece * (LONG_REPEAT // len(piece)) + data[at:]
    return data


def damaged_files(name, sample):
    """Each is yielded after it is saved as IN."""
    sample = sample if isinstance(sample, bytes) else sample.encode()
    for number in range(CASES):
        is_long = number % CASES_PER_LONG_REPEAT == 1
        data = damaged(sample, random.Random(f"{name} {number}"), is_long)
        Path("IN").write_bytes(data)
        yield number, data


SEQUENCE_FILES = {name: text for name, (text, _) in SAMPLES.items()} | {
    "pasted": "My title\n;note\n>a x\n  1 MKVLA TWQRE 10\n;more\n 11 DF\n\n>b\nMK-L\n",
    "a3m": ">a\nMKVLAT\n>b\nM-cdVLaAT\n>c\nMKVL..-T\n",
    "interleaved phylip": "2 8\nfirst     MKVL\nsecond    MK-L\n\nATWQ\nAT-Q\n",
    "interleaved nexus": (
        "#NEXUS\nbegin data; dimensions ntax=2 nchar=4;\nformat datatype=dna gap=~ matchchar=. "
        "interleave;\nmatrix\n'a b' AC [1]\nc .{AG}\n\n'a b' GT\nc ~.\n;end;\n"
        "begin sets; charset x = 1-4; end;\n"
    ),
    "sequential phylip": "2 12\nSalmonellaMKVLA\nTWQREDF\nDrosophilaMK-LA\nTWQ-EDF\n",
    "annotated stockholm": (
        "# STOCKHOLM 1.0\n#=GF ID x\n#=GS a AC P1\n\na ACG\n#=GR a SS (..\nb A-G\n#=GC RF x.x\n\n"
        "a UU\n#=GR a SS .)\nb U-\n#=GC RF xx\n//\n"
    ),
    "xml": macsim({"a": "ac-de", "b": "ACWDE"}, "1 1 0 1 0"),
    "gzip": gzip.compress(fasta(family(3)).encode(), mtime=0),
}
# Their readers add letters that are not in the text.
RECODED = ("interleaved nexus", "gzip")


@pytest.mark.parametrize("name", SEQUENCE_FILES)
def test_sequence_files(name):
    for number, data in damaged_files(name, SEQUENCE_FILES[name]):
        with case((number, data)):
            records, text = load_records("IN"), data.upper()
            for residues in records.residues if name not in RECODED else ():
                rest = iter(text)
                assert all(letter in rest for letter in residues.upper())
            alignment = colinea.read_alignment("IN")
            assert [row.replace("-", "").encode() for row in alignment.rows] == records.residues


def plain_fasta(text):
    """The records of a text that is known to be valid, line by line."""
    records = []
    for line in text.split("\n"):
        if line.lstrip(" \t\xa0\ufeff").startswith(">"):
            records.append([line.partition(">")[2].rstrip(), ""])
        elif records and not line.lstrip(" \t").startswith((";", "#")):
            records[-1][1] += re.sub(r"[^A-Za-z*?]", "", line)
    return [(name, residues.encode()) for name, residues in records]


@pytest.mark.parametrize("name", ["fasta", "pasted"])
def test_fasta_agrees_with_a_plain_reading_in_pieces_of_any_size(name):
    for number, data in damaged_files(name, SEQUENCE_FILES[name]):
        text = Path("IN").read_text("utf-8-sig", "surrogateescape")
        size = max(number % 97 + 1, len(text) // 500)
        pieces = (text[start : start + size] for start in range(0, len(text), size))
        with case((number, data)):
            batches = parse_fasta(pieces, "IN", False, {})
            found = [each for batch in batches for each in zip(*batch, strict=True)]
            assert found == plain_fasta(text)


def awkward_alignment(generator):
    words = [*PIECES, b" ", b" ", b"a", b"a", b"Name:", b"MSF:", b"end;", b"matrix", b"12"]
    names = [
        b"".join(generator.choices(words, k=generator.randint(0, 4))).decode(
            "utf-8", "surrogateescape"
        )
        for _ in range(generator.randint(1, 4))
    ]
    letters = generator.choice(["ACGT-", "acgun--", "MKVLUOJBZXmkvl*?--", "A------"])
    width = generator.choice([1, 2, 10, 50, 60, 61, 130])
    rows = ["".join(generator.choices(letters, k=width)) for _ in names]
    rows[-1] = letters[0] + rows[-1][1:]  # a file without residues is refused
    return colinea.read_alignment(zip(names, rows, strict=True))


def unknowns_alike(row):
    text = row if isinstance(row, str) else row.decode()
    return re.sub("(?i)[*?BJOUZNX]", "X", text)


@pytest.mark.parametrize("format", FORMATS)
def test_whatever_is_written_is_read_back(format):
    for number in range(CASES):
        alignment = awkward_alignment(random.Random(number))
        stream = io.BytesIO()
        with case((number, list(alignment))):
            colinea.write_alignment(alignment, stream, format)
            stream.seek(0)
            try:
                if format == "a3m":
                    rows, expected = load_records(stream).residues, alignment.records.residues
                else:
                    rows, expected = colinea.read_alignment(stream).rows, alignment.rows
            except colinea.ColineaError as error:
                raise AssertionError(stream.getvalue()) from error
            if format in ("a2m", "a3m"):
                rows, expected = ([row.upper() for row in each] for each in (rows, expected))
            if format in ("a2m", "a3m", "nexus"):
                rows, expected = (
                    [unknowns_alike(row) for row in each] for each in (rows, expected)
                )
            assert rows == expected, stream.getvalue()


def follow(tree):
    assert sorted(tree.leaves(tree.root)) == list(range(tree.leaf_count))
    colinea.align(zip(RECORDS.names, RECORDS.residues, strict=True), tree=tree, threads=1)


PDB = pdb("MKVL", backbone(4))
FEATURE = "<fitem><ftype>TRANSMEM</ftype><fstart>1</fstart><fstop>2</fstop></fitem>"
OTHER_FILES = {
    "newick": (
        "[&U]((a:1,'b x':0.5)0.9:1e-1,c[&record=3]:2,\"c\":1)root;\n",
        lambda: follow(tree_over(load_tree("IN"), RECORDS)),
    ),
    "mafft tree": ("3 4 0.1 0.2\n1 2 1 1\n1 3 0.5 0.5\n", lambda: follow(read_merges("IN"))),
    "distances": (
        "4\na 0 1 2 2\nb 1 0 2 2\nc 2 2 0 0\nc_2 2 2 0 0\n",
        lambda: follow(cluster(read_distances("IN", RECORDS))),
    ),
    "matrix": (
        str(substitution_matrices.load("NUC.4.4").select("ACGT")),
        lambda: colinea.align(["ACGT", "AGT"], "fast", matrix=read_matrix("IN"), threads=1),
    ),
    "states": (">a\nHHEECC\n>b\nhhhxc\n>c\nCCC\n>c\nEEE\n", lambda: load_states("IN", RECORDS)),
    "uniprot": (uniprot("A_HUMAN", "P11111"), lambda: load_annotations("IN")),
    "xml": (macsim({"1abc_A": "ac-de"}, "1 1 0 1 0", FEATURE), lambda: load_annotations("IN")),
    "pdb": (PDB, lambda: load_chains("IN")),
    "chains": (
        pdb("MKVLATWY", backbone(8)) + pdb("MRVLSTW", backbone(7), "B"),
        lambda: colinea.align("IN", threads=1).confidence,
    ),
    "dot-bracket": (
        ">a\nGGGAAACCCA\n(((...))). (-1.20)\n>b\nGCGAAUACGC\n<<<[..>>>]\n",
        lambda: colinea.align("IN", "rna", threads=1).confidence,
    ),
    "folded seed": (
        "# STOCKHOLM 1.0\na GGG-AAACCC\n#=GR a SS .((....)).\nb GCGAAUACGC\n"
        "#=GC SS_cons <<<....>>>\n//\n",
        lambda: colinea.align("IN", "rna", threads=1).confidence,
    ),
    "constraints": (
        ">a/2-5\nCG-TA---\n>b\ncGGT----\n>a\n-----GGC\n>c\n---AAGGC\n",
        lambda: colinea.align(
            {"a": "ACGTAGGC", "b": "TTCGGTAC", "c": "GCCTTAAT"}, constraints="IN", threads=1
        ),
    ),
    "mmcif": (
        gemmi.read_pdb_string(PDB).make_mmcif_document().as_string(),
        lambda: load_chains("IN"),
    ),
}


@pytest.mark.parametrize("name", OTHER_FILES)
def test_other_files(name):
    sample, read = OTHER_FILES[name]
    Path("IN").write_text(sample)
    read()
    for number, data in damaged_files(name, sample):
        with case((number, data)):
            read()


def test_a_damaged_journal_costs_only_time():
    Path("in").mkdir()
    for number in range(3):
        Path(f"in/{number}.fa").write_text(fasta(family(2, 20, number)))

    def run():
        outcomes = colinea.align_files("in", "out", "fast", threads=1)
        figures = sorted((each.family, *each.report[:3]) for each in outcomes)
        return figures, {path: path.read_bytes() for path in Path("out").glob("*.fa*")}

    expected, journal = run(), Path("out/.colinea-journal")
    for number, data in damaged_files("journal", journal.read_bytes()):
        journal.write_bytes(data)
        with case((number, data)):
            assert run() == expected


# No value is an absolute path or an address, so all that a case can touch is in its own folder.
VALUES = ["IN", "ALN", "TREE", "OUT", "MORE", "no/such", ".", "", "-", "0", "1", "2", "-1", "0.5"]
VALUES += ["1e99", "nan", "inf", "9" * 30, "x" * 300, "\udcff", "dna", "protein", "fast", "tree"]
VALUES += ["clustal", "msf", "gcg", "import", "gap_open=nan", "seed=-1", "matrix=ALN", "effort=inf"]
STARTS = {
    "mafft": "IN",
    "muscle": "-align IN -output OUT",
    "muscle3": "-in IN",
    "clustalo": "-i IN",
    "clustalw": "-infile=IN",
    "kalign": "-i IN",
    "famsa": "IN OUT",
    "align": "IN",
    "add": "ALN IN",
    "merge": "ALN ALN",
    "batch": "IN -o MORE -t 1",
}


def flags_of(name):
    """Whether each takes a value."""
    if name in shims.SHIMS:
        module = import_module(f"colinea.cli.shims.{shims.SHIMS[name]}")
        return {f"-{flag}": each.takes_value for flag, each in module.FLAGS.items()}
    actions = cli.make_parser(name)._actions
    flags = {flag: each.nargs != 0 for each in actions for flag in each.option_strings}
    flags.pop("--scheduler", None)
    return flags


@pytest.mark.parametrize("name", STARTS)
def test_command_lines(name, tmp_path, monkeypatch, capsysbinary):
    alignment = colinea.align(family(3, 20))
    files = {"IN": fasta(family(3, 20)), "ALN": written(alignment, "fasta")}
    files["TREE"] = "(seq1,seq2,seq3);"
    flags = flags_of(name)
    for number in range(CASES):
        generator = random.Random(f"{name} {number}")
        argv = STARTS[name].split() if generator.random() < 0.9 else []
        for flag in generator.choices(list(flags), k=generator.randint(1, 3)):
            has_value = flags[flag] != (generator.random() < 0.05)
            value = [generator.choice(VALUES)] if has_value else []
            argv += ["=".join([flag, *value])] if name == "clustalw" else [flag, *value]
        (tmp_path / str(number)).mkdir()
        monkeypatch.chdir(tmp_path / str(number))
        monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(files["IN"].encode())))
        monkeypatch.setattr("sys.stderr", messages := io.StringIO())
        for path, text in files.items():
            Path(path).write_text(text)
        with case((number, argv)):
            status = shims.main(name, argv) if name in shims.SHIMS else cli.main([name, *argv])
            assert status in (0, 1, 2)
            assert capsysbinary.readouterr().out or messages.getvalue() or not status
            assert not list(Path().rglob("*.partial"))
