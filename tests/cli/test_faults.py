"""Whatever befalls a command or a shim, nothing is lost or left half-written."""

import ctypes
import gzip
import os
import resource
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest

import colinea
from colinea import cli
from colinea.cli import shims
from colinea.io.streams import Outputs
from simulate import family, fasta

# Each reads IN and writes OUT. Where there is a second output, it is MORE.
COMMANDS = [
    "colinea align IN -o OUT --tree-out MORE",
    "colinea add IN NEW -o OUT --confidence MORE",
    "colinea add IN NEW --keep-length -o OUT --deleted MORE",
    "colinea add IN NEW --keep-length -f clustal -o OUT --deleted MORE",
    "colinea merge IN NEW -o OUT --distances-out MORE",
]
SHIMS = [
    "mafft --out OUT --add NEW --compactmapoutfile MORE IN",
    "muscle -align IN -output OUT -guidetreeout MORE",
    "muscle3 -in IN -out OUT -tree1 MORE",
    "clustalo -i IN -o OUT --force --distmat-out MORE",
    "clustalw -align -infile=IN -outfile=OUT -newtree=MORE",
    "kalign -i IN -o OUT",
    "famsa IN OUT",
]
TWO_OUTPUTS = [line for line in COMMANDS + SHIMS if "MORE" in line]
SEQUENCES = family(5, 200)


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    colinea.write_alignment(colinea.align(SEQUENCES), "IN")
    Path("NEW").write_text(fasta(SEQUENCES[:1]).replace("seq1", "new"))


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.fixture
def run(capsys):
    """Gives the exit status and the last message."""

    def run(line):
        name, *argv = line.split()
        status = cli.main(argv) if name == "colinea" else shims.main(name, argv)
        return status, "".join(capsys.readouterr().err.splitlines()[-1:])

    return run


def start(line, **options):
    name, *argv = line.split()
    shim = ["-c", f"from colinea.cli.shims import stand_in; stand_in({name!r}, 'auto')"]
    command = [sys.executable, *(["-m", "colinea"] if name == "colinea" else shim), *argv]
    return subprocess.Popen(command, **{"stderr": subprocess.PIPE, "text": True, **options})


def finish(process):
    messages = process.communicate(timeout=120)[1]
    return process.returncode, messages


def limit_files(size):
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))


@contextmanager
def files_limited_to(size):
    before = resource.getrlimit(resource.RLIMIT_FSIZE)[0]
    limit_files(size)
    try:
        yield
    finally:
        limit_files(before)


@pytest.mark.parametrize("exists", [False, True])
@pytest.mark.parametrize("line", COMMANDS + SHIMS)
def test_a_full_disk(run, line, exists):
    if exists:
        Path("OUT").write_text("old")
    before = contents()
    with files_limited_to(700):
        status, message = run(line)
    assert status == 1
    assert message.endswith(("OUT: File too large", "MORE: File too large"))
    assert contents() == before | ({"OUT": b""} if exists and line in SHIMS else {})


def test_a_journal_that_is_too_large_is_named(run):
    Path("NEW").write_text(">a\nMKV\n")
    with files_limited_to(100):
        status, message = run("colinea batch NEW -o OUT -t 1")
    assert (status, message.endswith(".colinea-journal: File too large")) == (1, True)


def test_the_file_that_is_too_large_is_the_one_named():
    def write_both():
        with Outputs() as outputs, outputs.open("MORE") as outer, outputs.open("OUT"):
            outer.write(bytes(100_000))

    with files_limited_to(700), pytest.raises(OSError, match="File too large: 'MORE'"):
        write_both()


@pytest.mark.parametrize("line", ["colinea align IN", "colinea score IN --json", "mafft IN"])
def test_a_full_disk_under_unbuffered_output(line):
    environment = os.environ | {"PYTHONUNBUFFERED": "1", "PYTHONDONTWRITEBYTECODE": "1"}
    with Path("OUT").open("w") as out:
        process = start(line, stdout=out, env=environment, preexec_fn=lambda: limit_files(9))
        status, message = finish(process)
    assert (status, message.partition("error: ")[2]) == (1, "standard output: File too large\n")


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize(
    ("line", "output"),
    [(line, "OUT") for line in COMMANDS] + [(line, "MORE") for line in TWO_OUTPUTS],
)
def test_an_output_named_as_the_input(run, line, output, link):
    if link:
        link("IN", output)
    before = contents()
    status, message = run(line if link else line.replace(output, "./IN"))
    assert (status > 0, "would replace an input" in message, contents()) == (True, True, before)


@pytest.mark.parametrize("line", SHIMS)
def test_a_shim_may_align_in_place_and_a_failure_keeps_the_input(run, line):
    before = contents()
    with files_limited_to(700):
        assert run(line.replace("OUT", "IN"))[0] == 1
    assert contents() == before
    assert run(line.replace("OUT", "IN"))[0] == 0
    assert {each.encode() for each in SEQUENCES} == set(
        colinea.read_alignment("IN").records.residues
    )


