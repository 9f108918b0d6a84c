"""The command lines that real pipelines use, and what they rely on."""

import gzip
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from Bio import AlignIO, Phylo

import colinea
from colinea.cli.shims import SHIMS
from simulate import BASES, family, fasta, reverse_complement

PROTEINS, GENES = family(5, 100), family(5, 100, change=0.1, letters=BASES)
NAMES = [f"seq{k}" for k in range(1, 6)]
TREE = "((seq1:1,seq4:1):1,(seq3:1,(seq2:1,seq5:1):1):1);"
BANNERS = ("famsa", "clustalw")


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("IN").write_text(fasta(PROTEINS))
    Path("DNA").write_text(fasta(GENES))
    Path("TREE").write_text(TREE)
    Path("MERGES").write_text("2 5 1 1\n3 2 1 1\n1 4 1 1\n1 2 1 1\n")
    Path("NEW").write_text(f">new one\n{PROTEINS[0][:50]}WWWWWW{PROTEINS[0][50:]}\n")
    colinea.write_alignment(colinea.align(PROTEINS), "ALN")
    colinea.write_alignment(colinea.align({"a": PROTEINS[1], "b": PROTEINS[2][5:]}), "ALN2")


def read(text):
    return colinea.read_alignment(io.StringIO(text))


def leaves(path):
    return [leaf.name for leaf in Phylo.read(path, "newick").get_terminals()]


@pytest.mark.parametrize(
    "line",
    [
        "famsa IN OUT -t 2",
        "famsa -t 2 IN OUT",
        "mafft --localpair --maxiterate 1000 --anysymbol IN",
        "mafft --thread 2 --anysymbol --memsave IN",
        "mafft --preservecase --inputorder --thread -1 --parttree IN",
        "mafft --quiet --anysymbol --thread 1 --auto IN",
        "mafft --localpair --maxiterate 1000 --ep 0.123 --quiet IN",
        "mafft --thread 1 --retree 1 --maxiterate 0 --treeout --randomseed 7 IN",
        "linsi --thread 2 IN",
        "ginsi IN",
        "einsi IN",
        *(f"{name} IN" for name in ("fftns", "fftnsi", "nwns", "nwnsi")),
        *(f"mafft-{name} IN" for name in ("linsi", "einsi", "ginsi")),
        "mafft --progress /dev/null IN",
        "muscle3 -refine -in ALN -out OUT",
        "clustalw2 -infile=IN -outorder=input -output=fasta -outfile=OUT -case=upper",
        "muscle -align IN -output OUT",
        "muscle -super5 IN -output OUT -amino -threads 2 -consiters 2 -refineiters 100",
        "muscle -quiet -maxiters 2 -in IN -out OUT",
        "muscle3 -quiet -in IN -out OUT -tree1 T1 -tree2 T2 -seqtype protein",
        "clustalo -i IN -t Protein --threads 1 -o OUT",
        "kalign -i IN -o OUT -format fasta --nthreads 2",
        "clustalw -INFILE=IN -OUTORDER=INPUT -OUTPUT=FASTA -OUTFILE=OUT -GAPOPEN=10 -GAPEXT=0.2 "
        "-PWGAPOPEN=10 -PWGAPEXT=0.1",
    ],
)
def test_a_plain_call_gives_colineas_alignment_in_input_order(call, line):
    output, messages = call(line)
    text = Path("OUT").read_text() if "OUT" in line else output
    assert read(text) == colinea.align(PROTEINS)
    is_muscle_5 = "-output OUT" in line
    assert len(text.splitlines()[1]) == (80 if is_muscle_5 else 60)
    assert line.startswith(BANNERS) or not messages


