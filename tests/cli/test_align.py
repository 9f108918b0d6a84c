import io
import json
import os
import pty
import re
import signal
import subprocess
import sys

import pytest

import colinea
from evolve import tree_family
from simulate import AMINO_ACIDS, BASES, family, fasta, random_sequence

COMMAND = [sys.executable, "-m", "colinea"]
SEQUENCES = family(4)


@pytest.fixture
def source(tmp_path):
    (tmp_path / "in.fa").write_text(fasta(SEQUENCES))
    return tmp_path / "in.fa"


def test_file_pipe_and_library_agree(colinea_main, source, tmp_path):
    assert colinea_main("align", source, "-o", tmp_path / "out.fa") == (0, b"", "")
    assert colinea.read_alignment(tmp_path / "out.fa") == colinea.align(SEQUENCES)
    piped = subprocess.run([*COMMAND, "align", "-"], input=source.read_bytes(), capture_output=True)
    assert (piped.stdout, piped.stderr) == ((tmp_path / "out.fa").read_bytes(), b"")


def test_bad_input_is_one_line_and_harms_no_file(colinea_main, source, tmp_path):
    source.write_text(">a\nMK%V\n")
    (tmp_path / "out.fa").write_text("old")
    message = f"colinea: error: {source}: record 1 ('a'), line 2: '%' is not a residue or a gap\n"
    assert colinea_main("align", source, "-o", tmp_path / "out.fa") == (1, b"", message)
    assert (tmp_path / "out.fa").read_text() == "old"


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        (["--method", "best"], 2, "unknown method"),
        (["--threads", "0"], 2, "threads must be"),
        (["--set", "seed=x"], 2, "takes a whole number"),
        (["--set", "colour=red"], 2, "no setting"),
        (["--nonsense"], 2, "unrecognized"),
        (["-o", "no/such/folder.fa"], 1, "there is no folder"),
        (["-o", "."], 1, "is a folder"),
    ],
)
def test_bad_options(colinea_main, source, options, status, message):
    result = colinea_main("align", source, *options)
    assert result[:2] == (status, b"")
    assert message in result[2]


def test_a_setting_is_read_as_its_type_and_not_as_its_default(colinea_main, source):
    for setting in ("effort=0.5", "unalign=0.25", "easy=0", "easy=1e-1"):
        assert colinea_main("align", source, "--set", setting)[0] == 0


def test_a_missing_input(colinea_main):
    assert colinea_main("align", "no.fa") == (
        1,
        b"",
        "colinea: error: no.fa: No such file or directory\n",
    )


def test_a_warning_is_printed_even_when_quiet(colinea_main, source):
    source.write_text(">a\nMKV\n>b\n")
    status, output, messages = colinea_main("align", source, "--quiet")
    assert (status, output) == (0, b">a\nMKV\n>b\n---\n")
    assert messages.startswith(f"colinea: warning: {source}: record 2 ('b')")


def test_a_terminal_shows_progress_and_ctrl_c_leaves_no_file(source, tmp_path):
    source.write_text(fasta(random_sequence(2000, k) for k in range(150)))
    screen, terminal = pty.openpty()
    command = [*COMMAND, "align", source, "-m", "accurate", "-o", tmp_path / "out.fa"]
    with subprocess.Popen(
        command, stderr=terminal, env=os.environ | {"TQDM_NCOLS": "80", "TQDM_NROWS": "24"}
    ) as process:
        os.close(terminal)
        shown = b""
        while b"%|" not in shown:
            shown += os.read(screen, 1000)
        process.send_signal(signal.SIGINT)
    os.close(screen)
    assert (process.returncode, list(tmp_path.iterdir())) == (130, [source])


@pytest.mark.parametrize("letters", [AMINO_ACIDS, BASES])
@pytest.mark.parametrize("count", [4, 60])
def test_start_up_imports_no_heavy_library(tmp_path, count, letters):
    source, rows = tmp_path / "in.fa", tree_family(count, 200, 0, change=0.08, letters=letters)
    source.write_text(fasta([row.replace("-", "") for row in rows]))
    # NumPy 1 imports all its parts at once.
    script = "import sys, numpy; known = set(sys.modules); from colinea.cli import main; "
    script += "main(sys.argv[1:]); print(*sys.modules.keys() - known)"
    result = subprocess.run(
        [sys.executable, "-c", script, "align", source], capture_output=True, check=True
    )
    heavy = {
        "Bio",
        "scipy",
        "torch",
        "tqdm",
        "multiprocessing",
        "xopen",
        "numpy.ma",
        "numpy.random",
    }
    heavy |= {"colinea.io.readers", "colinea.io.writers", "colinea.io.newick", "colinea.batch"}
    heavy |= {"colinea.data.markup", "colinea.io.words", "colinea.io.dots"}
    assert not heavy & set(result.stdout.decode().split())


def test_score(colinea_main, tmp_path):
    (tmp_path / "test.fa").write_text(fasta(["ACDE-", "ACD-E"]))
    (tmp_path / "ref.fa").write_text(fasta(["ACDE", "ACDE"]))
    arguments = "score", tmp_path / "test.fa", "--ref", tmp_path / "ref.fa"
    assert colinea_main(*arguments)[1].startswith(b"SP\t0.7500\nTC\t0.7500\n")
    assert (
        json.loads(colinea_main(*arguments, "--json")[1]).items()
        >= {"sp": 0.75, "tc": 0.75}.items()
    )


def test_the_tree_the_distances_and_the_format(colinea_main, source, tmp_path):
    out, tree, table = (tmp_path / name for name in ("out.phy", "tree.nwk", "out.dist"))
    options = "-o", out, "--tree-out", tree, "--distances-out", table, "--order", "tree"
    assert colinea_main("align", source, *options) == (0, b"", "")
    alignment = colinea.read_alignment(out)
    assert out.read_text().startswith(f" 4 {alignment.width}\n")
    assert re.findall(r"seq\d", tree.read_text()) == alignment.names
    pairs = [pair for pair in zip(*alignment.rows[:2], strict=True) if "-" not in pair]
    differing = sum(a != b for a, b in pairs) / len(pairs)
    assert table.read_text().split()[:4] == [
        "4",
        alignment.names[0],
        "0.000000",
        f"{differing:.6f}",
    ]
    assert colinea_main("align", source, "--tree-in", tree) == colinea_main("align", source)


def test_a_matrix_from_a_file(colinea_main, source, tmp_path):
    from Bio.Align import substitution_matrices

    (tmp_path / "matrix").write_text(str(substitution_matrices.load("PAM30")))
    options = "align", source, "-m", "fast", "--set", "gap_open=3.5", "--set"
    expected = colinea.align(SEQUENCES, "fast", matrix="PAM30", gap_open=3.5)
    output = colinea_main(*options, f"matrix={tmp_path / 'matrix'}")[1]
    assert (
        colinea.read_alignment(io.BytesIO(output)) == expected != colinea.align(SEQUENCES, "fast")
    )


def test_alternatives_and_details(colinea_main, source, tmp_path):
    options = "--alternatives", tmp_path / "ranked", "--details", tmp_path / "details.json"
    assert colinea_main("align", source, "-m", "palign", *options)[0] == 0
    best = colinea.align(SEQUENCES, "palign")
    for rank, expected in enumerate([best, *best.alternatives], 1):
        assert colinea.read_alignment(tmp_path / "ranked" / f"{rank}.fa") == expected
    assert set(json.loads((tmp_path / "details.json").read_text())) > set(best.details)