def test_outputs_that_are_named_by_default_do_not_replace_the_input(run):
    for name, line in [
        ("family.dnd", "clustalw family.dnd"),
        ("1.fa", "colinea align 1.fa -o OUT --alternatives ."),
    ]:
        Path(name).write_bytes(Path("IN").read_bytes())
        before = contents()
        assert ("would replace an input" in run(line)[1], contents()) == (True, before)


@pytest.mark.parametrize("link", [False, True])
@pytest.mark.parametrize("line", TWO_OUTPUTS)
def test_two_outputs_with_one_name(run, line, link):
    if link:
        Path("MORE").symlink_to("OUT")
    before = contents()
    status, message = run(line if link else line.replace("MORE", "./OUT"))
    assert (status > 0, "named for two outputs" in message, contents()) == (True, True, before)
    assert run(line.replace("MORE", os.devnull).replace("OUT", os.devnull))[0] == 0


def obey_permissions():
    """Even as root, which then loses CAP_DAC_OVERRIDE by PR_CAPBSET_DROP."""
    if os.getuid() == 0 and ctypes.CDLL(None).prctl(24, 1, 0, 0, 0):
        raise PermissionError


@pytest.mark.parametrize(
    "line", ["colinea align - -o OUT", "colinea batch IN -o .", "mafft --treeout IN"]
)
def test_a_read_only_folder(line):
    before = contents()
    Path().chmod(0o555)
    try:
        process = start(line, stdin=subprocess.PIPE, preexec_fn=obey_permissions)
        process.wait(120)  # without waiting for its input
    except subprocess.SubprocessError:
        pytest.skip("root cannot be held to permissions here")
    finally:
        Path().chmod(0o755)
    status, message = finish(process)
    assert (status, message.count("\n"), "permission" in message.lower()) == (1, 1, True)
    assert contents() == before


@pytest.mark.parametrize("line", ["colinea align IN --tree-out MORE", "mafft --treeout IN"])
def test_a_closed_pipe_is_silent(line):
    before, (reader, writer) = contents(), os.pipe()
    os.close(reader)
    process = start(line, stdout=writer)
    os.close(writer)
    assert (finish(process), contents()) == ((141, ""), before)


def test_closed_standard_streams():
    def close_all():
        os.closerange(0, 3)

    assert finish(start("colinea align IN -o OUT", preexec_fn=close_all))[0] == 0
    assert contents()["OUT"] == contents()["IN"]
    assert finish(start("colinea align IN", preexec_fn=close_all))[0] == 1


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
@pytest.mark.parametrize(
    "line",
    ["colinea align IN -o OUT --tree-out PIPE", "muscle3 -in IN -out NEWER -tree1 PIPE"],
)
def test_a_signal_while_writing(line, number):
    """The second output is a pipe that nobody reads, so the first is written but not in place."""
    os.mkfifo("PIPE")
    Path("OUT").write_text("old")
    before = contents()
    process = start(line, preexec_fn=lambda: signal.signal(signal.SIGHUP, signal.SIG_DFL))
    while not any(Path().glob(".colinea-*.partial")):
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(0.02)
    process.send_signal(number)
    if number == signal.SIGKILL:
        finish(process)
        next(Path().glob(".colinea-*.partial")).unlink()
    else:
        assert finish(process) == (128 + number, "")
    assert contents() == before


def test_a_signal_within_a_finaliser_is_not_lost():
    script = """if True:
        import signal, time, weakref
        from colinea.cli.process import guarded, run_process

        def work():
            watch = weakref.ref(lambda: 0, lambda _: signal.raise_signal(signal.SIGTERM))
            time.sleep(60)

        run_process(lambda _: guarded(work, "test"))
    """
    process = subprocess.Popen([sys.executable, "-c", script], stderr=subprocess.PIPE, text=True)
    assert finish(process) == (143, "")


@pytest.mark.parametrize(
    "line", ["colinea add IN HUGE -o OUT", "colinea merge IN HUGE -o OUT", "kalign -i HUGE -o OUT"]
)
def test_a_memory_cap(line):
    Path("HUGE").write_bytes(gzip.compress(fasta(["MKVLAT" * 1000] * 100).encode()) * 2000)
    Path("OUT").write_text("old")
    before = contents()
    process = start(line, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2**28,) * 2))
    status, message = finish(process)
    assert (status, "of memory" in message, message.count("\n"), contents()) == (1, True, 1, before)


def test_muscle_appends_to_a_log_if_asked(run):
    Path("LOG").write_text("earlier\n")
    run("muscle3 -in IN -out OUT -loga LOG")
    assert Path("LOG").read_text().startswith("earlier\nMUSCLE v3.8")