@pytest.mark.parametrize(
    ("line", "status", "on_stdout", "pattern"),
    [
        ("mafft --version", 0, False, r"v7\.505 \("),
        ("mafft --help", 1, False, r" *MAFFT v7\.505"),
        ("linsi --nonsense IN", 1, False, r" *MAFFT v7\.505"),
        ("muscle -version", 0, True, r"muscle 5\."),
        ("muscle3 -version", 0, True, r"MUSCLE v3\.8"),
        ("clustalo --version", 0, True, r"1\.2\.4"),
        ("clustalo --help", 0, True, r"Clustal Omega - 1\.2\.4"),
        ("kalign --version", 0, True, r"kalign 3\.3\.5"),
        ("famsa -help", 0, False, r"FAMSA.*\n  version \S+ \("),
        ("clustalw -help", 0, True, r"\n* CLUSTAL 2\.1 Multiple Sequence Alignments"),
    ],
)
def test_a_probe_gives_the_compatible_version_and_then_the_true_one(
    call, line, status, on_stdout, pattern
):
    assert re.match(f"{pattern}.*Colinea {colinea.__version__}", call(line, status)[not on_stdout])


@pytest.mark.parametrize(
    ("line", "named"),
    [
        ("mafft --seed ALN --add NEW ALN", "--seed"),
        ("mafft --merge TREE IN", "TREE: line 1"),
        ("mafft --op nan IN", "--op nan"),
        ("mafft --bl 45 --add NEW ALN", "a matrix cannot be given when adding"),
        ("mafft --allowshift --add NEW ALN", "--allowshift"),
        ("mafft --allowshift --bl 45 IN", "--allowshift"),
        ("mafft --thread many IN", "--thread many"),
        ("mafft --keeplength IN", "--keeplength"),
        ("mafft --aamatrix IN IN", "IN: expected a line of letters"),
        ("mafft --treein TREE IN", "MAFFT's format"),
        ("mafft --treein MERGES --add NEW ALN", "cannot be given when adding"),
        ("mafft MISSING", "MISSING"),
        ("muscle -align IN -output OUT -stratified -clw", "-stratified"),
        ("muscle -in1 ALN -in2 ALN2", "-profile"),
        ("muscle -in IN -out OUT -clwout OUT", "named for two outputs"),
        ("clustalo -i IN --hmm-in H", "--hmm-in"),
        ("clustalo -i IN --outfmt=selex", "--outfmt selex"),
        ("clustalo -i IN -o ALN", "--force"),
        ("clustalo -i IN --maxnumseq 4", "--maxnumseq"),
        ("clustalo -i IN --distmat-in TREE", "square matrix"),
        ("clustalw -infile=IN -bootstrap=100", "-bootstrap"),
        ("kalign -i IN -o", "-o takes a value"),
        ("famsa -pid IN OUT", "-dist_export"),
        ("famsa -dist_export IN IN", "would replace an input"),
        ("clustalw -infile=ALN -tree -kimura", "-kimura"),
        ("clustalw -infile=ALN -tossgaps", "-tossgaps"),
    ],
)
def test_what_cannot_be_honoured_is_refused_by_name(call, line, named):
    assert named in call(line, 1)[1].splitlines()[-1]
    assert not Path("OUT").exists()


def test_a_setting_with_no_counterpart_is_not_silently_ignored(call):
    assert "-pwgapopen has no counterpart" in call("clustalw -infile=IN -pwgapopen=3")[1]


def test_mafft_lowers_dna_unless_asked_not_to(call):
    rows = colinea.align(GENES).rows
    lowered = read(call("mafft --auto --adjustdirection --thread 1 --nuc DNA")[0])
    assert lowered.rows == [row.lower() for row in rows]
    assert read(call("mafft --anysymbol DNA")[0]).rows == rows
    assert read(call("clustalo -i DNA -t DNA --threads 1")[0]).rows == rows


def test_mafft_marks_a_flipped_record(call):
    Path("DNA").write_text(fasta([*GENES[:4], reverse_complement(GENES[4])]))
    output, _ = call("mafft --reorder --anysymbol --nomemsave --adjustdirection --thread 2 DNA")
    expected = zip([*NAMES[:4], "_R_seq5"], colinea.align(GENES).rows, strict=True)
    assert dict(iter(read(output))) == dict(expected)


