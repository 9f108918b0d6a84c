"""The commands that judge alignments, when the machine or the input lets them down."""

import os
import resource
import select
import shlex
import signal
import subprocess
import sys
import time

import pytest

import colinea
from proteins import backbone, pdb
from simulate import fasta, true_alignment

COLINEA = [sys.executable, "-m", "colinea"]
# Each writes the file `out` from `in.fa` and `small`.
WRITERS = {
    "view": ["view", "in.fa", "-o", "out"],
    "advise": ["advise", "in.fa", "--run", "-o", "out"],
    "export": ["benchmark", "-o", "results", "--export", "out"],
}


@pytest.fixture
def folder(tmp_path, small_set, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.fa").write_text(fasta(true_alignment(6, 200, change=0.05)))
    colinea.benchmark(small_set, ["fast", "F.NJ.P"], "results", threads=1)
    return tmp_path


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def with_room_for(size, *words):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))

    return subprocess.run(
        [*COLINEA, *words],
        preexec_fn=limit,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        text=True,
    )


@pytest.mark.parametrize("words", [*WRITERS.values(), ["explore", "in.fa", "-o", ".", "-s", "*.P"]])
def test_a_full_disk_harms_no_file(folder, words):
    for name in ("out", "ranking.tsv"):
        (folder / name).write_text("old")
    before, result = contents(folder), with_room_for(1000, *words)
    assert (result.returncode, result.stderr.count("\n"), contents(folder)) == (1, 1, before)


def test_a_full_disk_keeps_the_finished_runs(folder):
    room = (folder / "results").stat().st_size
    result = with_room_for(room, "benchmark", "small", "-m", "strategies", "-o", "results")
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert colinea.read_results("results").succeeded[:, 0].all()


@pytest.mark.parametrize(
    "words", [["score", "in.fa"], ["view", "in.fa", "-o", "-"], ["benchmark", "-o", "results"]]
)
def test_a_closed_pipe_is_silent(folder, words):
    reader, writer = os.pipe()
    os.close(reader)
    result = subprocess.run([*COLINEA, *words], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (result.returncode, result.stderr) == (141, b"")


@pytest.mark.parametrize(
    "words",
    [*WRITERS.values(), ["explore", "in.fa", "-o", "out"], ["benchmark", "small", "-o", "out"]],
)
def test_a_read_only_folder_is_refused_first(folder, colinea_main, monkeypatch, words):
    monkeypatch.setattr(os, "access", lambda *_: False)  # no permission stops root
    before = contents(folder)
    status, output, message = colinea_main(*words)
    assert (status, output, "no permission" in message, contents(folder)) == (1, b"", True, before)


@pytest.mark.parametrize(
    "words",
    [
        ["view", "in.fa", "-o", "link"],
        ["view", "in.fa", "--structures", ".", "-o", "seq1.pdb"],
        ["advise", "in.fa", "--run", "-o", "link"],
        ["advise", "results", "--train", "-o", "results"],
        ["benchmark", "-o", "results", "--export", "results"],
        ["benchmark", "small", "-o", "new", "--report", "new"],
        ["benchmark", "small", "-o", "results", "--export", "small/ref/sup_0.fa"],
    ],
)
def test_no_output_replaces_an_input(folder, colinea_main, words):
    os.link("in.fa", "link")
    (folder / "seq1.pdb").write_text(pdb("MKV", backbone(3)))
    before = contents(folder)
    assert (colinea_main(*words)[0], contents(folder)) == (2, before)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_stopped_benchmark_keeps_its_runs_and_leaves_nothing_behind(folder, stop):
    os.mkfifo("pipe")
    (scratch := folder / "scratch").mkdir()
    code = "import time; held = open('pipe', 'w'); time.sleep(60)"
    slow = f"slow={shlex.join([sys.executable, '-S', '-c', code])}"
    process = subprocess.Popen(
        [*COLINEA, "benchmark", "small", "-m", "fast", "--command", slow, "-t", "1", "-o", "new"],
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    with (folder / "pipe").open() as held:
        process.send_signal(stop)
        assert select.select([held], [], [], 20)[0], "the program still holds the pipe"
    assert process.wait() == (130 if stop == signal.SIGINT else -stop)
    deadline = time.monotonic() + 20
    while list(scratch.iterdir()):
        assert time.monotonic() < deadline
        time.sleep(0.01)
    kept = colinea.read_results("new")["cpu_seconds"]
    assert (colinea.benchmark("small", ["fast"], "new")["cpu_seconds"] == kept).all()


def test_results_can_be_read_after_a_kill_in_mid_write(folder):
    before = colinea.read_results("results")["sp"]
    code = """
import os, sqlite3
file = sqlite3.connect("results")
file.executescript("PRAGMA cache_size = 1; BEGIN; UPDATE runs SET error = zeroblob(99999)")
os._exit(0)
"""
    subprocess.run([sys.executable, "-c", code], check=True)
    assert (folder / "results-journal").exists()
    assert (colinea.read_results("results")["sp"] == before).all()


@pytest.mark.parametrize("name", ["caf\udce9.fa", "a\nb.fa", "\x1b[2J.fa"])
def test_a_family_that_no_table_could_name_is_refused(small_set, name):
    (small_set / "in" / name).write_text(">a\nMKV\n")
    with pytest.raises(colinea.InputError, match="rename the file"):
        colinea.benchmark(small_set, ["fast"])


ODD = {
    "one row": ">a\nMKV\n",
    "an empty row": ">a\nMKV\n>b\n---\n>c\nM-V\n",
    "only gaps": ">a\n--\n>b\n--\n",
    "no columns": ">a\n>b\n",
    "nothing aligned": ">a\nM-\n>b\n-K\n",
    "one name": ">a\nMKV\n>a\nMKV\n>a\nM-W\n",
    "no names": ">\nM*?\n>\nx-x\n",
    "ragged": ">a\nMKV\n>b\nMK\n",
}


@pytest.mark.parametrize("text", ODD.values(), ids=ODD)
def test_an_odd_input_gives_a_result_or_one_line(tmp_path, colinea_main, monkeypatch, text):
    monkeypatch.chdir(tmp_path)
    for part in ("in", "ref"):
        (tmp_path / part).mkdir()
        (tmp_path / part / "a.fa").write_text(text)
    source = "in/a.fa"
    for words in (
        ["score", source, "--json"],
        ["score", source, "--ref", source, "--json"],
        ["view", source, "-o", "page"],
        ["view", source, "--ref", source, "-o", "page"],
        ["advise", source, "--json"],
        ["explore", source, "-o", "all", "-s", "?.NJ.CI"],
        ["explore", source, "-o", "all", "-s", "F.NJ.P", "--ref", source],
    ):
        status, output, message = colinea_main(*words)
        assert b"NaN" not in output
        assert status == 0 or (status, message.count("\n")) == (1, 1), words
    words = "benchmark", ".", "-m", "amps:gap_penalty=8,9", "--statistics", "--export", "runs"
    assert colinea_main(*words)[0] == colinea_main("score", source, "--ref", source)[0]