def test_mafft_trees(call):
    Path("IN").write_text(fasta(PROTEINS).replace("seq2", "seq2 (a b)"))
    call("mafft --retree 0 --treeout IN")
    lines = re.findall(r"^\d+_.*", Path("IN.tree").read_text(), re.MULTILINE)
    assert sorted(lines) == ["1_seq1", "2_seq2__a_b_", "3_seq3", "4_seq4", "5_seq5"]
    assert leaves("IN.tree") == lines
    assert read(call("mafft --treein MERGES IN")[0]).rows == colinea.align(PROTEINS, tree=TREE).rows


def test_given_trees_are_followed(call):
    expected = colinea.align(PROTEINS, tree=TREE, order="tree")
    output, _ = call("clustalo -i IN --guidetree-in=TREE --output-order=tree-order")
    assert read(output) == expected
    call("famsa -gt import TREE -gz -t 2 IN OUT")
    assert sorted(read(gzip.decompress(Path("OUT").read_bytes()).decode())) == sorted(expected)
    call("famsa -gt_export IN OUT")
    assert sorted(leaves("OUT")) == NAMES


@pytest.mark.filterwarnings("ignore::colinea.ColineaWarning")
@pytest.mark.parametrize(
    ("line", "options"),
    [
        ("mafft --add NEW ALN", {}),
        (
            "mafft --preservecase --inputorder --thread -1 --keeplength --add NEW ALN",
            {"keep_length": True},
        ),
        ("mafft --preservecase --inputorder --addfragments NEW ALN", {"fragments": True}),
        ("clustalw -profile1=ALN -profile2=NEW -sequences -outorder=input -outfile=OUT", {}),
    ],
)
def test_adding_gives_the_old_rows_and_then_the_new(call, line, options):
    output, _ = call(line)
    text = Path("OUT").read_text() if "OUT" in line else output
    assert read(text).rows == colinea.add("ALN", "NEW", **options).rows


def test_clustalo_puts_the_new_rows_first(call):
    call("clustalo --in NEW --profile1 ALN --out OUT")
    assert colinea.read_alignment("OUT") == colinea.add("ALN", "NEW")[[5, 0, 1, 2, 3, 4]]


@pytest.mark.parametrize(
    "line",
    [
        "muscle -in1 ALN -in2 ALN2 -out OUT -quiet -profile",
        "clustalw -profile1=ALN -profile2=ALN2 -outorder=input -outfile=OUT",
        "clustalo --p1 ALN --p2 ALN2 -o OUT",
        "mafft --addprofile ALN2 --out OUT ALN",
        "famsa ALN ALN2 OUT",
    ],
)
def test_profile_against_profile(call, line):
    call(line)
    assert colinea.read_alignment("OUT") == colinea.merge("ALN", "ALN2")


def test_mafft_maps(call):
    row = read(call("mafft --add NEW --mapout ALN")[0])[5]
    header, _, *lines = Path("NEW.map").read_text().splitlines()
    letters, positions, columns = zip(*(line.split(", ") for line in lines), strict=True)
    assert (header, "".join(letters)) == (">new one", Path("NEW").read_text().split()[-1])
    assert positions == tuple(str(k + 1) for k in range(len(letters)))
    assert [k + 1 for k, x in enumerate(row) if x != "-"] == [int(c) for c in columns if c != "-"]
    call("mafft --add NEW --compactmapout ALN")
    expected = f"51W - 56W > {columns[49]}v{int(columns[49]) + 1}"
    assert Path("NEW.map").read_text().splitlines()[1:] == [">new one", expected]


def test_clustalw_names_its_own_files(call):
    shutil.copy("IN", "family.fasta")
    call("clustalw -INFILE=family.fasta")
    assert [record.id for record in AlignIO.read("family.aln", "clustal")] == leaves("family.dnd")
    call("clustalw align -infile=family.fasta -output=gcg -outfile=OUT")
    assert len(AlignIO.read("OUT", "msf")) == 5
    assert "would replace the input" in call("clustalw family.fasta -output=fasta", 1)[1]


def test_an_output_that_is_held_open_is_written_in_place(call):
    with Path("OUT").open("w+") as held:
        call("clustalo --in IN --out OUT --force")
        assert read(held.read()) == colinea.align(PROTEINS)


def test_a_mixture_does_not_stop_a_pipeline(call):
    Path("IN").write_text(fasta([*PROTEINS, GENES[0]]))
    output, messages = call("mafft IN")
    assert (len(read(output)), "record 6" in messages) == (6, True)


@pytest.fixture
def shell(shims):
    """Only the shims are on PATH, and the environment is hostile to Python."""

    def run(line, **options):
        environment = {"PATH": os.fspath(shims), "PYTHONHOME": "/nowhere", "PYTHONPATH": "."}
        Path("numpy.py").write_text("raise SystemExit('the wrong NumPy')")
        command = [shutil.which("bash"), "-c", line]
        options |= {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "timeout": 60}
        return subprocess.run(command, env=environment, text=True, check=True, **options).stdout

    return run


@pytest.mark.parametrize(
    "line",
    [
        "kalign -n 2 -o >({cat})",
        "clustalo -i <({cat} IN) --threads=2 --force -o >({cat})",
        "clustalo -i - --threads=1",
        "muscle3",
    ],
)
def test_pipes(shell, line):
    output = shell(line.format(cat=shutil.which("cat")), input=fasta(PROTEINS))
    assert read(output) == colinea.align(PROTEINS)


def test_any_line_length(call):
    assert call(f"clustalo -i IN --wrap {10**30}")[0].count("\n") == 10


def test_one_sequence(shell):
    assert shell("clustalo -i - --threads=1", input=">a\nMKV\n") == ">a\nMKV\n"


def test_famsa_frames_its_output(shell):
    output = shell("famsa STDIN STDOUT", input=fasta(PROTEINS))
    assert (output[:5], output[-6:]) == ("FAMSA", "Done!\n")
    assert read("\n".join(output.split("\n")[2:-2])) == colinea.align(PROTEINS)


def test_kalign_leaves_an_inherited_stdin_alone(shell):
    reader, writer = os.pipe()
    shell("kalign -i IN -o OUT.a3m -format fasta", stdin=reader)
    os.close(reader)
    os.close(writer)
    assert Path("OUT.a3m").read_bytes() == Path("ALN").read_bytes()


def test_the_folder_can_be_rewritten_but_a_real_program_is_never_replaced(colinea_main, tmp_path):
    for _ in range(2):
        assert colinea_main("shims", "bin") == (0, b"", "")
    assert {path.name for path in Path("bin").iterdir() if os.access(path, os.X_OK)} == set(SHIMS)
    Path("bin/kalign").write_text("real")
    assert colinea_main("shims", "bin")[0] == 1
    assert Path("bin/kalign").read_text() == "real"


FORMAT_1 = """#!/bin/sh
# Written by `colinea shims`, format 1.
exec {python} -I -c 'import sys; sys.path[:] = {libraries}; from colinea.cli.shims import \
stand_in; stand_in('"'"'mafft'"'"', '"'"'fast'"'"')' "$@"
"""


def test_a_script_of_format_1_runs_and_can_be_replaced(colinea_main):
    package = os.fspath(Path(colinea.__file__).parents[1])
    libraries = json.dumps([*filter(None, sys.path), package]).replace("'", "'\"'\"'")
    script = Path("old/mafft")
    script.parent.mkdir()
    script.write_text(FORMAT_1.format(python=shlex.quote(sys.executable), libraries=libraries))
    script.chmod(0o755)
    output = subprocess.run([script, "IN"], check=True, capture_output=True, text=True).stdout
    assert read(output) == colinea.align(PROTEINS, "fast")
    assert colinea_main("shims", "old") == (0, b"", "")
